/* SPDX-License-Identifier: MIT */
/* The vector table, and the few instructions that each handler needs before it can be C. */
#include <unspool/cfi.h>

#define MAIN_STACK_SIZE 0x1400

	.section .vectors, "a"
	.word	main_stack + MAIN_STACK_SIZE, reset
	.word	unspool_fault_entry, HardFault_Handler
	.rept	4
	.word	unspool_fault_entry
	.endr
	.word	0, 0, 0, switch_entry, 0, 0, 0, systick_entry
	.word	interrupt_entry, interrupt_entry, interrupt_entry, Spare_IRQHandler

	.section .rodata.board_stacks, "a"
	.balign	4
	.globl	board_stacks
board_stacks:
	.word	main_stack, main_stack + MAIN_STACK_SIZE, 1f
1:	.asciz	"main"

	.section .stack, "aw", %nobits
	.balign	8
main_stack:
	.space	MAIN_STACK_SIZE

UNSPOOL_THUMB_FUNCTION(reset)
	UNSPOOL_CFI_OUTERMOST
	bl	board_init
	bl	kernel_main
UNSPOOL_THUMB_END(reset)

/* As a vendor's start-up file has it for each interrupt. */
	.section .text.Spare_IRQHandler, "ax", %progbits
	.weak	Spare_IRQHandler
	.type	Spare_IRQHandler, %function
	.thumb_func
Spare_IRQHandler:
	b	.
	.size	Spare_IRQHandler, . - Spare_IRQHandler

/* A jump, so that the C function returns straight to EXC_RETURN. */
UNSPOOL_THUMB_FUNCTION(interrupt_entry)
	mov	r0, lr
	mov	r1, sp
	mrs	r2, psp
	ldr	r3, =on_interrupt
	bx	r3
UNSPOOL_THUMB_END(interrupt_entry)

/* Pushes the first eight words of a struct unspool_exception, whose other three are in r0-r2. */
.macro push_exception
	push	{r0-r3}
	mov	r0, r8
	mov	r1, r9
	mov	r2, r10
	mov	r3, r11
	push	{r0-r3}
	push	{r4-r7}
.endm

UNSPOOL_THUMB_FUNCTION(systick_entry)
	UNSPOOL_CFI_OUTERMOST
	ldr	r0, =0xe000e010		/* SYST_CSR */
	movs	r1, #0
	str	r1, [r0]
	ldr	r3, =step_handler
	ldr	r3, [r3]
	cmp	r3, #0
	bne	1f
	ldr	r3, =interrupt_entry
	bx	r3

1:	mov	r12, r3
	mov	r0, sp
	mrs	r1, psp
	mov	r2, lr
	push_exception
	mov	r0, sp
	blx	r12
	ldr	r3, [sp, #40]
	mov	lr, r3
	add	sp, #48

	/* The timer starts a fixed number of instructions before the interrupted code goes on. */
	ldr	r1, =0xe000e010
	movs	r2, #7
	str	r0, [r1, #4]
	str	r0, [r1, #8]
	str	r2, [r1]
	bx	lr
UNSPOOL_THUMB_END(systick_entry)

/* svc, with the arguments of board_switch(). A sleeping task's SP points to what this pushes. */
UNSPOOL_THUMB_FUNCTION(switch_entry)
	UNSPOOL_CFI_OUTERMOST
	mov	r12, sp
	mov	r2, lr
	lsls	r2, #29			/* SPSEL */
	bpl	1f
	mrs	r2, psp
	mov	sp, r2
1:	ldr	r0, [sp]		/* Armv8.1-M clears r0-r3 once it has stacked them */
	ldr	r1, [sp, #4]
	mov	r2, lr
	push	{r0, r2}		/* padding, EXC_RETURN */
	mov	r2, r10
	mov	r3, r11
	push	{r2, r3}
	mov	r2, r8
	mov	r3, r9
	push	{r2, r3}
	push	{r4-r7}
	mov	r2, sp
	str	r2, [r0]

	/* If the first thread is the one that sleeps, handlers now run below what it saved. */
	mov	r3, lr
	lsls	r3, #29
	bmi	2f
	mov	r12, sp
2:	ldr	r1, [r1]
	mov	sp, r1
	pop	{r4-r7}
	pop	{r0-r3}
	mov	r8, r0
	mov	r9, r1
	mov	r10, r2
	mov	r11, r3
	pop	{r0, r2}
	lsls	r3, r2, #29
	bpl	3f
	mov	r3, sp
	msr	psp, r3
	mov	sp, r12
3:	bx	r2
UNSPOOL_THUMB_END(switch_entry)
