/* SPDX-License-Identifier: MIT */
/*
 * Stands in for the frame of an __attribute__((interrupt)) function. Compilers describe those as if
 * they had been called, and each version of clang counts the error code in another way.
 *
 * unspool_call_from_trap(frame, error_code, handler, interrupted rbp)
 */
#include <unspool/cfi.h>

.macro frame_in frame, rbp
	.cfi_def_cfa \frame, 40
	.cfi_register %rbp, \rbp
.endm

	.section .text.unspool_call_from_trap, "ax"
UNSPOOL_FUNCTION(unspool_call_from_trap)
	frame_in %rdi, %rcx
	UNSPOOL_CFI_HARDWARE_FRAME(-40)
	.irp	reg, rax, rdx, rcx, rbx, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
	.cfi_undefined %\reg
	.endr
#if defined(__CET__) && (__CET__ & 1)
	endbr64
#endif
	push	%rbx
	push	%r12
	push	%rax /* for alignment */
	mov	%rdi, %rbx
	mov	%rcx, %r12
	frame_in %rbx, %r12
	call	*%rdx
	mov	%rbx, %rdi
	mov	%r12, %rcx
	frame_in %rdi, %rcx
	pop	%rax
	pop	%r12
	pop	%rbx
	ret
UNSPOOL_END(unspool_call_from_trap)
