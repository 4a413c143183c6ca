/* SPDX-License-Identifier: MIT */
ENTRY(reset)

PHDRS
{
	flash PT_LOAD;
	ram PT_LOAD;
}

SECTIONS
{
	.text : {
		KEEP(*(.vectors))
		KEEP(*(.gap))
		*(.text .text.*)
	} > FLASH :flash

	.rodata : {
		*(.rodata .rodata.*)
		INCLUDE kernel.ld
		INCLUDE unspool-debug-frame.ld
	} > FLASH

	INCLUDE unspool-flash.ld

	/* There is no memory below it. */
	.lowest (NOLOAD) : { *(.lowest) } > RAM :NONE

	.data : ALIGN(4) {
		data_start = .;
		ram_code_start = .;
		*(.ram_code)
		ram_code_end = .;
		*(.data .data.*)
		. = ALIGN(4);
		data_end = .;
	} > RAM AT > FLASH :ram
	data_image = LOADADDR(.data);

	.bss (NOLOAD) : ALIGN(8) {
		bss_start = .;
		*(.bss .bss.*)
		. = ALIGN(4);
		bss_end = .;
		*(.stack)
		stack_end = .;
	} > RAM AT > RAM :NONE

	/* The last KiB of RAM, so that every build has it in the same place. */
	.noinit ORIGIN(RAM) + LENGTH(RAM) - 1K (NOLOAD) : {
		*(.noinit.unspool)
		*(.noinit)
	} > RAM :NONE
}
