/* SPDX-License-Identifier: MIT */
/* As a vendor's script does, this leaves the build ID's note to the linker. */
MEMORY
{
	FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 64K
}

ENTRY(reset)
SECTIONS
{
	.vectors : { KEEP(*(.vectors)) } > FLASH
	.text : { *(.text*) *(.rodata*) } > FLASH
}
