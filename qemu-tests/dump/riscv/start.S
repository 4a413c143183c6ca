/* SPDX-License-Identifier: MIT */
#if __riscv_xlen == 32
#define SATP_MODE (1 << 31)
#else
#define SATP_MODE ((ADDRESS_BITS - 39) / 9 + 8) << 60
#endif
#define PMP_ALL		0x1f
#define MPP_SUPERVISOR	0x800

	.section .text.boot, "ax"
	.globl	boot
boot:	lla	sp, boot_stack
	call	make_tables
	srli	a0, a0, 12
	li	t0, SATP_MODE
	or	a0, a0, t0
	csrw	satp, a0
	li	t0, -1
	csrw	pmpaddr0, t0
	csrwi	pmpcfg0, PMP_ALL
	li	t0, MPP_SUPERVISOR
	csrw	mstatus, t0
	lla	t0, start
	li	t1, LINKED + SLIDE - LOADED
	add	t0, t0, t1
	csrw	mepc, t0
	mret

	.globl	start
start:	.cfi_startproc
	.cfi_undefined ra
	li	sp, STACK
	call	kernel_main
	unimp
	.cfi_endproc
