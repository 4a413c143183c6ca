/* SPDX-License-Identifier: MIT */
ENTRY(_start)

PHDRS
{
	code PT_LOAD;
	data PT_LOAD;
}

SECTIONS
{
	. = 0x40200000;
	.text : { KEEP(*(.text.start)) *(.text .text.*) } :code
	.rodata : {
		*(.rodata .rodata.*)
		INCLUDE kernel.ld
	}
	INCLUDE unspool.ld

	.data : ALIGN(0x1000) { *(.data .data.*) } :data
	.bss : { *(.bss .bss.* COMMON) }

	PROVIDE(far_function = near_function + 0x10000000);

	/* Nothing is mapped just below. */
	.stacks 0x40600000 (NOLOAD) : { *(.stacks) } :NONE
	.noinit 0x40700000 (NOLOAD) : { KEEP(*(.noinit)) } :NONE
	unspool_noinit = 0x40780000;
	INCLUDE unspool-noinit.ld
}
