// SPDX-License-Identifier: MIT
/* What the panic path asks of the processor, and the way into it from a trap. */
#include <unspool/trap.h>

#include "../../../port/panic/port.h"
#include "../mode.h"

ALWAYS_INLINE void mask_interrupts(void)
{
	/* The instructions are spelled out, since a user's -march may leave out Zicsr. */
	if (IS_SUPERVISOR)
		__asm__ __volatile__(".4byte 0x10017073" ::: "memory"); /* csrci sstatus, SIE */
	else if (IS_MACHINE)
		__asm__ __volatile__(".4byte 0x30047073" ::: "memory"); /* csrci mstatus, MIE */
}

ALWAYS_INLINE void call_on_stack(void *top, void (*function)(unsigned), unsigned argument)
{
	register unspool_addr a0 __asm__("a0") = argument;

	__asm__ __volatile__("mv sp, %0\n\tjalr %1"
			     :
			     : "r"(top), "r"(function), "r"(a0)
			     : "memory");
	__builtin_unreachable();
}

UNSPOOL_API void unspool_panic_trap(struct unspool_trap_frame *frame)
{
	struct unspool_cause cause;
	struct unspool_regs regs;

	unspool_regs_from_trap(&regs, frame);
	unspool_cause_from_trap(&cause, frame);
	unspool_panic_at(NULL, &regs, &cause);
}
