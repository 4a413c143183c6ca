/* SPDX-License-Identifier: MIT */
/* The two ways into a panic. Each pushes a struct unspool_exception, and a word of padding. */
#include <unspool/cfi.h>

#include "native.h"

.macro landing_pad
#ifdef __ARM_FEATURE_BTI_DEFAULT
	bti
#endif
.endm

/* With SP as it was in r1. It leaves r0 alone. */
.macro push_registers
	mrs	r2, psp
	mov	r3, lr
	push	{r1-r3, lr}
#if __ARM_ARCH_ISA_THUMB >= 2
	push	{r4-r11}
#else
	mov	r1, r8
	mov	r2, r9
	mov	r3, r10
	mov	lr, r11
	push	{r1-r3, lr}
	push	{r4-r7}
#endif
	mov	r1, sp
.endm

#if HAS_FAULT_ENTRY
/* MSP may be the very thing that is wrong, so nothing is pushed until it has been replaced. */
UNSPOOL_THUMB_FUNCTION(unspool_fault_entry)
	UNSPOOL_CFI_OUTERMOST
	landing_pad
	cpsid	i
	mov	r1, sp
#if HAS_STACK_LIMITS
	mrs	r0, msplim
	movs	r3, #0
	msr	msplim, r3
#endif
#if !HAS_SMP /* where cores share the one stack, each must first wait for its turn */
	ldr	r2, =unspool_fault_stack_top
	mov	sp, r2
#endif
	push_registers
	bl	unspool_fault
UNSPOOL_THUMB_END(unspool_fault_entry)

.macro handler name
	.globl	\name
	.thumb_set \name, unspool_fault_entry
.endm

#ifdef UNSPOOL_CMSIS
	handler	HardFault_Handler
#if HAS_FAULT_STATUS
	handler	MemManage_Handler
	handler	BusFault_Handler
	handler	UsageFault_Handler
#if __ARM_ARCH >= 8
	handler	SecureFault_Handler
#endif
#endif
#endif

#if TAILORED
#define HANDLER(name) handler name;
	UNSPOOL_UNHANDLED(HANDLER)
#endif
#endif

#if HAS_PLAIN_PANIC
UNSPOOL_THUMB_FUNCTION(unspool_panic)
	landing_pad
	mov	r1, sp
	/* Up to here a debugger can show the caller. Later frames are on the panic stack. */
	UNSPOOL_CFI_OUTERMOST
	push_registers
	bl	unspool_panic_captured
UNSPOOL_THUMB_END(unspool_panic)
#endif
