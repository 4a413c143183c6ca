/* SPDX-License-Identifier: MIT */
/* What the parts of unspool_record_save() share. */
#ifndef UNSPOOL_RECORD_SAVE_H
#define UNSPOOL_RECORD_SAVE_H

#include "../../base/arch.h"
#include "store.h"

#define NUMBER_MAX_BYTES ((WORD_BITS + 6) / 7)
#define NAME_MAX_BYTES	 32
#define RECENT_MODULES	 4

struct recorder {
	struct record_sink sink;
	const struct unspool_space *space;
	const struct unspool_options *options;

	/* Modules are numbered from 1. One that has dropped out of @recent is written again. */
	const struct unspool_module *recent[RECENT_MODULES];
	unsigned modules;
};

/* items.c. An item that does not fit is left out whole, and the result is false or zero. */

INTERNAL size_t encode_number(uint8_t to[NUMBER_MAX_BYTES], unspool_addr value);

/* The caller follows it with @rest bytes. */
INTERNAL bool item_begin(struct recorder *recorder, enum record_tag tag,
			 const unspool_addr *numbers, size_t count, size_t rest);

/* @text may be NULL, and is cut at @limit bytes. */
INTERNAL bool item_write(struct recorder *recorder, enum record_tag tag,
			 const unspool_addr *numbers, size_t count, const char *text, size_t limit);

INTERNAL bool item_regs(struct recorder *recorder, const struct unspool_regs *regs);

/* Each returns the module's number. The first does so only if it was written lately. */
INTERNAL unsigned known_module(const struct recorder *recorder,
			       const struct unspool_module *module);
INTERNAL unsigned item_module(struct recorder *recorder, const struct unspool_module *module);

/* The checksum that stands in for a missing build ID. False if the code cannot be read. */
INTERNAL bool module_sample(const struct unspool_space *space, const struct unspool_module *module,
			    uint32_t *crc);

/* frames.c: walks from @regs. False if the store filled up. */
INTERNAL bool save_frames(struct recorder *recorder, const struct unspool_regs *regs);

/* memory.c */

#define MAX_PIECES 4

/* The parts of stacks that one task's frames lie in, innermost first. */
struct stack_plan {
	struct stack_piece {
		struct unspool_range left; /* what is still to be saved */
		unspool_addr bottom;
		bool declared; /* a stack, and not just readable memory */
		bool begun;
	} pieces[MAX_PIECES];
	unsigned count;
	bool complete; /* the target could walk it all */
};

INTERNAL void plan_stacks(struct stack_plan *plan, const struct recorder *recorder,
			  const struct unspool_regs *regs);

/* Uses about @budget bytes of the store. A later call carries on where this one stopped. */
INTERNAL void save_stacks(struct recorder *recorder, struct stack_plan *plan, size_t budget);

#endif
