/* SPDX-License-Identifier: MIT */
/* A Cortex-M task that begins as FreeRTOS's do, with a return address that follows no call. */
	.syntax	unified
	.cfi_sections .debug_frame

.macro function name
	.type	\name, %function
\name:	.cfi_startproc
.endm

.macro end name
	.cfi_endproc
	.size	\name, . - \name
.endm

	.word	stack_top, reset

	.globl	reset
function reset
	ldr	lr, =prvTaskExitError
	b	task
end reset

function work
	b	work
end work

function prvTaskExitError
	b	prvTaskExitError
end prvTaskExitError

function task
	push	{r4, lr}
	.cfi_def_cfa_offset 8
	.cfi_offset r4, -8
	.cfi_offset lr, -4
	bl	work
	.rept	16
	movs	r0, #BUILD
	.endr
	pop	{r4, pc}
end task

	.bss
	.space	256
stack_top:
