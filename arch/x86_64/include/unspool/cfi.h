/* SPDX-License-Identifier: MIT */
/*
 * Entry code for x86_64 that unwinds at every instruction, in this library and in GDB. The macros
 * go between .cfi_startproc and .cfi_endproc, in AT&T syntax. In C, wrap them in UNSPOOL_ASM().
 */
#ifndef UNSPOOL_CFI_H
#define UNSPOOL_CFI_H

#include <unspool/arch.h>
#include <unspool/asm.h>

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are assembly */

/* Nothing called this code: a trace that gets here is complete. */
#define UNSPOOL_CFI_OUTERMOST .cfi_undefined UNSPOOL_REG_RIP

/* The hardware frame starts at the CFA plus @at. Its cs tells a walk where user mode begins. */
#define UNSPOOL_CFI_HARDWARE_FRAME(at) \
	.cfi_signal_frame; \
	.cfi_offset UNSPOOL_REG_RIP, (at); \
	.cfi_offset UNSPOOL_REG_CS, (at) + 8; \
	.cfi_offset UNSPOOL_REG_RSP, (at) + 24

/* A trap has just come in, and @pushed bytes lie on top of the hardware frame. */
#define UNSPOOL_CFI_TRAP(pushed) \
	.cfi_def_cfa UNSPOOL_REG_RSP, (pushed) + 40; \
	UNSPOOL_CFI_HARDWARE_FRAME(-40); \
	.cfi_same_value UNSPOOL_REG_RAX; .cfi_same_value UNSPOOL_REG_RDX; \
	.cfi_same_value UNSPOOL_REG_RCX; .cfi_same_value UNSPOOL_REG_RSI; \
	.cfi_same_value UNSPOOL_REG_RDI; .cfi_same_value UNSPOOL_REG_R8; \
	.cfi_same_value UNSPOOL_REG_R9;  .cfi_same_value UNSPOOL_REG_R10; \
	.cfi_same_value UNSPOOL_REG_R11

/* These four are for code whose CFA counts from rsp. */
#define UNSPOOL_PUSH_VALUE(operand) pushq operand; .cfi_adjust_cfa_offset 8
#define UNSPOOL_DROP(bytes)	    leaq (bytes)(%rsp), %rsp; .cfi_adjust_cfa_offset -(bytes)
#define UNSPOOL_PUSH(reg)	    UNSPOOL_PUSH_VALUE(reg); .cfi_rel_offset reg, 0
#define UNSPOOL_POP(reg)	    popq reg; .cfi_adjust_cfa_offset -8; .cfi_same_value reg

/* Moves to the stack at @top. @keep is a callee-saved register that has been pushed. */
#define UNSPOOL_SWITCH_STACK(keep, top) \
	movq %rsp, keep; .cfi_def_cfa_register keep; movq top, %rsp
#define UNSPOOL_SWITCH_BACK(keep) movq keep, %rsp; .cfi_def_cfa_register UNSPOOL_REG_RSP

/* The vectors that come with an error code: 8, 10-14, 17, 21, 29 and 30. */
#define UNSPOOL_HAS_ERROR_CODE(vector) (((vector) < 32) & (0x60227d00 >> ((vector) & 31)) & 1)

/* The first line of the stub for @vector. Pushes a zero if there is no error code, then @vector. */
#define UNSPOOL_TRAP_ENTER(vector) \
	UNSPOOL_CFI_TRAP(8 * UNSPOOL_HAS_ERROR_CODE(vector)); \
	.if UNSPOOL_HAS_ERROR_CODE(vector) == 0; UNSPOOL_PUSH_VALUE($0); .endif; \
	UNSPOOL_PUSH_VALUE($(vector))

/* The first line of code that such stubs jump to. */
#define UNSPOOL_CFI_TRAP_ENTERED UNSPOOL_CFI_TRAP(16)

/* After either: completes a struct unspool_trap_frame at rsp, which is then aligned for a call. */
#define UNSPOOL_SAVE_TRAP_FRAME \
	UNSPOOL_PUSH(%rax); UNSPOOL_PUSH(%rdx); UNSPOOL_PUSH(%rcx); UNSPOOL_PUSH(%rbx); \
	UNSPOOL_PUSH(%rsi); UNSPOOL_PUSH(%rdi); UNSPOOL_PUSH(%rbp); UNSPOOL_PUSH(%r8); \
	UNSPOOL_PUSH(%r9);  UNSPOOL_PUSH(%r10); UNSPOOL_PUSH(%r11); UNSPOOL_PUSH(%r12); \
	UNSPOOL_PUSH(%r13); UNSPOOL_PUSH(%r14); UNSPOOL_PUSH(%r15); cld

/* Undoes both, and leaves only iretq to do. */
#define UNSPOOL_RESTORE_TRAP_FRAME \
	UNSPOOL_POP(%r15); UNSPOOL_POP(%r14); UNSPOOL_POP(%r13); UNSPOOL_POP(%r12); \
	UNSPOOL_POP(%r11); UNSPOOL_POP(%r10); UNSPOOL_POP(%r9);  UNSPOOL_POP(%r8); \
	UNSPOOL_POP(%rbp); UNSPOOL_POP(%rdi); UNSPOOL_POP(%rsi); UNSPOOL_POP(%rbx); \
	UNSPOOL_POP(%rcx); UNSPOOL_POP(%rdx); UNSPOOL_POP(%rax); UNSPOOL_DROP(16)

/* A whole stub, which calls void @handler(struct unspool_trap_frame *) on the same stack. */
#define UNSPOOL_TRAP_STUB(name, vector, handler) \
	UNSPOOL_FUNCTION(name); \
	UNSPOOL_TRAP_ENTER(vector); \
	UNSPOOL_SAVE_TRAP_FRAME; \
	movq %rsp, %rdi; \
	call handler; \
	UNSPOOL_RESTORE_TRAP_FRAME; \
	iretq; \
	UNSPOOL_END(name)

/* Around the exchange of rsp in a task switch: a struct unspool_switch_frame. */
#define UNSPOOL_SAVE_SWITCH_FRAME \
	UNSPOOL_PUSH(%rbp); UNSPOOL_PUSH(%rbx); UNSPOOL_PUSH(%r12); \
	UNSPOOL_PUSH(%r13); UNSPOOL_PUSH(%r14); UNSPOOL_PUSH(%r15)
#define UNSPOOL_RESTORE_SWITCH_FRAME \
	UNSPOOL_POP(%r15); UNSPOOL_POP(%r14); UNSPOOL_POP(%r13); \
	UNSPOOL_POP(%r12); UNSPOOL_POP(%rbx); UNSPOOL_POP(%rbp)

/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
