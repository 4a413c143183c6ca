/* SPDX-License-Identifier: MIT */
/*
 * Entry code for i386 that unwinds at every instruction, in this library and in GDB. The macros
 * go between .cfi_startproc and .cfi_endproc, in AT&T syntax. In C, wrap them in UNSPOOL_ASM().
 */
#ifndef UNSPOOL_CFI_H
#define UNSPOOL_CFI_H

#include <unspool/arch.h>
#include <unspool/asm.h>

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are assembly */

/* Nothing called this code: a trace that gets here is complete. */
#define UNSPOOL_CFI_OUTERMOST .cfi_undefined UNSPOOL_REG_EIP

/* The CFA is just above eflags. The saved cs tells a walk whether esp was pushed there. */
#define UNSPOOL_CFI_HARDWARE_FRAME \
	.cfi_signal_frame; .cfi_offset UNSPOOL_REG_EIP, -12; .cfi_offset UNSPOOL_REG_CS, -8

/* A trap has just come in, and @pushed bytes lie on top of the hardware frame. */
#define UNSPOOL_CFI_TRAP(pushed) \
	.cfi_def_cfa UNSPOOL_REG_ESP, (pushed) + 12; \
	UNSPOOL_CFI_HARDWARE_FRAME; \
	.cfi_same_value UNSPOOL_REG_EAX; .cfi_same_value UNSPOOL_REG_ECX; \
	.cfi_same_value UNSPOOL_REG_EDX

/* These six are for code whose CFA counts from esp. */
#define UNSPOOL_PUSH_VALUE(operand) pushl operand; .cfi_adjust_cfa_offset 4
#define UNSPOOL_DROP(bytes)	    leal (bytes)(%esp), %esp; .cfi_adjust_cfa_offset -(bytes)
#define UNSPOOL_PUSH(reg)	    UNSPOOL_PUSH_VALUE(reg); .cfi_rel_offset reg, 0
#define UNSPOOL_POP(reg)	    popl reg; .cfi_adjust_cfa_offset -4; .cfi_same_value reg
#define UNSPOOL_PUSH_ALL \
	pushal; .cfi_adjust_cfa_offset 32; \
	.cfi_rel_offset %eax, 28; .cfi_rel_offset %ecx, 24; .cfi_rel_offset %edx, 20; \
	.cfi_rel_offset %ebx, 16; .cfi_rel_offset %ebp, 8; .cfi_rel_offset %esi, 4; \
	.cfi_rel_offset %edi, 0
#define UNSPOOL_POP_ALL \
	popal; .cfi_adjust_cfa_offset -32; \
	.cfi_same_value %eax; .cfi_same_value %ecx; .cfi_same_value %edx; .cfi_same_value %ebx; \
	.cfi_same_value %ebp; .cfi_same_value %esi; .cfi_same_value %edi

/* Moves to the stack at @top. @keep is a callee-saved register that has been pushed. */
#define UNSPOOL_SWITCH_STACK(keep, top) \
	movl %esp, keep; .cfi_def_cfa_register keep; movl top, %esp
#define UNSPOOL_SWITCH_BACK(keep) movl keep, %esp; .cfi_def_cfa_register UNSPOOL_REG_ESP

/*
 * Between those two: calls @handler on an aligned stack, with eax as its argument. It is passed both
 * there and on the stack, which suits any -mregparm.
 */
#define UNSPOOL_CALL_HANDLER(handler) andl $-16, %esp; subl $12, %esp; pushl %eax; call handler

/* The vectors that come with an error code: 8, 10-14, 17, 21, 29 and 30. */
#define UNSPOOL_HAS_ERROR_CODE(vector) (((vector) < 32) & (0x60227d00 >> ((vector) & 31)) & 1)

/* The first line of the stub for @vector. Pushes a zero if there is no error code, then @vector. */
#define UNSPOOL_TRAP_ENTER(vector) \
	UNSPOOL_CFI_TRAP(4 * UNSPOOL_HAS_ERROR_CODE(vector)); \
	.if UNSPOOL_HAS_ERROR_CODE(vector) == 0; UNSPOOL_PUSH_VALUE($0); .endif; \
	UNSPOOL_PUSH_VALUE($(vector))

/* The first line of code that such stubs jump to. */
#define UNSPOOL_CFI_TRAP_ENTERED UNSPOOL_CFI_TRAP(8)

/* After either: completes a struct unspool_trap_frame at esp. */
#define UNSPOOL_SAVE_TRAP_FRAME UNSPOOL_PUSH_ALL; cld

/* Undoes both, and leaves only iret to do. */
#define UNSPOOL_RESTORE_TRAP_FRAME UNSPOOL_POP_ALL; UNSPOOL_DROP(8)

/* A whole stub, which calls void @handler(struct unspool_trap_frame *) on the same stack. */
#define UNSPOOL_TRAP_STUB(name, vector, handler) \
	UNSPOOL_FUNCTION(name); \
	UNSPOOL_TRAP_ENTER(vector); \
	UNSPOOL_SAVE_TRAP_FRAME; \
	movl %esp, %eax; \
	UNSPOOL_SWITCH_STACK(%ebp, %eax); \
	UNSPOOL_CALL_HANDLER(handler); \
	UNSPOOL_SWITCH_BACK(%ebp); \
	UNSPOOL_RESTORE_TRAP_FRAME; \
	iretl; \
	UNSPOOL_END(name)

/* Around the exchange of esp in a task switch: a struct unspool_switch_frame. */
#define UNSPOOL_SAVE_SWITCH_FRAME \
	UNSPOOL_PUSH(%ebp); UNSPOOL_PUSH(%ebx); UNSPOOL_PUSH(%esi); UNSPOOL_PUSH(%edi)
#define UNSPOOL_RESTORE_SWITCH_FRAME \
	UNSPOOL_POP(%edi); UNSPOOL_POP(%esi); UNSPOOL_POP(%ebx); UNSPOOL_POP(%ebp)

/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
