/* SPDX-License-Identifier: MIT */
/* As a chip vendor would write it, with nothing for unspool. */
ENTRY(Reset_Handler)
MEMORY
{
	RAM (xrw) : ORIGIN = 0x20000000, LENGTH = 32K
	FLASH (rx) : ORIGIN = 0, LENGTH = 256K
}
_sram = ORIGIN(RAM);
_estack = ORIGIN(RAM) + LENGTH(RAM);

SECTIONS
{
	.isr_vector : { KEEP(*(.isr_vector)) } > FLASH
	.text : {
		*(.text .text.*)
		/* end of the code */
	} > FLASH
	.rodata : { *(.rodata .rodata.*) } > FLASH
	/* end of the constants */
	.data : { _sdata = .; *(.data .data.*) _edata = .; } > RAM AT > FLASH
	_sidata = LOADADDR(.data);
	.bss : { _sbss = .; *(.bss .bss.* COMMON) _ebss = .; } > RAM
	/* end of the variables */
}
