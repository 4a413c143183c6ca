/* SPDX-License-Identifier: MIT */
/* The checker that a board calls at every instruction. */
#ifndef STEP_H
#define STEP_H

#include "board.h"

#define BOARD_SAVED_COUNT (sizeof((const uint8_t[]){ BOARD_SAVED_REGS }))

/* Read straight from what the trap saved, with no help from the library. */
struct step_state {
	uintptr_t pc, sp;
	uintptr_t saved[BOARD_SAVED_COUNT]; /* in the order of BOARD_SAVED_REGS */
};

/*
 * @regs are the same registers, from the library's adapter. No instruction may be missed, but
 * stopping twice at one does no harm.
 */
void step_check(const struct step_state *state, const struct unspool_regs *regs);

/* For scenarios: check each instruction of @workload, any number of times, then give the counts. */
void step_through(void (*workload)(void));
void step_report(uintptr_t min_stops, uintptr_t min_addresses);
extern uintptr_t step_count;

/* The rest is for boards that also step through their own entry stubs and task switch. */

/* Was the last stop inside the workload? */
bool step_is_checking(void);

/* The code just checked is interrupted, and the next stop is in the stub. */
void step_trap(void);

/* Code on @stack is a new task, which looks as if @first had called it. */
void step_task(struct unspool_range stack, const struct step_state *first);

/* Runs with the workload, if the board defines it. */
void board_workload(void);

#endif
