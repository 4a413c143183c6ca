/* SPDX-License-Identifier: MIT */
/* unspool_panic(): pushes what unspool_panic_captured() wants, and leaves the message alone. */
#include <unspool/cfi.h>

UNSPOOL_ARM_FUNCTION(unspool_panic)
	UNSPOOL_CFI_OUTERMOST
	mov	r12, sp
	push	{r4-r12, lr}
	mov	r1, sp
	bl	unspool_panic_captured
UNSPOOL_ARM_END(unspool_panic)
