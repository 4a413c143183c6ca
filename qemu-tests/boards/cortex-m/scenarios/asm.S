/* SPDX-License-Identifier: MIT */
#include <unspool/cfi.h>

UNSPOOL_THUMB_FUNCTION(call_misaligned)
	UNSPOOL_PUSH(lr)
	mov	r1, r0
	mov	r0, lr
	blx	r1
	pop	{pc}
UNSPOOL_THUMB_END(call_misaligned)

UNSPOOL_THUMB_FUNCTION(trap_with_stack)
	UNSPOOL_CFI_OUTERMOST
	mov	sp, r0
	svc	0
UNSPOOL_THUMB_END(trap_with_stack)
