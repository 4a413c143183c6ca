// SPDX-License-Identifier: MIT
/* A stack overflow says so, names the stack, and shows the recursion and how it began. */
#include "crashes.h"

static volatile struct recursion recursion = { .functions = 1 };
static volatile uintptr_t last_level;

static TRACED void descend(void) /* NOLINT(misc-no-recursion) */
{
	recursion.return_address[0] = (uintptr_t)__builtin_return_address(0);
	if (++recursion.calls != last_level)
		descend();
	else
		*(volatile uint32_t *)opaque(BOARD_BAD_ADDRESS) = 1;
	UNSPOOL_KEEP_FRAME();
}

TRACED void recurse(uintptr_t levels)
{
	TRUTH;

	last_level = levels;
	panic_expectation.first_unknown = true;
	panic_expectation.recursion = &recursion;
	start_watchdog();
	descend();
}

static TRACED void overflow(void)
{
	TRUTH;

	expect_text("PANIC: stack overflow");
#ifdef ON_CORTEX_M
	panic_expectation.may_guess = true; /* the PC is lost with the processor's frame */
#endif
	recurse(0);
}

#if BOARD_HAS_GUARD
SCENARIO(overflow_into_a_guard_page)
{
	TRUTH;

	expect_text("on stack ");
	run_on(board_guarded_stack(), overflow);
}
#endif

#ifdef ON_CORTEX_M
#include "cpu.h"

#define GUARD_SIZE 256

/* The MPS2 boards ignore a store below their RAM. */
#if !IS_MAINLINE
SCENARIO(overflow_off_the_end_of_ram)
{
	TRUTH;

	expect_text("on stack deep");
	run_on(RANGE_OF(deep_stack), overflow);
}

SCENARIO(main_stack_overflows_off_the_end_of_ram)
{
	expect_text("on stack deep");
	start_fiber(RANGE_OF(deep_stack), overflow, UINT32_MAX);
}
#else
/* The guard lies inside the declared stack, as when an RTOS puts it there. */
static void guard(struct unspool_range stack, bool is_main)
{
	uintptr_t start = (stack.start + GUARD_SIZE) & -GUARD_SIZE;

#if __ARM_ARCH >= 8
	expect_text("stack limit");
	if (is_main)
		__asm__ __volatile__("msr msplim, %0" : : "r"(start));
	else
		__asm__ __volatile__("msr psplim, %0" : : "r"(start));
#else
	(void)is_main;
	expect_text("MPU fault on stacking");
	forbid_256_bytes(start);
#endif
}

SCENARIO(overflow_into_the_guard_of_a_task)
{
	TRUTH;

	expect_text("on stack deep");
	guard(RANGE_OF(deep_stack), false);
	run_on(RANGE_OF(deep_stack), overflow);
}

SCENARIO(overflow_into_the_guard_of_the_main_stack)
{
	TRUTH;

	expect_text("on stack main");
	guard(board_stacks[0].range, true);
	overflow();
}
#endif
#endif
