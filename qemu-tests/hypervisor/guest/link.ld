/* SPDX-License-Identifier: MIT */
ENTRY(guest_start)

SECTIONS
{
	. = 0xffffffff80000000;
	.header : {
		header = .;
		QUAD(guest_start) QUAD(ADDR(.text)) QUAD(ADDR(.text) + SIZEOF(.text))
		QUAD(ADDR(.eh_frame)) QUAD(ADDR(.eh_frame) + SIZEOF(.eh_frame))
		QUAD(ADDR(.rodata)) QUAD(ADDR(.rodata) + SIZEOF(.rodata))
		QUAD(0) QUAD(0) QUAD(0)
	}
	.text : { *(.text .text.*) }
	.rodata : { *(.rodata.unspool) }

	/* It straddles two pages, which the host does not put side by side. */
	.eh_frame 0xffffffff80000fc0 : { *(.eh_frame) }
}
