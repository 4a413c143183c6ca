/* SPDX-License-Identifier: MIT */
/*
 * Macros for AArch64 entry code, whose CFI is true at every instruction. Use UNSPOOL_VECTORS in a
 * .S file, or put the UNSPOOL_CFI_ macros in vectors of your own; in C, inside UNSPOOL_ASM().
 */
#ifndef UNSPOOL_CFI_H
#define UNSPOOL_CFI_H

#include <unspool/arch.h>
#include <unspool/asm.h>

/* Offsets in struct unspool_trap_frame. */
#define UNSPOOL_TRAP_X(n)   (8 * (n))
#define UNSPOOL_TRAP_SP	    UNSPOOL_TRAP_X(31)
#define UNSPOOL_TRAP_PC	    UNSPOOL_TRAP_X(32)
#define UNSPOOL_TRAP_SPSR   UNSPOOL_TRAP_X(33)
#define UNSPOOL_TRAP_ESR    UNSPOOL_TRAP_X(34)
#define UNSPOOL_TRAP_VECTOR UNSPOOL_TRAP_X(36)
#define UNSPOOL_TRAP_SIZE   UNSPOOL_TRAP_X(38)

/* clang-format off */

/* Nothing called this function, so a trace is complete here. */
#define UNSPOOL_CFI_OUTERMOST .cfi_undefined UNSPOOL_REG_LR

/* Follows .cfi_startproc. The trap's PC gets a column of its own, so that x30 survives too. */
#define UNSPOOL_CFI_TRAP \
	.cfi_signal_frame; .cfi_return_column UNSPOOL_REG_PC; \
	.cfi_same_value UNSPOOL_REG_LR; .cfi_register UNSPOOL_REG_PC, UNSPOOL_REG_ELR

/* The stub has stored ELR, SPSR, or the SP_EL0 that was in use, at @offset from SP. */
#define UNSPOOL_CFI_SAVED_PC(offset)	 .cfi_rel_offset UNSPOOL_REG_PC, offset
#define UNSPOOL_CFI_SAVED_STATUS(offset) .cfi_rel_offset UNSPOOL_REG_STATUS, offset
#define UNSPOOL_CFI_SAVED_SP(offset)	 .cfi_rel_offset UNSPOOL_REG_SP, offset

/* The stub has put ELR and SPSR back. */
#define UNSPOOL_CFI_RESTORED_PC \
	.cfi_register UNSPOOL_REG_PC, UNSPOOL_REG_ELR; .cfi_restore UNSPOOL_REG_STATUS

/*
 * In place of UNSPOOL_CFI_SAVED_STATUS, for an entry from a lower level at EL2 or EL3. A guest's
 * SPSR looks just like a kernel's own, so this gives the status as zero, which means EL0:
 * DW_CFA_val_expression, UNSPOOL_REG_STATUS in ULEB128, one byte, DW_OP_lit0.
 */
#define UNSPOOL_CFI_FROM_LOWER_LEVEL \
	.cfi_escape 0x16, 0x80 | (UNSPOOL_REG_STATUS & 0x7f), UNSPOOL_REG_STATUS >> 7, 1, 0x30

#ifdef __ASSEMBLER__

/* Stores or loads x4 to x29. */
.macro unspool_pairs op
	.irp pair, "4,5", "6,7", "8,9", "10,11", "12,13", "14,15", "16,17", "18,19", \
		"20,21", "22,23", "24,25", "26,27", "28,29"
	unspool_pair \op, \pair
	.endr
.endm

.macro unspool_pair op, first, second
	\op	x\first, x\second, [sp, #UNSPOOL_TRAP_X(\first)]
.endm

/* Says that registers @first to @last are in the frame, or with @saved=0 that they are back. */
.macro unspool_describe first, last, saved=1
	.set	.Lunspool_n, \first
	.rept	\last - \first + 1
	.if \saved
	.cfi_rel_offset 0 + .Lunspool_n, UNSPOOL_TRAP_X(.Lunspool_n)
	.else
	.cfi_same_value 0 + .Lunspool_n
	.endif
	.set	.Lunspool_n, .Lunspool_n + 1
	.endr
.endm

/* A trap that is not from this stack leaves the interrupted SP in a system register. */
.macro unspool_vector_start from
	.cfi_startproc
	UNSPOOL_CFI_TRAP
	.ifnc \from, spx
	.cfi_undefined sp
	.endif
.endm

.macro unspool_vector name, from, number
	.balign	0x80
	unspool_vector_start \from
	sub	sp, sp, #UNSPOOL_TRAP_SIZE
	.cfi_def_cfa_offset UNSPOOL_TRAP_SIZE
	stp	x0, x1, [sp]
	unspool_describe 0, 1
	mov	x0, #\number
	b	\name\()_\from
	.cfi_endproc
.endm

/* x29 is the frame's address plus one: see UNSPOOL_VECTORS. */
.macro unspool_vector_body name, from, level, handler
	.type	\name\()_\from, %function
\name\()_\from:
	unspool_vector_start \from
	.cfi_def_cfa_offset UNSPOOL_TRAP_SIZE
	unspool_describe 0, 1
	unspool_pair stp, 2, 3
	unspool_describe 2, 3
	mrs	x2, elr_el\level
	mrs	x3, spsr_el\level
	.ifc \from, spx
	add	x1, sp, #UNSPOOL_TRAP_SIZE
	.else
	mrs	x1, sp_el0
	.endif
	.ifc \from\level, lower2
	tbz	x3, #0, 1f
	mrs	x1, sp_el1
1:	orr	x3, x3, #UNSPOOL_SPSR_LOWER_LEVEL /* for a walk that has no CFI to tell it */
	.endif
	stp	x30, x1, [sp, #UNSPOOL_TRAP_X(30)]
	stp	x2, x3, [sp, #UNSPOOL_TRAP_PC]
	unspool_describe 30, 31
	UNSPOOL_CFI_SAVED_PC(UNSPOOL_TRAP_PC)
	UNSPOOL_CFI_SAVED_STATUS(UNSPOOL_TRAP_SPSR)
	.ifc \from, lower
	.if \level > 1
	UNSPOOL_CFI_FROM_LOWER_LEVEL
	.endif
	.endif
	unspool_pairs stp
	unspool_describe 4, 29
	mrs	x2, esr_el\level
	mrs	x3, far_el\level
	stp	x2, x3, [sp, #UNSPOOL_TRAP_ESR]
	str	x0, [sp, #UNSPOOL_TRAP_VECTOR]
	add	x29, sp, #1
	mov	x0, sp
	bl	\handler

	msr	daifset, #0xf
	ldp	x0, x1, [sp, #UNSPOOL_TRAP_PC]
	.ifc \from\level, lower2
	and	x1, x1, #~UNSPOOL_SPSR_LOWER_LEVEL
	.endif
	msr	elr_el\level, x0
	msr	spsr_el\level, x1
	ldp	x0, x1, [sp]
	unspool_pair ldp, 2, 3
	unspool_pairs ldp
	ldr	x30, [sp, #UNSPOOL_TRAP_X(30)]
	add	sp, sp, #UNSPOOL_TRAP_SIZE
	.cfi_def_cfa_offset 0
	unspool_describe 0, 30, 0
	.ifc \from, spx
	.cfi_same_value sp
	.else
	.cfi_undefined sp
	.endif
	UNSPOOL_CFI_RESTORED_PC
	eret
	.cfi_endproc
	.size	\name\()_\from, . - \name\()_\from
.endm

/*
 * A whole vector table, for VBAR_EL1 or VBAR_EL2 as @level is 1 or 2, in which every entry calls
 * handler(struct unspool_trap_frame *).
 *
 * x29 is the frame's address plus one. That finds the frame where there are no tables, and cannot
 * be mistaken for a frame record.
 */
.macro UNSPOOL_VECTORS name, level, handler
	.balign	0x800
	.globl	\name, \name\()_end
	.type	\name, %function
\name:
	.irp number, 0, 1, 2, 3
	unspool_vector \name, sp0, \number
	.endr
	.irp number, 4, 5, 6, 7
	unspool_vector \name, spx, \number
	.endr
	.irp number, 8, 9, 10, 11, 12, 13, 14, 15
	unspool_vector \name, lower, \number
	.endr
	.size	\name, . - \name
	.irp from, sp0, spx, lower
	unspool_vector_body \name, \from, \level, \handler
	.endr
\name\()_end:
.endm

#endif
/* clang-format on */
#endif
