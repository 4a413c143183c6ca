// SPDX-License-Identifier: MIT
/* What the panic path asks of the processor. Unprivileged code is ignored, and does not trap. */
#include "native.h"

ALWAYS_INLINE void mask_interrupts(void)
{
	if (HAS_PLAIN_PANIC || CALLS(panic_at))
		__asm__ __volatile__("cpsid i" ::: "memory");
}

ALWAYS_INLINE void call_on_stack(void *top, void (*function)(unsigned), unsigned argument)
{
	register unsigned r0 __asm__("r0") = argument;

#if HAS_STACK_LIMITS
	__asm__ __volatile__("msr msplim, %0\n\tmsr psplim, %0" : : "r"(0));
#endif
	__asm__ __volatile__("mov sp, %0\n\tbx %1" : : "r"(top), "r"(function), "r"(r0) : "memory");
	__builtin_unreachable();
}
