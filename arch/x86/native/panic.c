// SPDX-License-Identifier: MIT
/* What the panic path asks of the processor, and the way into it from a trap. */
#include <unspool/trap.h>

#include "../../../port/panic/port.h"

ALWAYS_INLINE void mask_interrupts(void)
{
	uint16_t cs;

	__asm__("mov %%cs, %0" : "=r"(cs));
	if (!(cs & 3))
		__asm__ __volatile__("cli" ::: "memory");
}

ALWAYS_INLINE void call_on_stack(void *top, void (*function)(unsigned), unsigned argument)
{
#ifdef __i386__
	/* The argument is both in eax and on the stack, since -mregparm defines no macro. */
	__asm__ __volatile__("mov %0, %%esp; and $-16, %%esp; sub $12, %%esp; push %2; call *%1"
			     :
			     : "r"(top), "r"(function), "a"(argument)
			     : "memory");
#else
	__asm__ __volatile__("mov %0, %%rsp\n\tcall *%1"
			     :
			     : "r"(top), "r"(function), "D"(argument)
			     : "memory");
#endif
	__builtin_unreachable();
}

UNSPOOL_API void unspool_panic_trap(const struct unspool_trap_frame *frame)
{
	struct unspool_cause cause;
	struct unspool_regs regs;

	unspool_cause_from_trap(&cause, frame->vector, frame->error_code);
	unspool_regs_from_trap(&regs, frame);
	unspool_panic_at(NULL, &regs, &cause);
}
