// SPDX-License-Identifier: MIT
/* Stop at every instruction. */
#include "kernel.h"
#include "step.h"
#include "workload.h"

#define LONG_RUN_STOPS	   1000000
#define LONG_RUN_ADDRESSES 5000

static uintptr_t seed = 1;

__attribute__((__weak__)) void board_workload(void)
{
}

static TRACED void short_workload(void)
{
	workload_shapes(seed++);
	workload_libc();
	board_workload();
}

SCENARIO(every_instruction)
{
	TRUTH;

	step_through(short_workload);
	step_report(2000, 400);
}

#if BOARD_HAS_LONG_RUN
static TRACED void long_workload(void)
{
	short_workload();
	workload_variants(seed);
	workload_unwinder();
}

SCENARIO_BY_NAME(million_instructions)
{
	TRUTH;

	while (step_count < LONG_RUN_STOPS)
		step_through(long_workload);
	step_report(LONG_RUN_STOPS, LONG_RUN_ADDRESSES);
}
#endif
