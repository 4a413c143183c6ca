// SPDX-License-Identifier: MIT
/* Crashes in interrupts and tasks. */
#include "kernel.h"

static const struct unspool_range any_stack;

static TRACED void faulty_handler(void)
{
	TRUTH;

	crash_by_store();
}

SCENARIO(fault_in_interrupt)
{
	TRUTH;

	board_interrupt(faulty_handler);
}

static TRACED void nesting_handler(void)
{
	TRUTH;
	static unsigned level = 1;

	if (level++ == BOARD_INTERRUPT_LEVELS)
		unspool_panic("in the innermost handler");
	board_interrupt(nesting_handler);
}

SCENARIO(panic_in_nested_interrupts)
{
	TRUTH;

	board_interrupt(nesting_handler);
}

static TRACED void spin(void)
{
	TRUTH;

	board_timer(faulty_handler);
	while (opaque(1))
		continue;
}

SCENARIO(timer_interrupts_a_loop)
{
	TRUTH;

	panic_expectation.may_guess |= BOARD_GUESSES_IN_LEAVES;
	spin();
}

static TRACED void faulty_task(void)
{
	TRUTH;

	board_interrupt(faulty_handler);
}

SCENARIO(fault_in_interrupt_in_task)
{
	TRUTH;

	expect_text("on stack task");
	task_switch(task_create("worker", faulty_task, any_stack));
}

static TRACED void wait_for_work(void)
{
	TRUTH;

	task_switch(&tasks[0]);
}

static TRACED void busy_task(void)
{
	TRUTH;

	opaque((uintptr_t)__builtin_alloca(opaque(32)));
	wait_for_work();
}

static void start_two_sleepers(void)
{
	task_switch(task_create("idler", wait_for_work, any_stack));
	task_switch(task_create("worker", busy_task, any_stack));
}

SCENARIO(one_sleeping_task)
{
	TRUTH;
	struct unspool_self self;
	struct unspool_task task = { .name = "worker" };

	start_two_sleepers();
	CHECK(board_task_regs(unspool_self(&self), &tasks[2].board, &task.regs));
	unspool_trace_task(&task);
	expect_trace(tasks[2].truth, NULL);
}

SCENARIO(all_sleeping_tasks)
{
	TRUTH;

	start_two_sleepers();
	kernel_port.task = task_describe;
	expect_text("idler");
	expect_text("worker");
	expect_trace(tasks[1].truth, NULL);
	expect_trace(tasks[2].truth, NULL);
	crash_by_store();
}

#if BOARD_HAS_GUARD
static volatile struct recursion recursion;

#define RECURSIVE(name, number, next)                                                      \
	static TRACED void name(void)                                                      \
	{                                                                                  \
		recursion.return_address[number] = (uintptr_t)__builtin_return_address(0); \
		if (++recursion.calls)                                                     \
			next();                                                            \
		UNSPOOL_KEEP_FRAME();                                                      \
	}

/* NOLINTBEGIN(misc-no-recursion) */
static void parse_value(void);
RECURSIVE(parse_element, 2, parse_value)
RECURSIVE(parse_list, 1, parse_element)
RECURSIVE(parse_value, 0, parse_list)
RECURSIVE(descend, 0, descend)
/* NOLINTEND(misc-no-recursion) */

static TRACED void overflow(void)
{
	TRUTH;

	panic_expectation.first_unknown = true;
	panic_expectation.recursion = &recursion;
	if (recursion.functions == 1)
		descend();
	else
		parse_value();
}

static void (*after_panic)(void);

static void check_depth(void)
{
	CHECK(recursion.calls >= BOARD_OVERFLOW_FRAMES);
	after_panic();
}

static void overflow_by(unsigned functions)
{
	recursion.functions = functions;
	after_panic = kernel_port.halt;
	kernel_port.halt = check_depth;
	task_switch(task_create("parser", overflow, board_guarded_stack()));
}

SCENARIO(overflow_by_one_function)
{
	TRUTH;

	overflow_by(1);
}

SCENARIO(overflow_by_three_functions)
{
	TRUTH;

	overflow_by(3);
}
#endif
