/* SPDX-License-Identifier: MIT */
#include "../../../core/base/regs-layout.h"

/* void unspool_capture_caller(struct unspool_regs *): the registers after it has returned. */
	.section .text.unspool_capture_caller, "ax", @progbits
	.globl	unspool_capture_caller
	.type	unspool_capture_caller, @function
unspool_capture_caller:
	.globl	unspool_capture
	.set	unspool_capture, unspool_capture_caller
	.cfi_startproc
#if defined(__CET__) && (__CET__ & 1)
	endbr64
#endif
	movq	%rbx, REGS_VALUE(UNSPOOL_REG_RBX)(%rdi)
	movq	%rbp, REGS_VALUE(UNSPOOL_REG_RBP)(%rdi)
	movq	%r12, REGS_VALUE(UNSPOOL_REG_R12)(%rdi)
	movq	%r13, REGS_VALUE(UNSPOOL_REG_R13)(%rdi)
	movq	%r14, REGS_VALUE(UNSPOOL_REG_R14)(%rdi)
	movq	%r15, REGS_VALUE(UNSPOOL_REG_R15)(%rdi)
	leaq	8(%rsp), %rax
	movq	%rax, REGS_VALUE(UNSPOOL_REG_RSP)(%rdi)
	movq	(%rsp), %rax
	movq	%rax, REGS_VALUE(REGS_PC)(%rdi)
	movl	$(UNSPOOL_PRESERVED | (1 << UNSPOOL_REG_RSP) | (1 << REGS_PC)), REGS_HELD(%rdi)

	/* Each is a plain value, the PC is a return address, and all is sure. */
	xorl	%eax, %eax
	movq	%rax, REGS_HOW(%rdi)
	movq	%rax, REGS_HOW + 8(%rdi)
	movl	%eax, REGS_HOW + REGS_HOW_SIZE - 4(%rdi)
	ret
	.cfi_endproc
	.size	unspool_capture_caller, . - unspool_capture_caller
	.size	unspool_capture, . - unspool_capture_caller
