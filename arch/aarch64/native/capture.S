/* SPDX-License-Identifier: MIT */
#include <unspool/asm.h>

#include "../../../core/base/regs-layout.h"

/* void unspool_capture_caller(struct unspool_regs *): the registers after it has returned. */
	.section .text.unspool_capture_caller, "ax", %progbits
	.balign	4
UNSPOOL_FUNCTION(unspool_capture_caller)
	.globl	unspool_capture
	.set	unspool_capture, unspool_capture_caller
#ifdef __ARM_FEATURE_BTI_DEFAULT
	bti	c
#endif
	stp	x19, x20, [x0, #REGS_VALUE(19)]
	stp	x21, x22, [x0, #REGS_VALUE(21)]
	stp	x23, x24, [x0, #REGS_VALUE(23)]
	stp	x25, x26, [x0, #REGS_VALUE(25)]
	stp	x27, x28, [x0, #REGS_VALUE(27)]
	str	x29, [x0, #REGS_VALUE(UNSPOOL_REG_FP)]
	mov	x1, sp
	str	x1, [x0, #REGS_VALUE(UNSPOOL_REG_SP)]
	str	x30, [x0, #REGS_VALUE(REGS_PC)]
	mov	x1, #(UNSPOOL_PRESERVED | 1 << UNSPOOL_REG_SP) & 0xffff0000
	movk	x1, #1 << (REGS_PC - 32), lsl #32
	str	x1, [x0, #REGS_HELD]

	/* Each is a plain value, the PC is a return address, and all is sure. */
	stp	xzr, xzr, [x0, #REGS_HOW]
	stp	xzr, xzr, [x0, #REGS_HOW + 16]
	str	wzr, [x0, #REGS_HOW + REGS_HOW_SIZE - 4]
	ret
UNSPOOL_END(unspool_capture_caller)
