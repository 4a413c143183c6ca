/* SPDX-License-Identifier: MIT */
/*
 * Runs a whole program under Unicorn, stops at each address the first time that it is reached, and
 * holds the library's walk to a shadow stack.
 *
 *	main.c		the command line and the totals
 *	run.c		loading and running an image
 *	shadow.c	the truth: which calls are open, from what the processor does
 *	judge.c		a walk against the truth
 *	walk.target.c	each architecture's core, through its public interface
 */
#ifndef STEPPING_STEPPING_H
#define STEPPING_STEPPING_H

#include "analysis/machine.h"
#include "walk.h"

#undef fail /* cmocka's, which hides the command's */

/* A call that has not returned. */
struct call {
	struct walked_frame caller;
	const struct symbol *callee;
	bool local;	/* to a label in the same function, so a trace may leave it out */
	unsigned since; /* how many doubts there were when it was made */
};

enum outcome {
	OUTCOME_TRUE,
	OUTCOME_UNSURE, /* it has a frame that is marked "?" */
	OUTCOME_REUSED, /* a register is false because a function that never returned had used it */
	OUTCOME_CUT,
	OUTCOME_FALSE_REGISTER,
	OUTCOME_FALSE, /* a sure frame has the wrong PC or SP */
	OUTCOMES
};

struct totals {
	uint64_t addresses;
	uint64_t outcomes[TABLE_KINDS][OUTCOMES];
};

struct run {
	const struct image *image;
	unsigned tables; /* a mask of the enum table_choice to walk by */
	unsigned shown;	 /* a mask of 1 << enum outcome for each of those, a byte apart */
	struct machine machine;
	uint8_t *stack;
	uint64_t sp; /* at the address that is being checked */

	const struct any_walker *walker;
	void *spaces[TABLE_KINDS];
	struct walked_image walked;

	struct call calls[MAX_OPEN_CALLS];
	unsigned depth;
	uint64_t
		landing; /* of a leap since the last call, which the link register may still hold */

	GPtrArray *doubts; /* struct doubt: walks that were not true by the shadow stack */
	struct totals totals;
};

/* run.c */

/* Fills in @run->totals. Fails if the program does not reach _exit(0). */
bool run_image(struct run *run, GError **error);
void run_frame(const struct run *run, uint64_t pc, uint64_t columns, struct walked_frame *frame);

/* shadow.c */

/* Control has gone from the instruction at @from, which ends at @next, to @to. Was it a call? */
bool shadow_transfer(struct run *run, uint64_t from, uint64_t next, uint64_t to);

/* judge.c */

extern const char *const table_names[TABLE_KINDS], *const outcome_names[OUTCOMES];

void judge_address(struct run *run, uint64_t pc);

/* The function @left, which was entered when there were @since doubts, has resumed @resumed. */
void judge_again(struct run *run, const struct call *left, const struct walked_frame *resumed);

/* Counts the doubts that remain, and prints those that are to be shown. */
void judge_finish(struct run *run);

#endif
