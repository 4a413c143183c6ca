/* SPDX-License-Identifier: MIT */
/*
 * Stands in for the frame of an __attribute__((interrupt)) function, which compilers describe as
 * if it had been called.
 *
 * unspool_call_from_trap(frame in eax, interrupted ebp in edx, handler in ecx, error_code)
 */
#include <unspool/cfi.h>

.macro frame_in frame, ebp
	.cfi_def_cfa \frame, 12
	.cfi_register %ebp, \ebp
.endm

	.section .text.unspool_call_from_trap, "ax"
UNSPOOL_FUNCTION(unspool_call_from_trap)
	frame_in %eax, %edx
	UNSPOOL_CFI_HARDWARE_FRAME
	.irp	reg, eax, ecx, edx, ebx, esi, edi
	.cfi_undefined %\reg
	.endr
#if defined(__CET__) && (__CET__ & 1)
	endbr32
#endif
	push	%ebx
	push	%esi
	push	%edi
	mov	%eax, %ebx
	mov	%edx, %esi
	frame_in %ebx, %esi

	/* The arguments are both in registers and on the stack, to suit -mregparm=3 too. */
	mov	%esp, %edi
	mov	16(%esp), %edx
	and	$-16, %esp
	sub	$8, %esp
	push	%edx
	push	%eax
	call	*%ecx
	mov	%edi, %esp

	mov	%ebx, %eax
	mov	%esi, %edx
	frame_in %eax, %edx
	pop	%edi
	pop	%esi
	pop	%ebx
	ret
UNSPOOL_END(unspool_call_from_trap)
