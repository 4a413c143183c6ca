/* SPDX-License-Identifier: MIT */
#include <unspool/cfi.h>

/* svm_enter(argument, vmcb, frame). An exit restores the host's rip, rsp and rax, and no more. */
	.text
UNSPOOL_FUNCTION(svm_enter)
	UNSPOOL_SAVE_SWITCH_FRAME
	UNSPOOL_PUSH_VALUE(%rdx)
	mov	%rsi, %rax
	vmrun	%rax
	stgi
	mov	(%rsp), %rax
	.set	slot, 0
	.irp	reg, r15, r14, r13, r12, r11, r10, r9, r8, rbp, rdi, rsi, rbx, rcx, rdx
	mov	%\reg, slot(%rax)
	.set	slot, slot + 8
	.endr
	UNSPOOL_DROP(8)
	UNSPOOL_RESTORE_SWITCH_FRAME
	ret
UNSPOOL_END(svm_enter)
