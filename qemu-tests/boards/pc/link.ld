/* SPDX-License-Identifier: MIT */
ENTRY(boot32)

PHDRS
{
	image PT_LOAD;
	pvh PT_NOTE;
	dynamic PT_DYNAMIC;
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

	.rela.dyn : ALIGN(8) { relocations_start = .; *(.rela.*) relocations_end = .; }
	.dynsym : { *(.dynsym) }
	.dynstr : { *(.dynstr) }
	.hash : { *(.hash) }
	.gnu.hash : { *(.gnu.hash) }

	/* QEMU is slow to write to a page that holds code. */
	.data : ALIGN(4096) { *(.data .data.*) INCLUDE kernel.ld }
	.got : { *(.got .got.plt) }
	.dynamic : { *(.dynamic) } :image :dynamic
	.bss : { *(.bss .bss.* COMMON) } :image
	.noinit (NOLOAD) : ALIGN(4096) { *(.noinit .noinit.*) } :NONE

	/DISCARD/ : { *(.interp .note.gnu.property) }
}
