/* SPDX-License-Identifier: MIT */
#ifndef SHADOW_H
#define SHADOW_H

#include "step.h"

enum shadow_kind {
	SHADOW_CALL,
	SHADOW_HELPER, /* the callee keeps no promise about SP or registers */
	SHADOW_TRAP,
};

struct shadow_frame {
	struct step_state state;
	enum shadow_kind kind;
};

/* What a walk came to, from best to worst. */
enum verdict {
	VERDICT_SURE,	/* whole, sure and true */
	VERDICT_UNSURE, /* true as far as it was sure */
	VERDICT_CUT,	/* true, but it ended early or lost a callee-saved register */
	VERDICT_WRONG,
	VERDICT_COUNT
};

struct finding {
	enum verdict verdict;
	const char *what;
	uint32_t frame;
};

/* Reports a stop that was not sure. @caller may be NULL. */
void shadow_explain(const struct finding *finding, const struct step_state *now,
		    const struct unspool_regs *regs, const struct shadow_frame *caller);

#endif
