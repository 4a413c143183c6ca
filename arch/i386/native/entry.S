/* SPDX-License-Identifier: MIT */
/* unspool_panic(): pushes what unspool_panic_captured() wants, and passes the message on. */
#include <unspool/cfi.h>

	.section .text.unspool_panic, "ax", %progbits
UNSPOOL_FUNCTION(unspool_panic)
#if defined(__CET__) && (__CET__ & 1)
	endbr32
#endif
	leal	4(%esp), %eax
	.irp	operand, %edi, %esi, %ebp, %eax, %ebx, %esp, (%eax)
	UNSPOOL_PUSH_VALUE(\operand)
	.endr
	.hidden	unspool_panic_captured
	call	unspool_panic_captured
UNSPOOL_END(unspool_panic)
