/* SPDX-License-Identifier: MIT */
/*
 * Macros that describe Thumb assembly to both DWARF and .ARM.exidx. In a .S file:
 *
 *	unspool_function copy_words
 *		unspool_push	r4, r5, lr
 *		unspool_alloc	12
 *		...
 *		unspool_free	12
 *		unspool_pop	r4, r5, pc
 *	unspool_end copy_words
 *
 * Exception handlers need nothing more: the processor's own frame is found from EXC_RETURN.
 */
#ifndef UNSPOOL_CFI_H
#define UNSPOOL_CFI_H

#ifdef __ASSEMBLER__
/* clang-format off */
	.syntax	unified
	.thumb
	.cfi_sections .debug_frame

.macro unspool_function name
	.section .text.\name, "ax", %progbits
	.balign	2
	.globl	\name
	.type	\name, %function
	.thumb_func
\name:
	.fnstart
	.cfi_startproc
.endm

.macro unspool_end name
	.cfi_endproc
	.fnend
	.ltorg
	.size	\name, . - \name
.endm

/* Nothing calls this function, or it has left its caller's stack: a trace ends here. */
.macro unspool_outermost
	.cantunwind
	.cfi_undefined lr
.endm

/* Name each register, in ascending order. */
.macro unspool_push registers:vararg
	push	{\registers}
	.save	{\registers}
	.irp	register, \registers
	.cfi_adjust_cfa_offset 4
	.endr
	.set	.Lunspool_slot, 0
	.irp	register, \registers
	.cfi_rel_offset \register, .Lunspool_slot
	.set	.Lunspool_slot, .Lunspool_slot + 4
	.endr
.endm

/* With pc it returns, and the code after it still has the frame. */
.macro unspool_pop registers:vararg
	pop	{\registers}
	.set	.Lunspool_returns, 0
	.irp	register, \registers
	.ifc	\register, pc
	.set	.Lunspool_returns, 1
	.endif
	.endr
	.if	!.Lunspool_returns
	.irp	register, \registers
	.cfi_adjust_cfa_offset -4
	.cfi_restore \register
	.endr
	.endif
.endm

.macro unspool_alloc size
	sub	sp, sp, #(\size)
	.pad	#(\size)
	.cfi_adjust_cfa_offset \size
.endm

.macro unspool_free size
	add	sp, sp, #(\size)
	.cfi_adjust_cfa_offset -(\size)
.endm
/* clang-format on */
#endif

#endif
