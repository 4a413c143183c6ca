/* SPDX-License-Identifier: MIT */
/* As in FreeRTOS, there is no CFI, and the first task starts with ra pointing at itself. */
#include <unspool/cfi.h>

#include "context.h"

#define AT(slot)       UNSPOOL_TRAP_X(slot)(sp)
#define ISR_STACK_SIZE UNSPOOL_TRAP_X(configISR_STACK_SIZE_WORDS)
#define STATUS_MIE     0x8

.macro each_register instruction
	.irp n, 5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\instruction x\n, AT(SLOT_X(\n))
	.endr
.endm

.macro load_task ra_slot
	UNSPOOL_LOAD_WORD sp, pxCurrentTCB
	UNSPOOL_LOAD_WORD sp, (sp)
	UNSPOOL_LOAD_WORD t0, AT(0)
	csrw	mepc, t0
	UNSPOOL_LOAD_WORD t0, AT(SLOT_STATUS)
	csrw	mstatus, t0
	UNSPOOL_LOAD_WORD ra, AT(\ra_slot)
	each_register UNSPOOL_LOAD_WORD
	addi	sp, sp, UNSPOOL_TRAP_X(SLOTS)
.endm

	.text
	.balign	4
	.globl	freertos_risc_v_trap_handler, enter_first_task
	.type	freertos_risc_v_trap_handler, @function
freertos_risc_v_trap_handler:
	addi	sp, sp, -UNSPOOL_TRAP_X(SLOTS)
	UNSPOOL_STORE_WORD ra, AT(SLOT_RA)
	each_register UNSPOOL_STORE_WORD
	csrr	t0, mepc
	UNSPOOL_STORE_WORD t0, AT(0)
	csrr	t0, mstatus
	UNSPOOL_STORE_WORD t0, AT(SLOT_STATUS)
	UNSPOOL_LOAD_WORD t0, pxCurrentTCB
	UNSPOOL_STORE_WORD sp, (t0)
	la	sp, isr_stack + ISR_STACK_SIZE
	call	sort_trap
	jalr	a0
	load_task SLOT_RA
	mret
	.size	freertos_risc_v_trap_handler, . - freertos_risc_v_trap_handler

enter_first_task:
	load_task 0
	csrsi	mstatus, STATUS_MIE
	ret

	.section .rodata
	.balign	8
	.globl	xISRStackTop
xISRStackTop:
	.dc.a	isr_stack + ISR_STACK_SIZE

	.bss
	.balign	16
isr_stack:
	.space	ISR_STACK_SIZE
