/* SPDX-License-Identifier: MIT */
#include <unspool/cfi.h>

#include "../../../core/base/regs-layout.h"

/* void unspool_capture_caller(struct unspool_regs *): the registers after it has returned. */
	.section .text.unspool_capture_caller, "ax", @progbits
UNSPOOL_FUNCTION(unspool_capture_caller)
	.globl	unspool_capture
	.set	unspool_capture, unspool_capture_caller
#if defined(__CET__) && (__CET__ & 1)
	endbr32
#endif
	movl	4(%esp), %eax
	movl	%ebx, REGS_VALUE(UNSPOOL_REG_EBX)(%eax)
	movl	%ebp, REGS_VALUE(UNSPOOL_REG_EBP)(%eax)
	movl	%esi, REGS_VALUE(UNSPOOL_REG_ESI)(%eax)
	movl	%edi, REGS_VALUE(UNSPOOL_REG_EDI)(%eax)
	leal	4(%esp), %ecx
	movl	%ecx, REGS_VALUE(UNSPOOL_REG_ESP)(%eax)
	movl	(%esp), %ecx
	movl	%ecx, REGS_VALUE(REGS_PC)(%eax)
	movl	$(UNSPOOL_PRESERVED | (1 << UNSPOOL_REG_ESP) | (1 << REGS_PC)), REGS_HELD(%eax)

	/* Each is a plain value, the PC is a return address, and all is sure. */
	xorl	%ecx, %ecx
	.irp	at, 0, 4, (REGS_HOW_SIZE-4)
	movl	%ecx, REGS_HOW + \at(%eax)
	.endr
	ret
UNSPOOL_END(unspool_capture_caller)
