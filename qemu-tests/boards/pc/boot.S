/* SPDX-License-Identifier: MIT */
/* From the PVH entry in 32-bit mode, or from a second CPU's in real mode, to C. */
#include <unspool/cfi.h>

#include "pc.h"

#define XEN_ELFNOTE_PHYS32_ENTRY 18

#define CR0_PAGING     0x80010001 /* PG, WP and PE */
#define CR4_PAE	       0x20
#define MSR_EFER       0xc0000080
#define EFER_LONG_MODE 0x900 /* LME and NXE */

/* Free low memory. The early page tables map the first 8 MiB to themselves. */
#define EARLY_PML4  0x1000
#define EARLY_PDPT  0x2000
#define EARLY_PD    0x3000
#define EARLY_STACK 0x7000
#define TABLE	    (PAGE_PRESENT | PAGE_WRITABLE)

/* A position-independent image cannot hold a 32-bit address, but it can hold a difference. */
#define PHYSICAL(label) (label - boot32 + LOAD_ADDRESS)

.macro enter_long_mode gdt_pointer, target
	mov	$EARLY_PML4, %eax
	mov	%eax, %cr3
	mov	$CR4_PAE, %eax
	mov	%eax, %cr4
	mov	$MSR_EFER, %ecx
	rdmsr
	or	$EFER_LONG_MODE, %eax
	wrmsr
	lgdtl	\gdt_pointer
	mov	$CR0_PAGING, %eax
	mov	%eax, %cr0
	ljmpl	$SELECTOR_CODE, $PHYSICAL(\target)
.endm

	.section .note.pvh, "a", @note
	.balign	4
	.long	4, 8, XEN_ELFNOTE_PHYS32_ENTRY
	.asciz	"Xen"
	.quad	LOAD_ADDRESS

	.section .text.boot, "ax"
	.code32
	.globl	boot32
boot32:
	mov	$EARLY_PML4, %edi
	mov	$3 * PAGE_SIZE / 4, %ecx
	xor	%eax, %eax
	rep stosl
	movl	$EARLY_PDPT + TABLE, EARLY_PML4
	movl	$EARLY_PD + TABLE, EARLY_PDPT
	.irp	n, 0, 1, 2, 3
	movl	$(\n << 21) + TABLE + PAGE_LARGE, EARLY_PD + 8 * \n
	.endr
	enter_long_mode PHYSICAL(early_gdt_pointer), first_cpu

	/* Copied to a low page, where the second CPU wakes. */
	.code16
	.globl	trampoline, trampoline_end
	.hidden	trampoline, trampoline_end
trampoline:
	enter_long_mode %cs:(early_gdt_pointer-trampoline), second_cpu
early_gdt_pointer:
	.short	15
	.long	PHYSICAL(early_gdt)
trampoline_end:

	.balign	8
early_gdt:
	.quad	0, 0x00209b0000000000

	.code64
first_cpu:
	mov	$EARLY_STACK, %esp
	call	pc_map_memory
	mov	%rax, %rdi
	xor	%ebx, %ebx
	lea	relocate(%rip), %rcx
	add	%rax, %rcx
	jmp	*%rcx

second_cpu:
	mov	$EARLY_STACK, %esp
	lea	pc_pml4(%rip), %rax
	mov	%rax, %cr3
	mov	$1, %ebx
	jmp	*start_address(%rip)

relocate:
	call	pc_relocate

/* Runs at the image's final address, with the CPU's number in ebx. */
UNSPOOL_FUNCTION(start)
	UNSPOOL_CFI_OUTERMOST
	mov	%ebx, %edi
	call	pc_init_cpu
	lea	pc_boot_stack_tops(%rip), %rax
	mov	(%rax, %rbx, 8), %rsp
	xor	%ebp, %ebp
	lea	pc_cpu_entries(%rip), %rax
	call	*(%rax, %rbx, 8)
	ud2
UNSPOOL_END(start)
	.globl	start_end
start_end:

	.data
	.balign	8
start_address:
	.quad	start
