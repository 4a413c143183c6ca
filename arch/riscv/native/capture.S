/* SPDX-License-Identifier: MIT */
#include <unspool/cfi.h>

#include "../../../core/base/regs-layout.h"

#ifdef __riscv_32e
#define CAPTURED 2, 3, 4, 8, 9
#define HELD	 ((UNSPOOL_PRESERVED & 0xffff) | 1 << UNSPOOL_REG_SP)
#else
#define CAPTURED 2, 3, 4, 8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27
#define HELD	 (UNSPOOL_PRESERVED | 1 << UNSPOOL_REG_SP)
#endif

/* void unspool_capture_caller(struct unspool_regs *): the registers after it has returned. */
	.section .text.unspool_capture_caller, "ax", @progbits
	.balign	4
UNSPOOL_FUNCTION(unspool_capture_caller)
	.globl	unspool_capture
	.set	unspool_capture, unspool_capture_caller
	.irp n, CAPTURED
	UNSPOOL_STORE_WORD x\n, REGS_VALUE(\n)(a0)
	.endr
	UNSPOOL_STORE_WORD ra, REGS_VALUE(REGS_PC)(a0)
	li	a1, HELD
	sw	a1, REGS_HELD(a0)
	li	a1, 1 << (REGS_PC - 32)
	sw	a1, REGS_HELD + 4(a0)

	/* Each is a plain value, the PC is a return address, and all is sure. */
	addi	a1, a0, REGS_HOW_SIZE
1:	sw	zero, REGS_HOW(a0)
	addi	a0, a0, 4
	bltu	a0, a1, 1b
	ret
UNSPOOL_END(unspool_capture_caller)
