// SPDX-License-Identifier: MIT
/* The stacks of each CPU, and a deep one with a guard page. */
#include "board.h"

#define NOINIT __attribute__((__section__(".noinit")))

static NOINIT PAGE_ALIGNED char stacks[PC_CPUS][STACKS_PER_CPU][STACK_SIZE];
static NOINIT PAGE_ALIGNED struct {
	char guard[PAGE_SIZE], stack[DEEP_STACK_PAGES * PAGE_SIZE];
} deep;

#define STACKS_OF(cpu)                                                          \
	UNSPOOL_STACK(stacks[cpu][STACK_IRQ], "irq"),                           \
		UNSPOOL_STACK(stacks[cpu][STACK_BOOT], "boot"),                 \
		UNSPOOL_STACK(stacks[cpu][STACK_NMI], "nmi"),                   \
		UNSPOOL_STACK(stacks[cpu][STACK_DOUBLE_FAULT], "double-fault"), \
		UNSPOOL_STACK(stacks[cpu][STACK_DEBUG], "debug")

const struct unspool_stack pc_stacks[PC_STACK_COUNT] = {
	STACKS_OF(0),
	STACKS_OF(1),
	UNSPOOL_STACK(deep.stack, "deep"),
};

/* For the assembly files. */
char *const pc_irq_stack_top = stacks[0][STACK_IRQ + 1];
char *const pc_boot_stack_tops[PC_CPUS] = { stacks[0][STACK_BOOT + 1], stacks[1][STACK_BOOT + 1] };

struct unspool_range board_guarded_stack(void)
{
	pc_set_page_flags(deep.guard, 0);
	return pc_stacks[PC_STACK_COUNT - 1].range;
}
