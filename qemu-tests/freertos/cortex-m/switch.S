/* SPDX-License-Identifier: MIT */
/* As in FreeRTOS, the handler pushes, and its FDE says nothing of that. */
#include <unspool/cfi.h>

#include "context.h"

.macro current_task reg
	ldr	\reg, =pxCurrentTCB
	ldr	\reg, [\reg]
.endm

.macro if_task_has_fpu instruction:vararg
#ifdef __ARM_FP
	tst	lr, #0x10
	it	eq
	\instruction
#endif
.endm

UNSPOOL_THUMB_FUNCTION(PendSV_Handler)
	mrs	r0, psp
	if_task_has_fpu vstmdbeq r0!, {s16-s31}
	subs	r0, #SAVED_SIZE
	current_task r1
	str	r0, [r1]
#ifdef SAVED_EXC_RETURN
	mov	r1, lr
	str	r1, [r0, #SAVED_EXC_RETURN]
#endif
	adds	r0, #SAVED_R4
	stm	r0!, {r4-r7}
	.irp	reg, r8, r9, r10, r11
	mov	r1, \reg
	stm	r0!, {r1}
	.endr
	push	{r0, r1}
	bl	vTaskSwitchContext
	pop	{r0, r1}
	ldr	r0, =resume_task
	bx	r0
UNSPOOL_THUMB_END(PendSV_Handler)

UNSPOOL_THUMB_FUNCTION(resume_task)
	current_task r0
	ldr	r0, [r0]
#ifdef SAVED_EXC_RETURN
	ldr	r1, [r0, #SAVED_EXC_RETURN]
#else
	ldr	r1, =0xfffffffd
#endif
	mov	lr, r1
	movs	r2, #SAVED_R4
	adds	r2, r0
	ldm	r2!, {r4-r7}
	.irp	reg, r8, r9, r10, r11
	ldm	r2!, {r1}
	mov	\reg, r1
	.endr
	adds	r0, #SAVED_SIZE
	if_task_has_fpu vldmiaeq r0!, {s16-s31}
	msr	psp, r0
	bx	lr
UNSPOOL_THUMB_END(resume_task)
