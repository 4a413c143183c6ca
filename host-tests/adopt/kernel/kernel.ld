/* SPDX-License-Identifier: MIT */
ENTRY(_start)
SECTIONS
{
	. = 0x100000;
	/* before the code */
	.text : { *(.text .text.*) }
	/* after the code */
	.note.Xen : { KEEP(*(.note.Xen)) }
	.rodata : { *(.rodata .rodata.*) }
	. = ALIGN(4096);
	.data : { *(.data .data.*) }
	.bss : { *(.bss .bss.*) }
}
