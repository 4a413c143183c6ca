/* SPDX-License-Identifier: MIT */
#include <unspool/cfi.h>

unspool_function call_misaligned
	unspool_push lr
	mov	r1, r0
	mov	r0, lr
	blx	r1
	unspool_pop pc
unspool_end call_misaligned

unspool_function trap_with_stack
	unspool_outermost
	mov	sp, r0
	svc	0
unspool_end trap_with_stack

unspool_function call_from_assembly
	unspool_push r4, r5, lr
	unspool_alloc 12
	unspool_push r6, r7
	movs	r4, #4
	movs	r6, #6
	blx	r0
	unspool_pop r6, r7
	unspool_free 12
	unspool_pop r4, r5, pc
unspool_end call_from_assembly
