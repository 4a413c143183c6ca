/* SPDX-License-Identifier: MIT */
/* From the PVH entry, or from a second CPU's in real mode, to C. */
#include <unspool/cfi.h>

#include "pc.h"

#define XEN_ELFNOTE_PHYS32_ENTRY 18

#define CR0_PROTECTED 1

	.section .note.pvh, "a", @note
	.balign	4
	.long	4, 8, XEN_ELFNOTE_PHYS32_ENTRY
	.asciz	"Xen"
	.long	boot32, 0

	.section .text.boot, "ax"
	.globl	boot32
boot32:
	xor	%ebx, %ebx
	lgdtl	gdt_pointer
	ljmpl	$SELECTOR_CODE, $start

	/* Copied to a low page, where the second CPU wakes. */
	.code16
	.globl	trampoline, trampoline_end
trampoline:
	mov	$1, %ebx
	lgdtl	%cs:(gdt_pointer - trampoline)
	mov	$CR0_PROTECTED, %eax
	mov	%eax, %cr0
	ljmpl	$SELECTOR_CODE, $start
gdt_pointer:
	.short	SELECTOR_TSS + 16 * PC_CPUS - 1
	.long	pc_gdt
trampoline_end:
	.code32

/* The CPU's number is in ebx. The data segments are the user's, which a trap need not reload. */
UNSPOOL_FUNCTION(start)
	UNSPOOL_CFI_OUTERMOST
	mov	$SELECTOR_USER_DATA, %eax
	mov	%eax, %ds
	mov	%eax, %es
	mov	$SELECTOR_DATA, %eax
	mov	%eax, %ss
	mov	pc_boot_stack_tops(, %ebx, 4), %esp
	call	pc_map_memory
	mov	%ebx, %eax
	UNSPOOL_CALL_HANDLER(pc_init_cpu)
	mov	pc_boot_stack_tops(, %ebx, 4), %esp
	xor	%ebp, %ebp
	call	*pc_cpu_entries(, %ebx, 4)
	ud2
UNSPOOL_END(start)
	.globl	start_end
start_end:
