/* SPDX-License-Identifier: MIT */
/*
 * Macros that describe a function of 32-bit Arm to both DWARF and .ARM.exidx. Include
 * <unspool/cfi.h> for them, in a .S file, or in C to use them at file scope inside UNSPOOL_ASM().
 */
#ifndef UNSPOOL_ASM_ARM_H
#define UNSPOOL_ASM_ARM_H

#include <unspool/asm.h>

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#ifdef __ASSEMBLER__
	.cfi_sections .debug_frame
#endif

/* A global function in a section of its own, followed by its literals. */
#define UNSPOOL_THUMB_FUNCTION(name) \
	.pushsection .text.name, "ax", %progbits; .syntax unified; .thumb; .balign 2; \
	.thumb_func; UNSPOOL_FUNCTION(name); .fnstart
#define UNSPOOL_THUMB_END(name) .fnend; .ltorg; UNSPOOL_END(name); .popsection

/* Nothing calls this function, or it has left its caller's stack: a trace ends here. */
#define UNSPOOL_CFI_OUTERMOST .cantunwind; .cfi_undefined lr

/* Name each of up to ten registers, in ascending order. A pop that includes pc needs no macro. */
#define UNSPOOL_PUSH(...) \
	push {__VA_ARGS__}; .save {__VA_ARGS__}; \
	UNSPOOL_EACH(UNSPOOL_CFI_GROWN, __VA_ARGS__,,,,,,,,,,); \
	UNSPOOL_EACH(UNSPOOL_CFI_PUSHED, __VA_ARGS__,,,,,,,,,,)
#define UNSPOOL_POP(...) pop {__VA_ARGS__}; UNSPOOL_EACH(UNSPOOL_CFI_POPPED, __VA_ARGS__,,,,,,,,,,)

/* Makes room on the stack, and gives it back. */
#define UNSPOOL_RESERVE(bytes) \
	sub sp, sp, UNSPOOL_IMMEDIATE(bytes); .pad UNSPOOL_IMMEDIATE(bytes); \
	.cfi_adjust_cfa_offset bytes
#define UNSPOOL_DROP(bytes) add sp, sp, UNSPOOL_IMMEDIATE(bytes); .cfi_adjust_cfa_offset -(bytes)

/* The rest serves the macros above. Only a macro without parameters may hold a bare '#'. */
#define UNSPOOL_HASH		 #
#define UNSPOOL_IMMEDIATE(value) UNSPOOL_HASH(value)
#define UNSPOOL_EACH(F, a, b, c, d, e, f, g, h, i, j, ...) \
	F(a, 0); F(b, 1); F(c, 2); F(d, 3); F(e, 4); F(f, 5); F(g, 6); F(h, 7); F(i, 8); F(j, 9)
#define UNSPOOL_CFI_GROWN(reg, n)  .ifnb reg; .cfi_adjust_cfa_offset 4; .endif
#define UNSPOOL_CFI_PUSHED(reg, n) .ifnb reg; .cfi_rel_offset reg, 4 * n; .endif
#define UNSPOOL_CFI_POPPED(reg, n) .ifnb reg; .cfi_adjust_cfa_offset -4; .cfi_restore reg; .endif
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
