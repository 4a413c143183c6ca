/* SPDX-License-Identifier: MIT */
ENTRY(boot32)

PHDRS
{
	image PT_LOAD;
	pvh PT_NOTE;
}

SECTIONS
{
	. = 0x100000;
	.text : {
		KEEP(*(.text.boot))
		*(.text .text.*)
		thread_code = .;
		*(.thread_code)
		thread_code_end = .;
		text_end = .;
	} :image
	.note.pvh : { KEEP(*(.note.pvh)) } :image :pvh
	.rodata : { *(.rodata .rodata.*) } :image

	INCLUDE unspool.ld

	/* QEMU is slow to write to a page that holds code. */
	.data : ALIGN(4096) { *(.data .data.*) INCLUDE kernel.ld }
	.got : { *(.got) }
	.got.plt : { *(.got.plt) }
	.bss : { *(.bss .bss.* COMMON) }
	.noinit (NOLOAD) : ALIGN(4096) { *(.noinit .noinit.*) } :NONE

	/DISCARD/ : { *(.note.gnu.property) }
}
