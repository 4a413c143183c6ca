/* SPDX-License-Identifier: MIT */
#define XEN_ELFNOTE_PHYS32_ENTRY 18
#define CR0_PAGED	0x80000001
#define CR4_PAE		0x20
#define MSR_EFER	0xc0000080
#define EFER_LONG_MODE	0x100
#define PHYSICAL(label)	(label - boot + LOADED)

	.section .note.pvh, "a", @note
	.balign	4
	.long	4, 8, XEN_ELFNOTE_PHYS32_ENTRY
	.asciz	"Xen"
	.quad	LOADED

	.section .text.boot, "ax"
	.code32
	.globl	boot
boot:	/* Two tables in low memory map the first GiB to itself. */
	movl	$0x2003, 0x1000
	movl	$0, 0x1004
	movl	$0x83, 0x2000
	movl	$0, 0x2004
	mov	$0x1000, %eax
	mov	%eax, %cr3
	mov	$CR4_PAE, %eax
	mov	%eax, %cr4
	mov	$MSR_EFER, %ecx
	rdmsr
	or	$EFER_LONG_MODE, %eax
	wrmsr
	lgdtl	PHYSICAL(gdt)
	mov	$CR0_PAGED, %eax
	mov	%eax, %cr0
	ljmpl	$8, $PHYSICAL(long_mode)

	/* The first descriptor is never used, so it holds the table's own size and address. */
gdt:	.short	15
	.long	PHYSICAL(gdt)
	.short	0
	.quad	0x00209b0000000000

	.code64
long_mode:
	lea	boot_stack(%rip), %rsp
	call	make_tables
	mov	%rax, %cr3
	movabs	$start + SLIDE, %rax
	jmp	*%rax

	.globl	start
start:	.cfi_startproc
	.cfi_undefined rip
	movabs	$STACK, %rsp
	call	kernel_main
	ud2
	.cfi_endproc
