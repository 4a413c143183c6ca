/* SPDX-License-Identifier: MIT */
#include <unspool/cfi.h>

#include "../../../core/base/regs-layout.h"

/* void unspool_capture_caller(struct unspool_regs *): the registers after it has returned. */
UNSPOOL_ARM_FUNCTION(unspool_capture_caller)
	.globl	unspool_capture
	.type	unspool_capture, %function
unspool_capture:
	str	sp, [r0, #REGS_VALUE(UNSPOOL_REG_SP)]
	str	lr, [r0, #REGS_VALUE(REGS_PC)]
	ldr	r1, =UNSPOOL_PRESERVED | (1 << UNSPOOL_REG_SP) | (1 << REGS_PC)
	str	r1, [r0, #REGS_HELD]

	/* Each is a plain value, the PC is a return address, and all is sure. */
	mov	r1, #0
	.set	.Loffset, REGS_HOW
	.rept	(REGS_HOW_SIZE + 3) / 4
	str	r1, [r0, #.Loffset]
	.set	.Loffset, .Loffset + 4
	.endr

	add	r0, r0, #REGS_VALUE(UNSPOOL_REG_R4)
	stm	r0, {r4-r11}
	bx	lr
UNSPOOL_ARM_END(unspool_capture_caller)
