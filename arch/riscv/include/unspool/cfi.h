/* SPDX-License-Identifier: MIT */
/*
 * Macros for RISC-V entry code, whose CFI is true at every instruction. Use UNSPOOL_TRAP_ENTRY in
 * a .S file, or put the UNSPOOL_CFI_ macros in a stub of your own; in C, inside UNSPOOL_ASM().
 */
#ifndef UNSPOOL_CFI_H
#define UNSPOOL_CFI_H

#include <unspool/arch.h>
#include <unspool/asm.h>

/* Offsets in struct unspool_trap_frame. */
#define UNSPOOL_TRAP_X(n)   (UNSPOOL_ADDR_SIZE * (n))
#define UNSPOOL_TRAP_PC	    UNSPOOL_TRAP_X(32)
#define UNSPOOL_TRAP_STATUS UNSPOOL_TRAP_X(33)
#define UNSPOOL_TRAP_CAUSE  UNSPOOL_TRAP_X(34)
#define UNSPOOL_TRAP_TVAL   UNSPOOL_TRAP_X(35)
#define UNSPOOL_TRAP_SIZE   UNSPOOL_TRAP_X(36)

/* clang-format off */

/* Nothing called this function, so a trace is complete here. */
#define UNSPOOL_CFI_OUTERMOST .cfi_undefined UNSPOOL_REG_RA

/*
 * Follows .cfi_startproc. @epc is UNSPOOL_REG_MEPC or UNSPOOL_REG_SEPC. The trap's PC gets a
 * column of its own, so that ra survives too.
 */
#define UNSPOOL_CFI_TRAP(epc) \
	.cfi_signal_frame; .cfi_return_column UNSPOOL_REG_PC; \
	.cfi_same_value UNSPOOL_REG_RA; .cfi_register UNSPOOL_REG_PC, epc

/* The stub has stored mepc or sepc, or mstatus or sstatus, at @offset from SP. */
#define UNSPOOL_CFI_SAVED_PC(offset)	 .cfi_rel_offset UNSPOOL_REG_PC, offset
#define UNSPOOL_CFI_SAVED_STATUS(offset) .cfi_rel_offset UNSPOOL_REG_STATUS, offset

/* The stub has put both back. */
#define UNSPOOL_CFI_RESTORED_PC(epc) \
	.cfi_register UNSPOOL_REG_PC, epc; .cfi_restore UNSPOOL_REG_STATUS

#if UNSPOOL_RISCV_XLEN == 64
#define UNSPOOL_LOAD_WORD  ld
#define UNSPOOL_STORE_WORD sd
#else
#define UNSPOOL_LOAD_WORD  lw
#define UNSPOOL_STORE_WORD sw
#endif

/* All but x0, SP and the three temporaries that entry code works with. */
#define UNSPOOL_TRAP_TEMPORARIES 5, 6, 7
#ifdef __riscv_32e
#define UNSPOOL_TRAP_REGS 1, 3, 4, 8, 9, 10, 11, 12, 13, 14, 15
#else
#define UNSPOOL_TRAP_REGS 1, 3, 4, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, \
	25, 26, 27, 28, 29, 30, 31
#endif

#ifdef __ASSEMBLER__

.macro unspool_save numbers:vararg
	.irp n, \numbers
	UNSPOOL_STORE_WORD x\n, UNSPOOL_TRAP_X(\n)(sp)
	.endr
	.irp n, \numbers
	.cfi_rel_offset \n, UNSPOOL_TRAP_X(\n)
	.endr
.endm

/*
 * A whole trap vector, for mtvec or stvec, that calls handler(struct unspool_trap_frame *).
 * @mode is m or s.
 *
 * With stack=same it stays on the interrupted stack. With stack=scratch, mscratch or sscratch
 * holds the top of a trap stack, or zero to stay; it is zero while the handler runs.
 *
 * s0 is the frame's address plus one. That finds the frame where there are no tables, and cannot
 * be mistaken for a frame record.
 */
.macro UNSPOOL_TRAP_ENTRY name, mode, handler, stack=same
	.ifc \mode, m
	unspool_trap_entry_in \name, m, \handler, \stack, UNSPOOL_REG_MEPC, UNSPOOL_REG_MSCRATCH
	.else
	unspool_trap_entry_in \name, \mode, \handler, \stack, UNSPOOL_REG_SEPC, UNSPOOL_REG_SSCRATCH
	.endif
.endm

.macro unspool_trap_entry_in name, mode, handler, stack, epc, scratch
	.balign	4
	.globl	\name\()_end
	UNSPOOL_FUNCTION(\name)
	UNSPOOL_CFI_TRAP(\epc)
	.ifc \stack, scratch
	csrrw	sp, \mode\()scratch, sp
	.cfi_register sp, \scratch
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
	UNSPOOL_STORE_WORD t0, UNSPOOL_TRAP_X(2)(sp)
	UNSPOOL_STORE_WORD t1, UNSPOOL_TRAP_PC(sp)
	UNSPOOL_STORE_WORD t2, UNSPOOL_TRAP_STATUS(sp)
	.cfi_rel_offset sp, UNSPOOL_TRAP_X(2)
	UNSPOOL_CFI_SAVED_PC(UNSPOOL_TRAP_PC)
	UNSPOOL_CFI_SAVED_STATUS(UNSPOOL_TRAP_STATUS)
	.ifc \stack, scratch
	csrw	\mode\()scratch, zero
	.endif
	unspool_save UNSPOOL_TRAP_REGS
	csrr	t0, \mode\()cause
	csrr	t1, \mode\()tval
	UNSPOOL_STORE_WORD t0, UNSPOOL_TRAP_CAUSE(sp)
	UNSPOOL_STORE_WORD t1, UNSPOOL_TRAP_TVAL(sp)
	addi	s0, sp, 1
	mv	a0, sp
	call	\handler

	/* The status goes first, as it masks any interrupts that the handler let in. */
	UNSPOOL_LOAD_WORD t0, UNSPOOL_TRAP_STATUS(sp)
	UNSPOOL_LOAD_WORD t1, UNSPOOL_TRAP_PC(sp)
	csrw	\mode\()status, t0
	csrw	\mode\()epc, t1
	.ifc \stack, scratch
	UNSPOOL_LOAD_WORD t0, UNSPOOL_TRAP_X(2)(sp)
	addi	t1, sp, UNSPOOL_TRAP_SIZE
	beq	t0, t1, 2f
	csrw	\mode\()scratch, t1
	.endif
2:	.irp n, UNSPOOL_TRAP_TEMPORARIES, UNSPOOL_TRAP_REGS
	UNSPOOL_LOAD_WORD x\n, UNSPOOL_TRAP_X(\n)(sp)
	.endr
	UNSPOOL_LOAD_WORD sp, UNSPOOL_TRAP_X(2)(sp)
	.cfi_def_cfa_offset 0
	.irp n, 2, UNSPOOL_TRAP_TEMPORARIES, UNSPOOL_TRAP_REGS
	.cfi_same_value \n
	.endr
	UNSPOOL_CFI_RESTORED_PC(\epc)
	\mode\()ret
	UNSPOOL_END(\name)
\name\()_end:
.endm

#endif
/* clang-format on */
#endif
