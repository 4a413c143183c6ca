/* SPDX-License-Identifier: MIT */
ENTRY(module_call)

SECTIONS
{
	.header 0 : {
		QUAD(ADDR(.text)) QUAD(ADDR(.text) + SIZEOF(.text))
		QUAD(ADDR(.eh_frame)) QUAD(ADDR(.eh_frame) + SIZEOF(.eh_frame))
		QUAD(module_call) QUAD(module_call_without_frame)
	}
	.text : { *(.text .text.*) }
	.data : { *(.rodata .rodata.* .data .data.* .bss .bss.*) }

	/* A page of its own, which a test can unmap. */
	.eh_frame : ALIGN(4096) { KEEP(*(.eh_frame)) }
}
