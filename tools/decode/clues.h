/* SPDX-License-Identifier: MIT */
/* What else can be learnt of a bug, where the frames alone would merge it with others or split it.
 */
#ifndef TOOLS_DECODE_CLUES_H
#define TOOLS_DECODE_CLUES_H

#include "crash.h"

/* For a stack that could not be walked: the call nearest to SP on it, or NULL. */
const struct code_place *nearest_call(const struct crash *crash);

/* The name of the stack that SP is in or, since it may have overflowed, of the nearest above. */
const char *crashed_stack_name(const struct crash *crash);

/*
 * Is @frame, which has a place, within a loop of its function? If so, @inlined gets how many of its
 * innermost locations are calls that were inlined into that loop.
 */
bool is_in_loop(const struct crash *crash, const struct crash_frame *frame, unsigned *inlined);

#endif
