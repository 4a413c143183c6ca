/* SPDX-License-Identifier: MIT */
/* unspool_panic(): pushes what unspool_panic_captured() wants, and leaves the message alone. */
#include <unspool/cfi.h>

	.section .text.unspool_panic, "ax", %progbits
	.balign	4
UNSPOOL_FUNCTION(unspool_panic)
#if defined(__CET__) && (__CET__ & 1)
	endbr64
#endif
	leaq	8(%rsp), %rax
	.irp	reg, r15, r14, r13, r12, rax, rbp, rbx
	pushq	%\reg
	.cfi_adjust_cfa_offset 8
	.endr
	movq	%rsp, %rsi
	call	unspool_panic_captured
UNSPOOL_END(unspool_panic)
