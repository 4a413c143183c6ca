/* SPDX-License-Identifier: MIT */
/* Entry code for Cortex-A and Cortex-R, for a .S file. <unspool/asm-arm.h> has the other macros. */
#ifndef UNSPOOL_CFI_H
#define UNSPOOL_CFI_H

#include <unspool/arch.h>
#include <unspool/asm-arm.h>

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */

/* As UNSPOOL_THUMB_FUNCTION, for A32. */
#define UNSPOOL_ARM_FUNCTION(name) \
	.pushsection .text.name, "ax", %progbits; .syntax unified; .arm; .balign 4; \
	UNSPOOL_FUNCTION(name); .fnstart
#define UNSPOOL_ARM_END(name) UNSPOOL_THUMB_END(name)

/*
 * A whole stub for @vector, in A32 and in the current section. It moves to @mode, and on that mode's
 * stack calls void @handler(struct unspool_trap_frame *).
 */
#define UNSPOOL_TRAP_STUB(name, vector, mode, handler) \
	.syntax unified; .arm; .balign 4; \
	UNSPOOL_FUNCTION(name); unspool_trap_stub vector, mode, handler; UNSPOOL_END(name)

/* NOLINTEND(bugprone-macro-parentheses) */

#ifdef __ASSEMBLER__
/* Offsets in struct unspool_trap_frame. */
#define UNSPOOL_AT_R(n)	   (12 + 4 * (n))
#define UNSPOOL_AT_CPSR	   UNSPOOL_AT_R(16)
#define UNSPOOL_FRAME_SIZE UNSPOOL_AT_R(17)

/* Until the frame is whole, and once it is being taken down, a walk stops with a lost register. */
.macro unspool_trap_stub vector, mode, handler
#ifndef __clang__ /* it would apply these to every function in the file, or to none */
	.cfi_signal_frame
	.cfi_return_column UNSPOOL_REG_PC
#endif
	.cfi_def_cfa UNSPOOL_REG_BANKED_LR, 0
	.if \vector == UNSPOOL_VECTOR_DATA_ABORT
	sub	lr, lr, #8
	.elseif \vector != UNSPOOL_VECTOR_SVC
	sub	lr, lr, #4
	.endif
	srsdb	sp!, #\mode
	cps	#\mode
	sub	sp, sp, #UNSPOOL_AT_R(15) - UNSPOOL_AT_R(8)
	push	{r0-r7}
	mov	r0, #\vector
	push	{r0, r12, lr}
	mov	r4, sp
	ldr	r0, [r4, #UNSPOOL_AT_CPSR]
	.if \vector == UNSPOOL_VECTOR_UNDEFINED	/* in Thumb state, LR was only 2 ahead */
	ldr	r1, [r4, #UNSPOOL_AT_R(15)]
	tst	r0, #UNSPOOL_CPSR_THUMB
	addne	r1, r1, #2
	str	r1, [r4, #UNSPOOL_AT_R(15)]
	.endif

	/* Visit the interrupted mode for its banked registers. System mode has those of user mode. */
	and	r0, r0, #UNSPOOL_CPSR_MODE
	cmp	r0, #UNSPOOL_MODE_USR
	moveq	r0, #UNSPOOL_MODE_SYS
	mrs	r1, cpsr
	bic	r2, r1, #UNSPOOL_CPSR_MODE
	orr	r2, r2, r0
	add	r3, r4, #UNSPOOL_AT_R(8)
	cmp	r0, #\mode
	msr	cpsr_c, r2
	movne	r0, sp
	addeq	r0, r4, #UNSPOOL_FRAME_SIZE
	stmia	r3!, {r8-r12}
	stmia	r3, {r0, lr}
	msr	cpsr_c, r1

	.cfi_remember_state
	.cfi_def_cfa UNSPOOL_REG_R4, UNSPOOL_FRAME_SIZE
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	.cfi_offset \n, UNSPOOL_AT_R(\n) - UNSPOOL_FRAME_SIZE
	.endr
	.cfi_offset UNSPOOL_REG_CPSR, UNSPOOL_AT_CPSR - UNSPOOL_FRAME_SIZE
	mov	r0, r4
	bic	sp, r4, #7
	bl	\handler
	mov	sp, r4
	pop	{r0, r12, lr}
	.cfi_restore_state
	pop	{r0-r7}
	add	sp, sp, #UNSPOOL_AT_R(15) - UNSPOOL_AT_R(8)
	clrex
	rfeia	sp!
.endm
#endif
/* clang-format on */

#endif
