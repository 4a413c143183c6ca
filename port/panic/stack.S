/* SPDX-License-Identifier: MIT */
/* The stacks that panics run on. The link measures what the report and the port's hooks need. */
#include "config.h"

#define STACK_ALIGN (2 * UNSPOOL_ADDR_SIZE)

/* Enough for the whole library at any optimisation level, and for hooks that call a printf. */
#define GENEROUS_STACK (768 * UNSPOOL_ADDR_SIZE)

#if IS_HOSTED
#define NEEDED_STACK STACK_ALIGN /* it is never used */
#elif defined(UNSPOOL_PANIC_STACK)
#define NEEDED_STACK (UNSPOOL_PANIC_STACK + UNSPOOL_ARCH_TRAP_STACK)
#elif defined(UNSPOOL_PANIC_STACK_SEEN)
#define NEEDED_STACK (UNSPOOL_PANIC_STACK_SEEN + GENEROUS_STACK)
#else
#define NEEDED_STACK (GENEROUS_STACK + UNSPOOL_ARCH_TRAP_STACK)
#endif

#if defined(CONFIG_UNSPOOL_FAULT_STACK_SIZE) && CONFIG_UNSPOOL_FAULT_STACK_SIZE > NEEDED_STACK
#define STACK_SIZE CONFIG_UNSPOOL_FAULT_STACK_SIZE
#else
#define STACK_SIZE NEEDED_STACK
#endif

	.section .bss.unspool_fault_stack, "aw", %nobits
	.balign	STACK_ALIGN
	.globl	unspool_fault_stack, unspool_fault_stack_top
	.hidden	unspool_fault_stack, unspool_fault_stack_top
	.type	unspool_fault_stack, %object
unspool_fault_stack:
	.space	PANIC_SLOTS * ((STACK_SIZE + STACK_ALIGN - 1) & -STACK_ALIGN)
unspool_fault_stack_top:
	.size	unspool_fault_stack, . - unspool_fault_stack
