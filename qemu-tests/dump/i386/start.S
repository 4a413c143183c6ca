/* SPDX-License-Identifier: MIT */
#define XEN_ELFNOTE_PHYS32_ENTRY 18
#define CR0_PAGED 0x80000001
#define CR4_PAE	  0x20

	.section .note.pvh, "a", @note
	.balign	4
	.long	4, 8, XEN_ELFNOTE_PHYS32_ENTRY
	.asciz	"Xen"
	.long	LOADED, 0

	.section .text.boot, "ax"
	.globl	boot
boot:	mov	$boot_stack - LINKED + LOADED, %esp
	call	make_tables
	mov	%eax, %cr3
#if ADDRESS_BITS > 32
	mov	$CR4_PAE, %eax
	mov	%eax, %cr4
#endif
	mov	$CR0_PAGED, %eax
	mov	%eax, %cr0
	mov	$start + SLIDE, %eax
	jmp	*%eax

	.globl	start
start:	.cfi_startproc
	.cfi_undefined eip
	mov	$STACK, %esp
	call	kernel_main
	ud2
	.cfi_endproc
