/* SPDX-License-Identifier: MIT */
/* QEMU starts this at EL2, and loads .data and clears .bss at every reset. */
#include <unspool/cfi.h>

#include "machine.h"

#define HCR_IMO		(1 << 4)
#define HCR_TGE		(1 << 27)
#define HCR_BASE	(1 << 31 | 3 << 40) /* EL1 is AArch64, and may sign pointers */
#define CPTR_NO_TRAPS	0x33ff
#define CPACR_FP	(3 << 20)
#define MAIR		0xff00 /* 0 is a device, 1 is normal memory */
#define TCR		(1 << 23 | (64 - ADDRESS_BITS))
#define SCTLR		(3 << 30 | 1 << 12 | 1 << 2 | 1) /* both signing keys, caches, MMU */
#define SPSR_LEVEL(n)	((n) << 2)
#define SPSR_OWN_STACK	(1 << 0)
#define SPSR_NO_DEBUG	(1 << 9)

#define TABLE		0x003
#define DEVICE_BLOCK	0x401
#define MEMORY_BLOCK	0x405
#define BLOCK_SIZE	0x200000

.macro set register, value
	ldr	x0, =\value
	msr	\register, x0
.endm

.macro set_up_level n
	set	mair_el\n, MAIR
	set	tcr_el\n, TCR
	set	ttbr0_el\n, level_1
	isb
	set	sctlr_el\n, SCTLR
.endm

	.section .text.start, "ax"
UNSPOOL_FUNCTION(_start)
	UNSPOOL_CFI_OUTERMOST
	set	hcr_el2, (HCR_BASE | (BOARD_LEVEL - 1) * HCR_IMO)
	set	cptr_el2, CPTR_NO_TRAPS
	set	cpacr_el1, CPACR_FP
	msr	oslar_el1, xzr
	set_up_level 1
	set_up_level 2
	set	sp_el0, (main_stack + STACK_SIZE)
#if BOARD_LEVEL == 1
	set	sp_el1, (trap_stack + STACK_SIZE)
	set	vbar_el1, trap_entry
	set	vbar_el2, monitor_entry
	ldr	x0, =monitor_stack + STACK_SIZE
#else
	set	vbar_el2, trap_entry
	ldr	x0, =trap_stack + STACK_SIZE
#endif
	mov	sp, x0
	set	spsr_el2, (SPSR_LEVEL(BOARD_LEVEL) | SPSR_NO_DEBUG)
	mrs	x0, mpidr_el1
	tbnz	x0, #0, second_cpu
	set	elr_el2, 1f
	eret
1:	mov	x29, #0
#ifdef BOARD_HAS_LIBC
	bl	start_libc
#endif
	bl	kernel_main
UNSPOOL_END(_start)
	.globl	_start_end
_start_end:
	.ltorg

	.text
	UNSPOOL_VECTORS trap_entry, BOARD_LEVEL, board_trap
#if BOARD_LEVEL == 1
	UNSPOOL_VECTORS monitor_entry, 2, step_keeping_vectors
#endif

/* The stepped code may have values in any vector register. */
	.arch_extension simd
UNSPOOL_FUNCTION(step_keeping_vectors)
	stp	x29, x30, [sp, #-16]!
	.cfi_def_cfa_offset 16
	.cfi_offset x30, -8
	.irp list, v0.2d-v3.2d, v4.2d-v7.2d, v16.2d-v19.2d, v20.2d-v23.2d, v24.2d-v27.2d, v28.2d-v31.2d
	sub	sp, sp, #64
	.cfi_adjust_cfa_offset 64
	st1	{\list}, [sp]
	.endr
	bl	on_step
	.irp list, v28.2d-v31.2d, v24.2d-v27.2d, v20.2d-v23.2d, v16.2d-v19.2d, v4.2d-v7.2d, v0.2d-v3.2d
	ld1	{\list}, [sp], #64
	.cfi_adjust_cfa_offset -64
	.endr
	ldp	x29, x30, [sp], #16
	.cfi_def_cfa_offset 0
	.cfi_restore x30
	ret
UNSPOOL_END(step_keeping_vectors)

UNSPOOL_FUNCTION(second_cpu)
	UNSPOOL_CFI_OUTERMOST
	ldr	x0, =second_stack + STACK_SIZE
	mov	sp, x0
	msr	sp_el1, x0
	set	spsr_el2, (SPSR_LEVEL(BOARD_LEVEL) | SPSR_NO_DEBUG | SPSR_OWN_STACK)
	set	elr_el2, 1f
	eret
1:	bl	enable_interrupts
	ldr	x0, =second_entry
	ldr	x0, [x0]
	blr	x0
UNSPOOL_END(second_cpu)
	.ltorg

UNSPOOL_FUNCTION(use_one_stack)
	mov	x0, sp
	msr	spsel, #1
	mov	sp, x0
	ret
UNSPOOL_END(use_one_stack)

/* At EL2 the call has to be sent there, as it would go to EL1. */
UNSPOOL_FUNCTION(call_from_user_mode)
#if BOARD_LEVEL == 1
	set	elr_el1, 1f
	msr	spsr_el1, xzr
#else
	set	hcr_el2, (HCR_BASE | HCR_TGE)
	set	elr_el2, 1f
	msr	spsr_el2, xzr
#endif
	eret
1:	svc	#7
UNSPOOL_END(call_from_user_mode)
	.ltorg

/* Both stacks hold the same frame, so one description serves before and after the switch. */
UNSPOOL_FUNCTION(switch_stacks)
	mov	x2, sp
	sub	sp, sp, #SWITCH_SIZE
	.cfi_def_cfa_offset SWITCH_SIZE
	.irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
	str	x\n, [sp, #8 * (\n - 19)]
	.cfi_rel_offset \n, 8 * (\n - 19)
	.endr
	stp	x2, x30, [sp, #88]
	.cfi_rel_offset x30, 96
	mov	x2, sp
	str	x2, [x0]
	mov	sp, x1
	.irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
	ldr	x\n, [sp, #8 * (\n - 19)]
	.endr
	ldr	x30, [sp, #96]
	add	sp, sp, #SWITCH_SIZE
	.cfi_def_cfa_offset 0
	.irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
	.cfi_restore \n
	.endr
	ret
UNSPOOL_END(switch_stacks)

/* A new task's first switch returns here. The byte before a return address must be ours too. */
	.globl	task_start
UNSPOOL_FUNCTION(task_root)
	UNSPOOL_CFI_OUTERMOST
	nop
task_start:
	blr	x20
UNSPOOL_END(task_root)

.macro block table, address, kind, offset=0
	.org	\table + 8 * (((\address + \offset) & 0x3fffffff) / BLOCK_SIZE)
	.quad	\address + \kind
.endm

/* The block below the guarded stack is left out: see link.ld. */
	.section .data.page_tables, "aw"
	.balign	0x1000
level_1:
	.quad	devices + TABLE, memory + TABLE
	.org	0x1000
devices:
	block	0x1000, 0x08000000, DEVICE_BLOCK
	block	0x1000, 0x09000000, DEVICE_BLOCK
	.org	0x2000
memory:
	block	0x2000, 0x40200000, MEMORY_BLOCK
	block	0x2000, 0x40600000, MEMORY_BLOCK
	block	0x2000, 0x40200000, MEMORY_BLOCK, FAR_OFFSET
	.org	0x3000

	.section .stacks, "aw", %nobits
	.balign	16
	.globl	main_stack, trap_stack, second_stack, guarded_stack
guarded_stack:
	.space	GUARDED_STACK_SIZE
main_stack:
	.space	STACK_SIZE
trap_stack:
	.space	STACK_SIZE
second_stack:
	.space	STACK_SIZE
monitor_stack:
	.space	STACK_SIZE

	.section .note.GNU-stack, "", %progbits
