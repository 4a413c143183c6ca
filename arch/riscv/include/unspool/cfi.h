/* SPDX-License-Identifier: MIT */
/*
 * Assembler macros for RISC-V entry code, whose CFI is true at every instruction. A mode is
 * written m or s. Use UNSPOOL_TRAP_ENTRY, or put the UNSPOOL_CFI_ macros in a stub of your own.
 */
#ifndef UNSPOOL_CFI_H
#define UNSPOOL_CFI_H

#include <unspool/arch.h>

/* Offsets in struct unspool_trap_frame. */
#define UNSPOOL_TRAP_X(n)   (UNSPOOL_ADDR_SIZE * (n))
#define UNSPOOL_TRAP_PC	    UNSPOOL_TRAP_X(32)
#define UNSPOOL_TRAP_STATUS UNSPOOL_TRAP_X(33)
#define UNSPOOL_TRAP_CAUSE  UNSPOOL_TRAP_X(34)
#define UNSPOOL_TRAP_TVAL   UNSPOOL_TRAP_X(35)
#define UNSPOOL_TRAP_SIZE   UNSPOOL_TRAP_X(36)

#ifndef __ASSEMBLER__

/* For inline assembly: nothing called this function, so a trace is complete here. */
#define UNSPOOL_CFI_OUTERMOST ".cfi_undefined ra\n"

#else
/* clang-format off */

#if UNSPOOL_RISCV_XLEN == 64
#define UNSPOOL_LOAD  ld
#define UNSPOOL_STORE sd
#else
#define UNSPOOL_LOAD  lw
#define UNSPOOL_STORE sw
#endif

/* All but x0, SP and the three temporaries that entry code works with. */
#define UNSPOOL_TRAP_TEMPORARIES 5, 6, 7
#ifdef __riscv_32e
#define UNSPOOL_TRAP_REGS 1, 3, 4, 8, 9, 10, 11, 12, 13, 14, 15
#else
#define UNSPOOL_TRAP_REGS 1, 3, 4, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, \
	25, 26, 27, 28, 29, 30, 31
#endif

#define UNSPOOL_CSR_SSCRATCH 0x140
#define UNSPOOL_CSR_SEPC     0x141
#define UNSPOOL_CSR_MACHINE  0x200 /* from a supervisor's CSR to the machine's */

/* Nothing called this function, so a trace is complete here. */
.macro UNSPOOL_CFI_OUTERMOST
	.cfi_undefined ra
.endm

/* The interrupted value of @register is in the CSR of @mode that matches the supervisor's @csr. */
.macro UNSPOOL_CFI_IN_CSR register, mode, csr
	.ifc \mode, m
	.cfi_register \register, UNSPOOL_REG_CSR(\csr + UNSPOOL_CSR_MACHINE)
	.else
	.cfi_register \register, UNSPOOL_REG_CSR(\csr)
	.endif
.endm

/* In place of .cfi_startproc. The trap's PC gets a column of its own, so that ra survives too. */
.macro UNSPOOL_CFI_TRAP_START mode
	.cfi_startproc
	.cfi_signal_frame
	.cfi_return_column UNSPOOL_REG_PC
	.cfi_same_value ra
	UNSPOOL_CFI_IN_CSR UNSPOOL_REG_PC, \mode, UNSPOOL_CSR_SEPC
.endm

/* The stub has stored mepc or sepc, or mstatus or sstatus, at @offset from SP. */
.macro UNSPOOL_CFI_SAVED_PC offset
	.cfi_rel_offset UNSPOOL_REG_PC, \offset
.endm

.macro UNSPOOL_CFI_SAVED_STATUS offset
	.cfi_rel_offset UNSPOOL_REG_STATUS, \offset
.endm

/* The stub has put both back. */
.macro UNSPOOL_CFI_RESTORED_PC mode
	UNSPOOL_CFI_IN_CSR UNSPOOL_REG_PC, \mode, UNSPOOL_CSR_SEPC
	.cfi_restore UNSPOOL_REG_STATUS
.endm

.macro unspool_save numbers:vararg
	.irp n, \numbers
	UNSPOOL_STORE x\n, UNSPOOL_TRAP_X(\n)(sp)
	.endr
	.irp n, \numbers
	.cfi_rel_offset \n, UNSPOOL_TRAP_X(\n)
	.endr
.endm

/*
 * A whole trap vector, for mtvec or stvec, that calls handler(struct unspool_trap_frame *).
 *
 * With stack=same it stays on the interrupted stack. With stack=scratch, mscratch or sscratch
 * holds the top of a trap stack, or zero to stay; it is zero while the handler runs.
 *
 * s0 is the frame's address plus one. That finds the frame where there are no tables, and cannot
 * be mistaken for a frame record.
 */
.macro UNSPOOL_TRAP_ENTRY name, mode, handler, stack=same
	.balign	4
	.globl	\name, \name\()_end
	.type	\name, @function
\name:
	UNSPOOL_CFI_TRAP_START \mode
	.ifc \stack, scratch
	csrrw	sp, \mode\()scratch, sp
	UNSPOOL_CFI_IN_CSR sp, \mode, UNSPOOL_CSR_SSCRATCH
	bnez	sp, 1f
	csrr	sp, \mode\()scratch
	.endif
1:	addi	sp, sp, -UNSPOOL_TRAP_SIZE
	.cfi_def_cfa_offset UNSPOOL_TRAP_SIZE
	unspool_save UNSPOOL_TRAP_TEMPORARIES
	.ifc \stack, scratch
	csrr	t0, \mode\()scratch
	.else
	addi	t0, sp, UNSPOOL_TRAP_SIZE
	.endif
	csrr	t1, \mode\()epc
	csrr	t2, \mode\()status
	UNSPOOL_STORE t0, UNSPOOL_TRAP_X(2)(sp)
	UNSPOOL_STORE t1, UNSPOOL_TRAP_PC(sp)
	UNSPOOL_STORE t2, UNSPOOL_TRAP_STATUS(sp)
	.cfi_rel_offset sp, UNSPOOL_TRAP_X(2)
	UNSPOOL_CFI_SAVED_PC UNSPOOL_TRAP_PC
	UNSPOOL_CFI_SAVED_STATUS UNSPOOL_TRAP_STATUS
	.ifc \stack, scratch
	csrw	\mode\()scratch, zero
	.endif
	unspool_save UNSPOOL_TRAP_REGS
	csrr	t0, \mode\()cause
	csrr	t1, \mode\()tval
	UNSPOOL_STORE t0, UNSPOOL_TRAP_CAUSE(sp)
	UNSPOOL_STORE t1, UNSPOOL_TRAP_TVAL(sp)
	addi	s0, sp, 1
	mv	a0, sp
	call	\handler

	/* The status goes first, as it masks any interrupts that the handler let in. */
	UNSPOOL_LOAD t0, UNSPOOL_TRAP_STATUS(sp)
	UNSPOOL_LOAD t1, UNSPOOL_TRAP_PC(sp)
	csrw	\mode\()status, t0
	csrw	\mode\()epc, t1
	.ifc \stack, scratch
	UNSPOOL_LOAD t0, UNSPOOL_TRAP_X(2)(sp)
	addi	t1, sp, UNSPOOL_TRAP_SIZE
	beq	t0, t1, 2f
	csrw	\mode\()scratch, t1
	.endif
2:	.irp n, UNSPOOL_TRAP_TEMPORARIES, UNSPOOL_TRAP_REGS
	UNSPOOL_LOAD x\n, UNSPOOL_TRAP_X(\n)(sp)
	.endr
	UNSPOOL_LOAD sp, UNSPOOL_TRAP_X(2)(sp)
	.cfi_def_cfa_offset 0
	.irp n, 2, UNSPOOL_TRAP_TEMPORARIES, UNSPOOL_TRAP_REGS
	.cfi_same_value \n
	.endr
	UNSPOOL_CFI_RESTORED_PC \mode
	\mode\()ret
	.cfi_endproc
\name\()_end:
	.size	\name, . - \name
.endm

/* clang-format on */
#endif
#endif
