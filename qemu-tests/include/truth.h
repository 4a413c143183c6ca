/* SPDX-License-Identifier: MIT */
/*
 * The true call chain, which owes nothing to unwind tables: each function notes the return
 * address that the compiler gives it. The judge compares every printed trace with one of these.
 */
#ifndef TRUTH_H
#define TRUTH_H

#include "board.h"

#define TRUTH_DEPTH 16

struct truth {
	volatile unsigned depth;
	volatile struct truth_entry {
		const char *function;
		uintptr_t return_address;
		uintptr_t interrupted_pc; /* if the function is the handler of a trap */
	} entry[TRUTH_DEPTH];
};

/* That of the task on each CPU. Whoever switches tasks sets it, once the new one runs. */
extern struct truth *volatile current_truth[BOARD_CPUS];

UNSPOOL_INLINE struct truth *truth_push(const char *function, void *return_address,
					uintptr_t interrupted_pc)
{
	struct truth *truth = current_truth[board_cpu()];
	volatile struct truth_entry *entry = &truth->entry[truth->depth++];

	entry->function = function;
	entry->return_address = (uintptr_t)return_address;
	entry->interrupted_pc = interrupted_pc;
	return truth;
}

UNSPOOL_INLINE void truth_pop(struct truth *const *truth)
{
	(*truth)->depth--;
}

/* The first line of a TRACED function. The clean-up also rules out tail calls. */
#define TRUTH TRUTH_TRAP(0)

/* The same for a trap's handler, with the PC read straight from the saved frame. */
#define TRUTH_TRAP(pc)                                                                   \
	struct truth *const truth_ __attribute__((__cleanup__(truth_pop), __unused__)) = \
		truth_push(__func__, __builtin_return_address(0), pc)

#define TRACED __attribute__((__noinline__))

#endif
