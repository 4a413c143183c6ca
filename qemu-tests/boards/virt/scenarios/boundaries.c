// SPDX-License-Identifier: MIT
/* Traps from user mode and on one stack, and a kernel with no tables. */
#include "kernel.h"

static TRACED void faulty_handler(void)
{
	TRUTH;

	crash_by_store();
}

SCENARIO(interrupt_on_the_same_stack)
{
	TRUTH;

	use_one_stack();
	expect_no_text("stack trap");
	board_interrupt(faulty_handler);
}

/* In these two the user's SP and link register lead into kernel frames. */
SCENARIO(trap_in_user_mode)
{
	TRUTH;

	expect_text(CAUSE_SYSTEM_CALL);
	panic_expectation.first_unknown = true;
	panic_expectation.frames = 1;
	panic_expectation.end = "user mode";
	call_from_user_mode();
}

static TRACED void system_call(struct unspool_trap_frame *frame)
{
	TRUTH;

	(void)frame;
	unspool_panic("in a system call");
}

SCENARIO(panic_under_a_trap_from_user_mode)
{
	TRUTH;

	exception_handler = system_call;
	panic_expectation.frames = 3; /* the handler, board_trap() and the stub */
	panic_expectation.end = "user mode";
	call_from_user_mode();
}

#ifdef HAS_FRAME_POINTERS
static void forget_tables(void)
{
	static const struct unspool_stub stub = UNSPOOL_ENTRY_STUB(trap_entry, trap_entry_end);
	static const struct unspool_range start = UNSPOOL_RANGE(_start, _start_end);
	static struct unspool_module bare = { .frame_pointers = true };
	struct unspool_module image;

	unspool_image(&image);
	bare.text = image.text;
	kernel_port.space.modules = &bare;
	kernel_port.space.module_count = 1;
	kernel_port.space.entries = &start;
	kernel_port.space.entry_count = 1;
	kernel_port.space.stubs = &stub;
	kernel_port.space.stub_count = 1;
}

static TRACED void give_up(unsigned count, ...)
{
	TRUTH;
	__builtin_va_list arguments;

	__builtin_va_start(arguments, count);
	unspool_panic(__builtin_va_arg(arguments, const char *));
}

SCENARIO(frame_records_alone)
{
	TRUTH;

	forget_tables();
	give_up(1, "with no tables");
}

SCENARIO(frame_records_through_a_trap)
{
	TRUTH;

	forget_tables();
	panic_expectation.may_guess = !READS_EPILOGUES;
	board_interrupt(faulty_handler);
}
#endif
