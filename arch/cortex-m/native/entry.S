/* SPDX-License-Identifier: MIT */
#include <unspool/cfi.h>

#include "native.h"

/* MSP may be the very thing that is wrong, so nothing is pushed until it has been replaced. */
UNSPOOL_THUMB_FUNCTION(unspool_fault_entry)
	UNSPOOL_CFI_OUTERMOST
	cpsid	i
	mov	r0, sp
	movs	r3, #0
#if HAS_STACK_LIMITS
	mrs	r1, msplim
	msr	msplim, r3
	mov	r3, r1
#endif
#if CONFIG_UNSPOOL_FAULT_STACK_SIZE
	ldr	r1, =unspool_fault_stack_top
	mov	sp, r1
#endif

	/* A struct unspool_exception, with the limit after it. */
	mrs	r1, psp
	mov	r2, lr
	push	{r0-r3}
#if __ARM_ARCH_ISA_THUMB >= 2
	push	{r4-r11}
	mov	r1, r3
#else
	mov	r0, r8
	mov	r1, r9
	mov	r2, r10
	mov	r3, r11
	push	{r0-r3}
	push	{r4-r7}
	ldr	r1, [sp, #44]
#endif
	mov	r0, sp
	bl	unspool_fault
UNSPOOL_THUMB_END(unspool_fault_entry)

#if CONFIG_UNSPOOL_FAULT_STACK_SIZE
	.section .bss.unspool_fault_stack, "aw", %nobits
	.balign	8
	.globl	unspool_fault_stack
	.type	unspool_fault_stack, %object
unspool_fault_stack:
	.space	CONFIG_UNSPOOL_FAULT_STACK_SIZE
	.size	unspool_fault_stack, . - unspool_fault_stack
	.globl	unspool_fault_stack_top
	.set	unspool_fault_stack_top, unspool_fault_stack + (CONFIG_UNSPOOL_FAULT_STACK_SIZE & ~7)
#endif
