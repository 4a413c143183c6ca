/* SPDX-License-Identifier: MIT */
/* The parts of "unspool link" that only the host command has. */
#ifndef TOOLS_LINK_VERB_H
#define TOOLS_LINK_VERB_H

#include "../image/image.h"
#include "link.h"

/* stack.c: if the panic path's stack has no bound, @notes gets the reason. */
void raise_stack_facts(struct facts *facts, const struct image *image, struct words *notes);

/*
 * flags.c: from a link command alone, makes the operands "COMPILE... -- LINK..." that unspool.mk
 * would give. NULL if the compiler builds for no known architecture.
 */
const char *const *with_compile_command(const struct link_job *job, const char *const *link,
					bool cmsis, GError **error);

#endif
