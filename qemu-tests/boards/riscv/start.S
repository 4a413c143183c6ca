/* SPDX-License-Identifier: MIT */
/* QEMU loads .data and clears .bss at every reset. */
#include <unspool/cfi.h>

#include "machine.h"

#define PMP_NAPOT	0x18
#define PMP_RWX		0x07
#define PMP_LOCKED	0x80 /* binds machine mode too */
#define STATUS_SIE	0x02
#define STATUS_MIE	0x08
#define MACHINE_SOFTWARE 0x08
#define STATUS_MPIE	0x80
#define STATUS_MPP_SHIFT 11
#define IRQ_SUPERVISOR	0x222
#define IRQ_ALL		0xaaa
#define CSR_MENVCFG	0x30a
#define CSR_MENVCFGH	0x31a
#define CSR_STIMECMP	0x14d
#define CSR_STIMECMPH	0x15d
#define MTIMECMP_HIGH	0x2004004

#define SWITCH_SLOT(n)	(UNSPOOL_ADDR_SIZE * (n))

	.section .text.start, "ax"
UNSPOOL_FUNCTION(_start)
	UNSPOOL_CFI_OUTERMOST
	csrr	t0, mhartid
	beqz	t0, 1f
	j	second_hart
1:	la	sp, main_stack + STACK_SIZE

	la	t0, guarded_stack - (GUARD_SIZE / 2 + 1)
	srli	t0, t0, 2
	csrw	pmpaddr0, t0
	li	t0, -1
	csrw	pmpaddr1, t0
	li	t0, NEVER_HIGH
	li	t1, MTIMECMP_HIGH
	sw	t0, (t1)
	li	t0, (PMP_NAPOT | PMP_RWX) << 8 | PMP_NAPOT | PMP_LOCKED
	csrw	pmpcfg0, t0

	la	t0, trap_entry
	la	t1, trap_stack + STACK_SIZE
#if BOARD_SUPERVISOR
	csrw	stvec, t0
	csrw	sscratch, t1
	li	t0, -1
	csrw	medeleg, t0
	csrw	mcounteren, t0
	slli	t1, t0, UNSPOOL_RISCV_XLEN - 1 /* STCE: the supervisor has its own timer */
#if UNSPOOL_RISCV_XLEN == 64
	csrw	CSR_MENVCFG, t1
	li	t0, NEVER_HIGH << 32
	csrw	CSR_STIMECMP, t0
#else
	csrw	CSR_MENVCFGH, t1
	li	t0, NEVER_HIGH
	csrw	CSR_STIMECMPH, t0
#endif
	li	t0, IRQ_SUPERVISOR
	csrw	mideleg, t0
	la	t0, monitor_entry
	la	t1, monitor_stack + STACK_SIZE
#endif
	csrw	mtvec, t0
	csrw	mscratch, t1

	csrw	mip, zero
	li	t0, IRQ_ALL
	csrw	mie, t0
	li	t0, MODE_NUMBER << STATUS_MPP_SHIFT | STATUS_MPIE | STATUS_SIE
	csrw	mstatus, t0
	la	t0, 1f
	csrw	mepc, t0
	mret
1:	li	s0, 0
	call	kernel_main
UNSPOOL_END(_start)
	.globl	_start_end
_start_end:

	.text
	UNSPOOL_TRAP_ENTRY trap_entry, MODE, board_trap, scratch
#if BOARD_SUPERVISOR
	UNSPOOL_TRAP_ENTRY monitor_entry, m, on_step, scratch
#endif

UNSPOOL_FUNCTION(second_hart)
	UNSPOOL_CFI_OUTERMOST
	la	sp, second_stack + STACK_SIZE
	la	t0, trap_entry
	csrw	mtvec, t0
	csrw	mscratch, zero
	csrwi	mie, MACHINE_SOFTWARE
1:	wfi
	csrr	t0, mip
	andi	t0, t0, MACHINE_SOFTWARE
	beqz	t0, 1b
	li	t0, CLINT
	sw	zero, 4(t0)
	csrsi	mstatus, STATUS_MIE
	UNSPOOL_LOAD_WORD a0, second_entry
	jalr	a0
UNSPOOL_END(second_hart)

#define PASTE(mode, csr) mode##csr
#define OF_MODE(mode, csr) PASTE(mode, csr)

UNSPOOL_FUNCTION(use_one_stack)
	csrw	OF_MODE(MODE, scratch), zero
	ret
UNSPOOL_END(use_one_stack)

UNSPOOL_FUNCTION(call_from_user_mode)
	la	t0, 1f
	csrw	OF_MODE(MODE, epc), t0
	csrw	OF_MODE(MODE, status), zero
	OF_MODE(MODE, ret)
1:	ecall
UNSPOOL_END(call_from_user_mode)

/* Both stacks hold the same frame, so one description serves before and after the switch. */
UNSPOOL_FUNCTION(switch_stacks)
	mv	t0, sp
	addi	sp, sp, -SWITCH_SIZE
	.cfi_def_cfa_offset SWITCH_SIZE
	UNSPOOL_STORE_WORD ra, SWITCH_SLOT(0)(sp)
	.cfi_rel_offset ra, SWITCH_SLOT(0)
	UNSPOOL_STORE_WORD t0, SWITCH_SLOT(1)(sp)
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
	UNSPOOL_STORE_WORD s\n, SWITCH_SLOT(2 + \n)(sp)
	.cfi_rel_offset s\n, SWITCH_SLOT(2 + \n)
	.endr
	UNSPOOL_STORE_WORD sp, (a0)
	mv	sp, a1
	UNSPOOL_LOAD_WORD ra, SWITCH_SLOT(0)(sp)
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
	UNSPOOL_LOAD_WORD s\n, SWITCH_SLOT(2 + \n)(sp)
	.endr
	addi	sp, sp, SWITCH_SIZE
	.cfi_def_cfa_offset 0
	.irp reg, ra, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
	.cfi_restore \reg
	.endr
	ret
UNSPOOL_END(switch_stacks)

/* A new task's first switch returns here. The byte before a return address must be ours too. */
	.globl	task_start
UNSPOOL_FUNCTION(task_root)
	UNSPOOL_CFI_OUTERMOST
	nop
task_start:
	jalr	s1
UNSPOOL_END(task_root)

	.section .stacks, "aw", @nobits
	.balign	GUARD_SIZE
	.globl	main_stack, trap_stack, second_stack, guarded_stack
main_stack:
	.space	STACK_SIZE
trap_stack:
	.space	STACK_SIZE
second_stack:
	.space	STACK_SIZE
monitor_stack:
	.space	STACK_SIZE + GUARD_SIZE
guarded_stack:
	.space	GUARDED_STACK_SIZE
