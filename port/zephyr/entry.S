/* SPDX-License-Identifier: MIT */
/* Zephyr's handlers do not pass on r4 to r11, and a panic does not return. These make up for both. */
#include <unspool/cfi.h>

.macro push_r4_to_r11
	mov	r0, r8
	mov	r1, r9
	mov	r2, r10
	mov	r3, r11
	push	{r0-r3}
	push	{r4-r7}
.endm

/* Calls @function with a struct handler_call. */
.macro wrapper name, function
UNSPOOL_THUMB_FUNCTION(\name)
	UNSPOOL_CFI_OUTERMOST
	push	{r0-r4, lr}
	push_r4_to_r11
	mov	r0, sp
	bl	\function
	add	sp, #48
	pop	{r4, pc}
UNSPOOL_THUMB_END(\name)
.endm

	wrapper	__wrap_z_arm_fault, unspool_zephyr_fault
	wrapper	__wrap_z_do_kernel_oops, unspool_zephyr_oops

/* unspool_panic_at(), after it has stored its SP at r3. The next function returns from it. */
UNSPOOL_THUMB_FUNCTION(unspool_zephyr_panic)
	UNSPOOL_CFI_OUTERMOST
	push	{r3-r7, lr}
	mov	r4, r8
	mov	r5, r9
	mov	r6, r10
	mov	r7, r11
	push	{r4-r7}
	mov	r4, sp
	str	r4, [r3]
	bl	unspool_panic_at
UNSPOOL_THUMB_END(unspool_zephyr_panic)

UNSPOOL_THUMB_FUNCTION(unspool_zephyr_resume)
	UNSPOOL_CFI_OUTERMOST
	mov	sp, r0
	pop	{r4-r7}
	mov	r8, r4
	mov	r9, r5
	mov	r10, r6
	mov	r11, r7
	pop	{r3-r7, pc}
UNSPOOL_THUMB_END(unspool_zephyr_resume)
