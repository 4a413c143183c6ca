// SPDX-License-Identifier: MIT
/* What the panic path asks of the processor, and the way into it from a trap. */
#include <unspool/trap.h>

#include "../../../port/panic/port.h"

/* In user mode this does nothing. */
ALWAYS_INLINE void mask_interrupts(void)
{
	__asm__ __volatile__("cpsid if" ::: "memory");
}

ALWAYS_INLINE void call_on_stack(void *top, void (*function)(unsigned), unsigned argument)
{
	register unspool_addr r0 __asm__("r0") = argument;

	__asm__ __volatile__("mov sp, %0\n\tblx %1"
			     :
			     : "r"(top), "r"(function), "r"(r0)
			     : "memory");
	__builtin_unreachable();
}

UNSPOOL_API void unspool_panic_trap(struct unspool_trap_frame *frame)
{
	struct unspool_cause cause;
	struct unspool_regs regs;

	unspool_cause_from_trap(&cause, frame->vector);
	unspool_regs_from_trap(&regs, frame);
	unspool_panic_at(NULL, &regs, &cause);
}
