// SPDX-License-Identifier: MIT
/* Stacks that cannot take the processor's frame. */
#include "asm.h"
#include "cpu.h"
#include "kernel.h"

#define GUARD_SIZE 256

static const struct unspool_range any_stack;

static TRACED void lose_the_stack(void)
{
	TRUTH;

	trap_with_stack(BOARD_BAD_ADDRESS + 0x30);
}

static void expect_no_pc(void)
{
	say("@loose\n");
	expect_text(IS_MAINLINE ? "bus error on stacking" : "HardFault");
	expect_text("? ffffffff");
	expect_text("sp cf000040");
	expect_no_text("#1");
	kernel_port.halt = kernel_next;
}

SCENARIO(wild_process_stack_pointer)
{
	TRUTH;

	expect_no_pc();
	task_switch(task_create("worker", lose_the_stack, any_stack));
}

SCENARIO(wild_main_stack_pointer)
{
	TRUTH;

	expect_no_pc();
	lose_the_stack();
}

#if IS_MAINLINE
static struct {
	char guard[GUARD_SIZE], stack[0x800];
} memory __attribute__((__aligned__(GUARD_SIZE)));

static const struct unspool_stack guarded = UNSPOOL_STACK(memory.stack, "guarded");
static volatile struct recursion recursion = { .functions = 1 };

static TRACED void descend(void) /* NOLINT(misc-no-recursion) */
{
	recursion.return_address[0] = (uintptr_t)__builtin_return_address(0);
	if (++recursion.calls)
		descend();
	UNSPOOL_KEEP_FRAME();
}

static TRACED void recurse(void)
{
	TRUTH;

	panic_expectation.first_unknown = true;
	panic_expectation.may_guess = true;
	panic_expectation.end = ""; /* a scan cannot tell the outermost frame */
	panic_expectation.recursion = &recursion;
	descend();
}

static void run_guarded(void (*run)(void))
{
	kernel_port.space.stacks = &guarded;
#if __ARM_ARCH >= 8
	__asm__ __volatile__("msr psplim, %0" : : "r"(memory.stack));
	expect_text("stack overflow: UsageFault, stack limit");
#else
	forbid_256_bytes((uintptr_t)memory.guard);
	expect_text("MemManage, access forbidden, MPU fault on stacking");
#endif
	task_switch(task_create("parser", run, guarded.range));
}

/* The PC is lost with the frame, so only a scan can find the recursion. */
SCENARIO(overflow_loses_the_frame)
{
	TRUTH;

	expect_text("? ffffffff");
	expect_text("PANIC: stack overflow");
	run_guarded(recurse);
}
#endif

#if IS_MAINLINE && __ARM_ARCH >= 8
static TRACED void take_too_much(void)
{
	char buffer[sizeof(memory.stack)];

	opaque((uintptr_t)buffer);
}

static TRACED void overflow_at_once(void)
{
	TRUTH;

	panic_expectation.first_unknown = true;
	take_too_much();
}

/* The limit stops the instruction that makes the frame, which leaves room for the processor's. */
SCENARIO(stack_limit_in_a_prologue)
{
	TRUTH;

	run_guarded(overflow_at_once);
}

/* The limit must not stop the fault entry from moving to its own stack. */
SCENARIO(main_stack_limit)
{
	TRUTH;

	expect_text("stack overflow: UsageFault, stack limit");
	__asm__ __volatile__("msr msplim, %0"
			     :
			     : "r"(board_stacks[0].range.end - sizeof(memory.stack)));
	overflow_at_once();
}
#endif
