/* SPDX-License-Identifier: MIT */
#include <unspool/cfi.h>

#define FRAME_SIZE	 112
#define SAVED_ARGUMENTS	 96 /* the frame to fill in, and the host's vectors */
#define FROM_LOWER_LEVEL 0x400

/* el2_enter(argument, frame). The host runs on SP_EL0, which the guest does not use. */
	.text
	.balign	0x800
UNSPOOL_FUNCTION(el2_enter)
	sub	sp, sp, #FRAME_SIZE
	.cfi_def_cfa_offset FRAME_SIZE
	.irp	n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
	str	x\n, [sp, #8 * (\n - 19)]
	.cfi_rel_offset \n, 8 * (\n - 19)
	.endr
	mrs	x2, vbar_el2
	stp	x1, x2, [sp, #SAVED_ARGUMENTS]
	adr	x2, el2_enter
	msr	vbar_el2, x2
	eret

	/* This function is its own vector table. */
	.balign	FROM_LOWER_LEVEL
	msr	spsel, #0
	msr	tpidr_el2, x0
	ldr	x0, [sp, #SAVED_ARGUMENTS]
	.irp	n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30
	str	x\n, [x0, #8 * \n]
	.endr
	mrs	x1, tpidr_el2
	str	x1, [x0]
	ldr	x2, [sp, #SAVED_ARGUMENTS + 8]
	msr	vbar_el2, x2
	isb
	.irp	n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
	ldr	x\n, [sp, #8 * (\n - 19)]
	.cfi_restore \n
	.endr
	add	sp, sp, #FRAME_SIZE
	.cfi_def_cfa_offset 0
	ret
UNSPOOL_END(el2_enter)
