/* SPDX-License-Identifier: MIT */
/* The exception model: Armv8-M Architecture Reference Manual, B3. Earlier versions are subsets. */
#ifndef UNSPOOL_CORTEX_M_EXCEPTION_H
#define UNSPOOL_CORTEX_M_EXCEPTION_H

#include <unspool/trap.h>

#include "../../core/base/rule.h"

#define THUMB_BIT  1U
#define COLUMN_PSP UNSPOOL_GENERAL_REGS

/* What came with Armv8-M is left out of a build for an earlier processor. */
#if defined(__ARM_ARCH) && !defined(UNSPOOL_FOREIGN)
#define MAY_BE_ARMV8M (__ARM_ARCH >= 8)
#define MAY_HAVE_FPU  (__ARM_ARCH_ISA_THUMB >= 2)
#else
#define MAY_BE_ARMV8M 1
#define MAY_HAVE_FPU  1
#endif

#if defined(__ARM_ARCH_ISA_THUMB) && !defined(UNSPOOL_FOREIGN)
#define MAY_HAVE_FAULT_STATUS (__ARM_ARCH_ISA_THUMB >= 2)
#define MAY_LACK_FAULT_STATUS (!MAY_HAVE_FAULT_STATUS)
#else
#define MAY_HAVE_FAULT_STATUS 1
#define MAY_LACK_FAULT_STATUS 1
#endif

#if defined(__ARM_FEATURE_CMSE) || defined(UNSPOOL_FOREIGN)
#define MAY_BE_SECURE 1
#else
#define MAY_BE_SECURE 0
#endif

/* What LR holds in place of a return address. Before Armv8-M, ES, DCRS and S are always set. */
#define EXC_RETURN	 0xffffff80U
#define EXC_RETURN_ES	 (1U << 0) /* the handler is secure */
#define EXC_RETURN_RES0	 (1U << 1)
#define EXC_RETURN_SPSEL (1U << 2) /* the frame is on the process stack */
#define EXC_RETURN_MODE	 (1U << 3) /* a thread was interrupted */
#define EXC_RETURN_FTYPE (1U << 4) /* the frame has no floating-point part */
#define EXC_RETURN_DCRS	 (1U << 5) /* the frame does not begin with r4-r11 */
#define EXC_RETURN_S	 (1U << 6) /* the frame is on a secure stack */
#define FNC_RETURN	 0xfeffffffU
#define LR_AT_RESET	 0xffffffffU

/*
 * The frame that the processor pushes, in ascending addresses:
 *
 *	signature, reserved, r4-r11		if DCRS is clear
 *	r0-r3, r12, lr, pc, xPSR
 *	s0-s15, FPSCR, VPR			if FTYPE is clear
 *	s16-s31					and if it is secure, with FPCCR.TS set
 *	a word of padding			if xPSR says so
 */
#define FRAME_BASIC_SIZE     0x20U
#define FRAME_EXTRA_SIZE     0x28U
#define FRAME_SIGNATURE_SIZE 0x08U
#define FRAME_FP_SIZE	     0x48U
#define FRAME_SECURE_FP_SIZE 0x40U

/* frames.c */

/* Why @code cannot be followed, or 0. */
INTERNAL stop_t check_exc_return(unspool_addr code);

/* Only a thread can have been on the process stack, whatever SPSEL says. */
INLINE bool is_on_process_stack(unspool_addr code)
{
	return code & EXC_RETURN_SPSEL && (!MAY_BE_ARMV8M || code & EXC_RETURN_MODE);
}

INTERNAL unspool_addr frame_size(unspool_addr code);

/* The columns of a frame, from its first slot up. */
static const uint8_t stacked_columns[] = {
#if MAY_BE_ARMV8M
	4,
	5,
	6,
	7,
	8,
	9,
	10,
	11,
#endif
	0,
	1,
	2,
	3,
	UNSPOOL_REG_R12,
	UNSPOOL_REG_LR,
	COLUMN_PC,
	COLUMN_STATUS,
};

#define STACKED_END (stacked_columns + sizeof(stacked_columns))

INLINE const uint8_t *first_stacked(unspool_addr code)
{
	return code & EXC_RETURN_DCRS ? STACKED_END - FRAME_BASIC_SIZE / WORD_SIZE
				      : stacked_columns;
}

INLINE unspool_addr first_slot(unspool_addr code)
{
	return MAY_BE_ARMV8M && !(code & EXC_RETURN_DCRS) ? FRAME_SIGNATURE_SIZE : 0;
}

/* adapter.c: unspool_regs_from_exception(), for a frame that is read only if it is in @memory. */
INTERNAL bool load_exception(struct unspool_regs *regs, const struct unspool_space *space,
			     const struct unspool_range *memory,
			     const struct unspool_exception *exception);

#define XPSR_PADDED   (1U << 9)
#define XPSR_RESERVED 0x00c00000U
#define XPSR_THUMB    (1U << 24)
#define CONTROL_NPRIV (1U << 0)
#define CONTROL_SPSEL (1U << 1)

enum exception_number {
	EXCEPTION_NMI = 2,
	EXCEPTION_HARD_FAULT,
	EXCEPTION_MEM_MANAGE,
	EXCEPTION_BUS_FAULT,
	EXCEPTION_USAGE_FAULT,
	EXCEPTION_SECURE_FAULT,
	EXCEPTION_SVCALL = 11,
	EXCEPTION_FIRST_INTERRUPT = 16,
};

#define LAST_NAMED_EXCEPTION \
	(MAY_HAVE_FAULT_STATUS ? EXCEPTION_USAGE_FAULT + MAY_BE_SECURE : EXCEPTION_HARD_FAULT)

#define CFSR_MUNSTKERR	(1U << 3)
#define CFSR_MSTKERR	(1U << 4)
#define CFSR_MMARVALID	(1U << 7)
#define CFSR_UNSTKERR	(1U << 11)
#define CFSR_STKERR	(1U << 12)
#define CFSR_BFARVALID	(1U << 15)
#define CFSR_INVPC	(1U << 18)
#define CFSR_STKOF	(1U << 20)
#define SFSR_SFARVALID	(1U << 6)
#define AIRCR_BFHFNMINS (1U << 13)
#define CCR_DC		(1U << 16)
#define TT_SECURE	(1U << 22)
#define FPCCR_TS	(1U << 26)

/* The system control block, which only privileged code on the target itself may read. */
#define SCB(offset) (*(volatile uint32_t *)(0xe000ed00U + (offset)))
#define SCB_VTOR    SCB(0x08)
#define SCB_AIRCR   SCB(0x0c)
#define SCB_SCR	    SCB(0x10)
#define SCB_CCR	    SCB(0x14)
#define SCB_DCCMVAC SCB(0x268)
#define SCB_SHCSR   SCB(0x24)
#define SCB_CFSR    SCB(0x28)
#define SCB_HFSR    SCB(0x2c)
#define SCB_MMFAR   SCB(0x34)
#define SCB_BFAR    SCB(0x38)
#define SCB_SFSR    SCB(0xe4)
#define SCB_SFAR    SCB(0xe8)
#define SCB_FPCCR   SCB(0x234)
#define MPU_CTRL    SCB(0x94)

/* How secure code sees the non-secure bank of a register. */
#define SCB_CFSR_NS  SCB(0x20028)
#define SCB_MMFAR_NS SCB(0x20034)

#if defined(__arm__) && !defined(UNSPOOL_FOREIGN)
#define READ_SPECIAL(name)                                             \
	__extension__({                                                \
		uint32_t value_;                                       \
		__asm__ __volatile__("mrs %0, " #name : "=r"(value_)); \
		value_;                                                \
	})

UNSPOOL_INLINE bool is_privileged(void)
{
	return READ_SPECIAL(ipsr) || !(READ_SPECIAL(control) & CONTROL_NPRIV);
}
#endif

#endif
