// SPDX-License-Identifier: MIT
/* What the panic path asks of the processor, and the way into it from a trap. */
#include <unspool/trap.h>

#include "../../../port/panic/port.h"

ALWAYS_INLINE void mask_interrupts(void)
{
	if (FINDS(CODE_HAS_ERET))
		__asm__ __volatile__("msr daifset, #3" ::: "memory");
}

ALWAYS_INLINE void call_on_stack(void *top, void (*function)(unsigned), unsigned argument)
{
	register unspool_addr x0 __asm__("x0") = argument;

	__asm__ __volatile__("mov sp, %0\n\tblr %1"
			     :
			     : "r"(top), "r"(function), "r"(x0)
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
