/* SPDX-License-Identifier: MIT */
/* From QEMU's PVH entry to main(), with the first gigabyte mapped and no CFI. */
#define XEN_ELFNOTE_PHYS32_ENTRY 18
#define PAGE_TABLE		 0x03	/* present, writable */
#define PAGE_HUGE		 0x83
#define CR0_PG			 0x80000000
#define CR4_PAE			 0x20
#define MSR_EFER		 0xc0000080
#define EFER_LME		 0x100
#define CODE_SELECTOR		 8

	.section .note.Xen, "a", @note
	.balign	4
	.long	4, 4, XEN_ELFNOTE_PHYS32_ENTRY
	.asciz	"Xen"
	.long	_start

	.text
	.code32
	.globl	_start
_start:
	lgdt	gdt_pointer
	mov	$top_table, %eax
	mov	%eax, %cr3
	mov	$CR4_PAE, %eax
	mov	%eax, %cr4
	mov	$MSR_EFER, %ecx
	rdmsr
	or	$EFER_LME, %eax
	wrmsr
	mov	%cr0, %eax
	or	$CR0_PG, %eax
	mov	%eax, %cr0
	ljmp	$CODE_SELECTOR, $1f
	.code64
1:	mov	$stack_top, %rsp
	call	main
	ud2
	.size	_start, . - _start
	.type	_start, @function

	.data
	.balign	4096
top_table:
	.quad	gigabytes + PAGE_TABLE
	.balign	4096
gigabytes:
	.quad	PAGE_HUGE
	.balign	4096
gdt:	.quad	0, 0x00af9a000000ffff
gdt_pointer:
	.short	gdt_pointer - gdt - 1
	.long	gdt

	.bss
	.balign	16
	.globl	stack_bottom, stack_top
stack_bottom:
	.space	16384
stack_top:

	.section .note.GNU-stack, "", @progbits
