/* SPDX-License-Identifier: MIT */
/* Code at address 0, and one function in RAM, far away. */
ENTRY(_start)
SECTIONS
{
	.ram_code 0x20000000 : { *(.text.large_frame) }
	.bss : { *(.bss*) }
	.text 0 : { KEEP(*(.vectors)) *(.text.small_frame) *(.text*) }
	.ARM.exidx : { *(.ARM.exidx*) }
}
