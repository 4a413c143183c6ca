/* SPDX-License-Identifier: MIT */
ENTRY(reset)

PHDRS
{
	image PT_LOAD;
}

SECTIONS
{
	. = 0x60010000;
	.text : { KEEP(*(.vectors)) *(.text .text.*) } :image
	.rodata : {
		*(.rodata .rodata.*)
		INCLUDE kernel.ld
		INCLUDE unspool-debug-frame.ld
	}

	INCLUDE unspool.ld

	/* QEMU is slow to write to a page that holds code. */
	.data : ALIGN(4096) { *(.data .data.*) }
	.bss : { *(.bss .bss.* COMMON) }
	.noinit (NOLOAD) : ALIGN(4096) { *(.noinit .noinit.*) } :NONE
}
