/* The Makefile writes tables.ld: the fragment, or nothing for a packed table. */
ENTRY(start)
SECTIONS
{
	. = 0x10000;
	.text : { KEEP(*(.start)) *(.text .text.*) }
	.rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
	INCLUDE tables.ld
	. = 0x200000;
	.data : { *(.data .data.* .sdata .sdata.*) }
	.bss : { *(.bss .bss.* .sbss .sbss.*) }
	stack_bottom = 0x300000;
	stack_top = 0x301000;
}
