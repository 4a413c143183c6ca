// SPDX-License-Identifier: MIT
/* Callees that take their arguments off the stack, and traps from outside ring 0. */
#include "kernel.h"

#define STDCALL __attribute__((__stdcall__))

#define HIDDEN(function) ((__typeof__(&(function)))opaque((uintptr_t)(function)))

/* -mregparm would take the first three. */
static TRACED STDCALL uintptr_t pops_all(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d,
					 uintptr_t e)
{
	return opaque(a + b) + c + d * e;
}

static TRACED STDCALL uintptr_t pops_by_a_tail_call(uintptr_t a, uintptr_t b, uintptr_t c,
						    uintptr_t d, uintptr_t e)
{
	return pops_all(b, a, c, d, e);
}

static TRACED uintptr_t calls_directly(uintptr_t a)
{
	return pops_all(a, 1, 2, 3, a) + pops_by_a_tail_call(a, 4, a, 5, 6) + a;
}

static TRACED uintptr_t calls_indirectly(uintptr_t a)
{
	return HIDDEN(pops_all)(a, 1, 2, 3, a) + HIDDEN(pops_by_a_tail_call)(a, 4, a, 5, 6) + a;
}

void pc_workload(void)
{
	opaque(calls_directly(opaque(1)) + calls_indirectly(opaque(2)));
}

static TRACED STDCALL uintptr_t crashes_and_pops(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d)
{
	TRUTH;

	crash_by_store();
	return a + b + c + d;
}

SCENARIO(after_callees_that_pop)
{
	TRUTH;

	opaque(HIDDEN(pops_all)(1, 2, 3, 4, 5));
	opaque(HIDDEN(crashes_and_pops)(1, 2, 3, 4));
}

#ifndef PC_NO_CFI
#define USER_SP		    0x7ff0
#define EFLAGS_VIRTUAL_8086 0x20002
#define LOW_PAGE	    0x9000

static void check_user_frame(const struct unspool_regs *regs, uintptr_t pc)
{
	struct unspool_self self;
	struct unspool_space space = *unspool_self(&self);
	struct unspool_cursor cursor;
	struct unspool_frame frame;

	unspool_start(&cursor, &space, regs, NULL);
	while (unspool_next(&cursor, &frame))
		continue;
	CHECK(unspool_why(&cursor).why == UNSPOOL_STOP_USER_MODE);

	space.user_mode = true;
	space.stack_count = 0;
	space.readable = &(struct unspool_range){ PAGE_SIZE, 0x800000 };
	space.readable_count = 1;
	unspool_start(&cursor, &space, regs, NULL);
	while (unspool_next(&cursor, &frame) && !frame.interrupted)
		continue;
	CHECK(frame.interrupted && frame.pc == pc && frame.sp == USER_SP);
}

static TRACED void on_users_fault(struct unspool_trap_frame *frame)
{
	struct unspool_regs regs;

	unspool_capture(&regs);
	check_user_frame(&regs, LOW_PAGE);
	unspool_regs_from_trap(&regs, frame);
	check_user_frame(&regs, LOW_PAGE);
	say("checked\n");
	kernel_next();
}

/* The page is the kernel's, so the first fetch faults. iret pops more for virtual-8086 mode. */
static NORETURN void leave_ring_0(uintptr_t cs, uintptr_t eflags)
{
	pc_handlers[UNSPOOL_VECTOR_PAGE_FAULT] = on_users_fault;
	expect_text("checked");
	__asm__ __volatile__(".rept 5; push %0; .endr; push %1; push %2; push %3; push %4; iretl"
			     :
			     : "i"(SELECTOR_USER_DATA), "i"(USER_SP), "r"(eflags), "r"(cs),
			       "i"(LOW_PAGE)
			     : "memory");
	__builtin_unreachable();
}

SCENARIO(a_change_of_privilege_pushes_sp)
{
	leave_ring_0(SELECTOR_USER_CODE, 2);
}

SCENARIO(virtual_8086_mode_is_user_mode)
{
	leave_ring_0(0, EFLAGS_VIRTUAL_8086);
}
#endif
