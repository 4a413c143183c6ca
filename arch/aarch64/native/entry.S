/* SPDX-License-Identifier: MIT */
/* unspool_panic(): pushes what unspool_panic_captured() wants, and leaves the message alone. */
#include <unspool/cfi.h>

	.section .text.unspool_panic, "ax", %progbits
	.balign	4
UNSPOOL_FUNCTION(unspool_panic)
#ifdef __ARM_FEATURE_BTI_DEFAULT
	bti	c
#endif
	mov	x1, sp
	/* Up to here a debugger can show the caller. Later frames are on the panic stack. */
	UNSPOOL_CFI_OUTERMOST
	stp	x19, x20, [sp, #-112]!
	stp	x21, x22, [sp, #16]
	stp	x23, x24, [sp, #32]
	stp	x25, x26, [sp, #48]
	stp	x27, x28, [sp, #64]
	stp	x29, x1, [sp, #80]
	str	x30, [sp, #96]
	mov	x1, sp
	bl	unspool_panic_captured
UNSPOOL_END(unspool_panic)
