// SPDX-License-Identifier: MIT
/* A task crashes in an interrupt, and the next boot exports the record. It declares only RAM. */
#include "board.h"

#define NOINLINE __attribute__((__noinline__))

static UNSPOOL_NOINIT uint8_t store[UNSPOOL_GENERAL_REGS < 16 ? 896 : 3072];
static __attribute__((__aligned__(16))) uint8_t task_stack[0x400 * UNSPOOL_ADDR_SIZE];
static struct board_task boot, task;
static volatile unsigned changed = 1234, zeroed;
static const unsigned constant = 5678;
static volatile unsigned *volatile device = (volatile unsigned *)BOARD_BAD_ADDRESS;

static struct unspool_range ram;

const struct unspool_port unspool_port = {
	.store = UNSPOOL_STORE(store),
	.write = board_write,
	.space = { .readable = &ram, .readable_count = 1 },
	.halt = board_reset,
};

static NOINLINE void fault(void)
{
	*device = *(const volatile unsigned *)&constant;
	zeroed++;
}

static NOINLINE void handler(void)
{
	fault();
	zeroed++;
}

static NOINLINE void interrupted(void)
{
	changed++;
	board_interrupt(handler);
	zeroed++;
}

static NOINLINE void run_task(void)
{
	interrupted();
	zeroed++;
}

void kernel_main(void)
{
	struct unspool_range stack;

	ram.start = (uintptr_t)store & ~(uintptr_t)0xffffff;
	ram.end = (uintptr_t)store + sizeof(store);
	if (unspool_last_crash())
		board_exit();
	stack.start = (uintptr_t)task_stack;
	stack.end = stack.start + sizeof(task_stack);
	board_task_init(&task, stack, run_task);
	board_switch(&boot, &task);
	board_exit();
}
