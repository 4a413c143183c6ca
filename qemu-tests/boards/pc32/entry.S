/* SPDX-License-Identifier: MIT */
/* Trap entry and the task switch, as a kernel that uses <unspool/cfi.h> would write them. */
#include <unspool/cfi.h>

#include "pc.h"

#define FRAME_VECTOR 32

	.text

.macro stub name, vector, common
	.balign	STUB_SIZE
UNSPOOL_FUNCTION(\name)
	UNSPOOL_TRAP_ENTER(\vector)
	jmp	\common
UNSPOOL_END(\name)
.endm

	stub	vector_0, 0, trap_entry
	stub	vector_1, VECTOR_DEBUG, debug_entry
	.irp n, 2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	stub	vector_\n, \n, trap_entry
	.endr
	stub	vector_timer, VECTOR_TIMER, irq_entry
	stub	vector_software, VECTOR_SOFTWARE, irq_entry
	stub	vector_spare, VECTOR_SPARE, trap_entry

/* Calls the handler for the frame at esp, on the stack at ecx. */
.macro dispatch
	mov	%esp, %eax
	UNSPOOL_SWITCH_STACK(%ebp, %ecx)
	mov	FRAME_VECTOR(%eax), %ecx
	mov	pc_handlers(, %ecx, 4), %ecx
	UNSPOOL_CALL_HANDLER(*%ecx)
.endm

.macro resume
	UNSPOOL_SWITCH_BACK(%ebp)
	UNSPOOL_RESTORE_TRAP_FRAME
	iretl
.endm

UNSPOOL_FUNCTION(trap_entry)
	UNSPOOL_CFI_TRAP_ENTERED
	UNSPOOL_SAVE_TRAP_FRAME
	mov	%esp, %ecx
	dispatch
	resume
UNSPOOL_END(trap_entry)

/* Leaves room for pc_deliver() to move the frame down. */
UNSPOOL_FUNCTION(debug_entry)
	UNSPOOL_CFI_TRAP_ENTERED
	UNSPOOL_SAVE_TRAP_FRAME
	mov	%esp, pc_resumed_frame
	lea	-16(%esp), %ecx
	dispatch
	mov	pc_resumed_frame, %ebp
	resume
UNSPOOL_END(debug_entry)

/* Moves to the first CPU's IRQ stack, unless it is there already. */
UNSPOOL_FUNCTION(irq_entry)
	UNSPOOL_CFI_TRAP_ENTERED
	UNSPOOL_SAVE_TRAP_FRAME
	mov	pc_irq_stack_top, %ecx
	mov	%ecx, %eax
	sub	%esp, %eax
	cmp	$STACK_SIZE, %eax
	cmovbe	%esp, %ecx
	dispatch
	resume
UNSPOOL_END(irq_entry)

UNSPOOL_FUNCTION(pc_switch)
	mov	4(%esp), %eax
	mov	8(%esp), %ecx
	UNSPOOL_SAVE_SWITCH_FRAME
	mov	%esp, (%eax)
	mov	%ecx, %esp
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
	call	*%ebx
	ud2
UNSPOOL_END(task_start)

/* The timer may be due at once, but sti holds it off until ret has reached the caller. */
UNSPOOL_FUNCTION(board_timer)
	UNSPOOL_PUSH_VALUE(4(%esp))
	call	pc_arm_timer
	UNSPOOL_DROP(4)
	sti
	ret
UNSPOOL_END(board_timer)

UNSPOOL_FUNCTION(pc_set_trap_flag)
	mov	4(%esp), %eax
	pushfl
	.cfi_adjust_cfa_offset 4
	andl	$~FLAG_TRAP, (%esp)
	orl	%eax, (%esp)
	popfl
	.cfi_adjust_cfa_offset -4
	ret
UNSPOOL_END(pc_set_trap_flag)
