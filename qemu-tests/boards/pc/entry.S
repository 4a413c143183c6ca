/* SPDX-License-Identifier: MIT */
/* Trap entry and the task switch, as a kernel that uses <unspool/cfi.h> would write them. */
#include <unspool/cfi.h>

#include "pc.h"

#define FRAME_VECTOR 120

	.text

.macro stub name, vector, common
	.balign	STUB_SIZE
UNSPOOL_FUNCTION(\name)
	UNSPOOL_TRAP_ENTER(\vector)
	jmp	\common
UNSPOOL_END(\name)
.endm

	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	stub	vector_\n, \n, trap_entry
	.endr
	stub	vector_timer, VECTOR_TIMER, irq_entry
	stub	vector_software, VECTOR_SOFTWARE, irq_entry
	stub	vector_spare, VECTOR_SPARE, trap_entry

/* Calls the handler for the frame at rdi. */
.macro dispatch
	mov	FRAME_VECTOR(%rdi), %rax
	lea	pc_handlers(%rip), %rcx
	call	*(%rcx, %rax, 8)
.endm

UNSPOOL_FUNCTION(trap_entry)
	UNSPOOL_CFI_TRAP_ENTERED
	UNSPOOL_SAVE_TRAP_FRAME
	mov	%rsp, %rdi
	dispatch
	UNSPOOL_RESTORE_TRAP_FRAME
	iretq
UNSPOOL_END(trap_entry)

/* Moves to the first CPU's IRQ stack, unless it is there already. */
UNSPOOL_FUNCTION(irq_entry)
	UNSPOOL_CFI_TRAP_ENTERED
	UNSPOOL_SAVE_TRAP_FRAME
	mov	%rsp, %rdi
	mov	pc_irq_stack_top(%rip), %rax
	mov	%rax, %rcx
	sub	%rsp, %rcx
	cmp	$STACK_SIZE, %rcx
	cmovbe	%rsp, %rax
	UNSPOOL_SWITCH_STACK(%rbp, %rax)
	dispatch
	UNSPOOL_SWITCH_BACK(%rbp)
	UNSPOOL_RESTORE_TRAP_FRAME
	iretq
UNSPOOL_END(irq_entry)

UNSPOOL_FUNCTION(pc_switch)
	UNSPOOL_SAVE_SWITCH_FRAME
	mov	%rsp, (%rdi)
	mov	%rsi, %rsp
	UNSPOOL_RESTORE_SWITCH_FRAME
	ret
UNSPOOL_END(pc_switch)

	.globl	pc_switch_end
pc_switch_end:

/* A new task returns here from pc_switch. A return address is looked up one byte back. */
UNSPOOL_FUNCTION(task_start)
	UNSPOOL_CFI_OUTERMOST
	nop
	.globl	pc_task_start
pc_task_start:
	call	*%rbx
	ud2
UNSPOOL_END(task_start)

/* The timer may be due at once, but sti holds it off until ret has reached the caller. */
UNSPOOL_FUNCTION(board_timer)
	UNSPOOL_PUSH_VALUE($0)
	call	pc_arm_timer
	UNSPOOL_DROP(8)
	sti
	ret
UNSPOOL_END(board_timer)

UNSPOOL_FUNCTION(pc_set_trap_flag)
	pushfq
	.cfi_adjust_cfa_offset 8
	andq	$~FLAG_TRAP, (%rsp)
	orq	%rdi, (%rsp)
	popfq
	.cfi_adjust_cfa_offset -8
	ret
UNSPOOL_END(pc_set_trap_flag)
