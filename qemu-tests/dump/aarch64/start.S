/* SPDX-License-Identifier: MIT */
#define HALF	    (64 - ADDRESS_BITS)
#define TCR	    (HALF | HALF << 16 | 2 << 30) /* pages of 4 KiB in both halves */
#define MAIR	    0xff
#define SCTLR_PAGED 0x80000001 /* EnIA and M */

	.section .text.boot, "ax"
	.globl	boot
boot:	adrp	x0, boot_stack
	mov	sp, x0
	bl	make_tables
	msr	ttbr0_el1, x0
	msr	ttbr1_el1, x0
	ldr	x0, =TCR
	msr	tcr_el1, x0
	mov	x0, MAIR
	msr	mair_el1, x0
	isb
	ldr	x0, =SCTLR_PAGED
	msr	sctlr_el1, x0
	isb
	ldr	x0, =start + SLIDE
	br	x0

	.globl	start
start:	.cfi_startproc
	.cfi_undefined x30
	ldr	x0, =STACK
	mov	sp, x0
	bl	kernel_main
	udf	0
	.cfi_endproc
