/* SPDX-License-Identifier: MIT */
ENTRY(loaded)

SECTIONS
{
	. = linked;
	.text : AT(loaded) { image_start = .; *(.text.boot) *(.text .text.*) }
	.note.pvh : { *(.note.pvh) }
	.note.gnu.build-id : { *(.note.gnu.build-id) }
	.rodata : { *(.rodata* .srodata*) }
	.eh_frame : { *(.eh_frame) }
	.bss : ALIGN(4096) {
		*(.bss* .sbss*)
		. = ALIGN(4096) + 4096;
		boot_stack = .;
		image_end = .;
	}
	/DISCARD/ : { *(.note.gnu.property) }
}
