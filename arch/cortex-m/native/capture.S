/* SPDX-License-Identifier: MIT */
#include <unspool/cfi.h>

#include "../../../core/base/regs-layout.h"

#define COLUMN_PSP UNSPOOL_GENERAL_REGS

/* void unspool_capture_caller(struct unspool_regs *): the registers after it has returned. */
UNSPOOL_THUMB_FUNCTION(unspool_capture_caller)
	.globl	unspool_capture
	.thumb_set unspool_capture, unspool_capture_caller
#ifdef __ARM_FEATURE_BTI_DEFAULT
	bti
#endif
	mov	r1, sp
	str	r1, [r0, #REGS_VALUE(UNSPOOL_REG_SP)]
	mrs	r1, psp
	str	r1, [r0, #REGS_VALUE(COLUMN_PSP)]
	mov	r1, lr
	str	r1, [r0, #REGS_VALUE(REGS_PC)]
	ldr	r1, =UNSPOOL_PRESERVED | (1 << UNSPOOL_REG_SP) | (1 << REGS_PC)
	str	r1, [r0, #REGS_HELD]

	/* Each is a plain value, the PC is a return address, and all is sure. */
	.if	REGS_HOW_SIZE != 20
	.error	"struct unspool_regs has changed"
	.endif
	movs	r1, #0
	.irp	offset, 0, 4, 8, 12, 16
	str	r1, [r0, #REGS_HOW + \offset]
	.endr

	adds	r0, #REGS_VALUE(UNSPOOL_REG_R4)
#if __ARM_ARCH_ISA_THUMB >= 2
	stm	r0, {r4-r11}
#else
	stm	r0!, {r4-r7}
	.irp	register, r8, r9, r10, r11
	mov	r1, \register
	stm	r0!, {r1}
	.endr
#endif
	bx	lr
UNSPOOL_THUMB_END(unspool_capture_caller)
