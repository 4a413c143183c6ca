/* SPDX-License-Identifier: MIT */
/* Reset, the vectors and the task switch, as a kernel that uses <unspool/cfi.h> would write them. */
#include <unspool/cfi.h>

#include "machine.h"

	.section .vectors, "ax"
	.arm
	.balign	32
vectors:
	.irp	target, reset, undefined, call, prefetch_abort, data_abort, reset, irq, fiq
	b	\target
	.endr

	.globl	stubs, stubs_end
stubs:
	UNSPOOL_TRAP_STUB(undefined, UNSPOOL_VECTOR_UNDEFINED, UNSPOOL_MODE_ABT, unspool_panic_trap)
	UNSPOOL_TRAP_STUB(prefetch_abort, UNSPOOL_VECTOR_PREFETCH_ABORT, UNSPOOL_MODE_ABT, unspool_panic_trap)
	UNSPOOL_TRAP_STUB(data_abort, UNSPOOL_VECTOR_DATA_ABORT, UNSPOOL_MODE_ABT, unspool_panic_trap)
	UNSPOOL_TRAP_STUB(call, UNSPOOL_VECTOR_SVC, UNSPOOL_MODE_SVC, board_trap)
	UNSPOOL_TRAP_STUB(irq, UNSPOOL_VECTOR_IRQ, UNSPOOL_MODE_SVC, board_trap)
	UNSPOOL_TRAP_STUB(fiq, UNSPOOL_VECTOR_FIQ, UNSPOOL_MODE_FIQ, board_trap)
stubs_end:

UNSPOOL_ARM_FUNCTION(reset)
	UNSPOOL_CFI_OUTERMOST
	ldr	r0, =vectors
	mcr	p15, 0, r0, c12, c0, 0
	ldr	r0, =mode_stacks
	.irp	mode, UNSPOOL_MODE_ABT, UNSPOOL_MODE_FIQ, UNSPOOL_MODE_SVC, UNSPOOL_MODE_SYS
	cps	#\mode
	add	r0, r0, #STACK_SIZE
	mov	sp, r0
	.endr
	bl	set_up_machine
	cpsie	if
	bl	kernel_main
UNSPOOL_ARM_END(reset)

UNSPOOL_ARM_FUNCTION(switch_stacks)
	UNSPOOL_PUSH(r4, r5, r6, r7, r8, r9, r10, r11, lr)
	str	sp, [r0]
	mov	sp, r1
	pop	{r4-r11, pc}
UNSPOOL_ARM_END(switch_stacks)

/* A new task returns here from switch_stacks. A return address is looked up one byte back. */
UNSPOOL_ARM_FUNCTION(task_root)
	UNSPOOL_CFI_OUTERMOST
	nop
	.globl	task_start
task_start:
	blx	r4
	udf	#0
UNSPOOL_ARM_END(task_root)
