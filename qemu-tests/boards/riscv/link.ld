/* SPDX-License-Identifier: MIT */
ENTRY(_start)

PHDRS
{
	code PT_LOAD;
	data PT_LOAD;
}

SECTIONS
{
	. = 0x80000000;
	.text : { KEEP(*(.text.start)) *(.text .text.*) } :code
	.rodata : {
		*(.rodata .rodata.* .srodata .srodata.*)
		INCLUDE kernel.ld
		INCLUDE unspool-debug-frame.ld
	}
	INCLUDE unspool.ld

	/* QEMU is slow to write to a page that holds code. */
	.data : ALIGN(0x1000) { *(.data .data.* .sdata .sdata.*) } :data
	.bss : { *(.sbss .sbss.* .bss .bss.* COMMON) }
	.stacks (NOLOAD) : { *(.stacks) } :NONE
	.noinit 0x80800000 (NOLOAD) : { KEEP(*(.noinit)) } :NONE
	unspool_noinit = 0x80900000;
	INCLUDE unspool-noinit.ld
}
