/* SPDX-License-Identifier: MIT */
/* From a Multiboot loader to main(), with no CFI. The rest of the kernel is in ../kernel. */
#define MULTIBOOT_MAGIC 0x1badb002

	.text
	.balign	4
	.long	MULTIBOOT_MAGIC, 0, -MULTIBOOT_MAGIC

	.globl	_start
_start:
	mov	$stack_top, %esp
	call	main
	ud2
	.size	_start, . - _start
	.type	_start, @function

	.bss
	.balign	16
	.globl	stack_bottom, stack_top
stack_bottom:
	.space	16384
stack_top:

	.section .note.GNU-stack, "", @progbits
