// SPDX-License-Identifier: MIT
/* Signed return addresses, a guest, and code that is too far away for a branch. */
#include "kernel.h"
#include "step.h"
#include "virt.h"

#ifdef __ARM_FEATURE_PAC_DEFAULT
/* Without this, the other scenarios might pass only because nothing was signed. */
static TRACED void check_signature(void)
{
	TRUTH;
	struct unspool_cursor cursor;
	struct unspool_frame frame;
	struct unspool_self self;
	struct unspool_regs regs;
	const uintptr_t *record = __builtin_frame_address(0);

	unspool_capture(&regs);
	unspool_start(&cursor, unspool_self(&self), &regs, NULL);
	CHECK(unspool_next(&cursor, &frame) && unspool_next(&cursor, &frame));
	CHECK(record[1] != frame.pc && board_code_address(record[1]) == frame.pc);
}

SCENARIO(return_addresses_are_signed)
{
	TRUTH;

	check_signature();
}
#endif

#if BOARD_LEVEL == 2
static TRACED void hypercall(struct unspool_trap_frame *frame)
{
	TRUTH;

	(void)frame;
	unspool_panic("in a hypercall");
}

/* The guest runs with the hypervisor's own code and stack, as a hostile one would pretend to. */
static NORETURN void call_from_guest(void)
{
	panic_expectation.end = "user mode";
	__asm__ __volatile__("mov x0, sp; msr sp_el1, x0; adr x0, 1f; msr elr_el2, x0\n"
			     "mov x0, %0; msr spsr_el2, x0; eret\n"
			     "1: hvc #1"
			     :
			     : "i"(SPSR_EL1H)
			     : "x0", "memory");
	__builtin_unreachable();
}

SCENARIO(panic_under_a_trap_from_a_guest)
{
	TRUTH;

	exception_handler = hypercall;
	panic_expectation.frames = 3; /* the handler, board_trap() and the vector */
	call_from_guest();
}

SCENARIO(panic_under_a_declared_stub_from_a_guest)
{
	TRUTH;
	static const struct unspool_stub stub = UNSPOOL_ENTRY_STUB(trap_entry, trap_entry_end);

	kernel_port.space.stubs = &stub;
	kernel_port.space.stub_count = 1;
	exception_handler = hypercall;
	panic_expectation.frames = 3;
	call_from_guest();
}

SCENARIO(trap_in_a_guest)
{
	TRUTH;

	expect_text("hypervisor call 0x1");
	panic_expectation.first_unknown = true;
	panic_expectation.frames = 1;
	call_from_guest();
}
#endif

/* link.ld names this function in a second mapping of the image. */
void near_function(void);
void far_function(void);

__attribute__((__used__)) TRACED void near_function(void)
{
	opaque(1);
}

static TRACED void call_far(void)
{
	far_function();
	UNSPOOL_KEEP_FRAME();
}

SCENARIO(every_instruction_of_a_veneer)
{
	TRUTH;
	static struct unspool_module far;

	CHECK(opaque((uintptr_t)far_function) - (uintptr_t)near_function == FAR_OFFSET);
	unspool_image(&far);
	far.bias += FAR_OFFSET;
	far.text.start += FAR_OFFSET;
	far.text.end += FAR_OFFSET;
	far.eh_frame.shift = far.eh_frame_hdr.shift = FAR_OFFSET;
	kernel_port.space.modules = &far;
	kernel_port.space.module_count = 1;
	step_through(call_far);
	step_report(8, 8);
}
