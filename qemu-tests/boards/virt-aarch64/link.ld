/* SPDX-License-Identifier: MIT */
ENTRY(_start)

PHDRS
{
	code PT_LOAD;
	data PT_LOAD;
	tls PT_TLS;
}

SECTIONS
{
	. = 0x40200000;
	.text : { KEEP(*(.text.start)) *(.text .text.* __libc_freeres_fn .iplt .plt) } :code
	.rodata : {
		*(.rodata .rodata.*)
		INCLUDE kernel.ld
	}
	INCLUDE unspool.ld
	.rela.dyn : ALIGN(8) { iplt_start = .; *(.rela.*) iplt_end = .; }

	.data : ALIGN(0x1000) { *(.data .data.*) } :data
	.got : { *(.got .igot.plt .got.plt) }
	.tdata : ALIGN(16) { tls_start = .; *(.tdata .tdata.*) } :data :tls
	.tbss : { *(.tbss .tbss.*) } :data :tls
	. += SIZEOF(.tbss);
	.bss : { *(.bss .bss.* COMMON) _end = .; } :data

	PROVIDE(far_function = near_function + 0x10000000);

	/* Nothing is mapped just below. */
	.stacks 0x40600000 (NOLOAD) : { *(.stacks) } :NONE
	.noinit 0x40700000 (NOLOAD) : { KEEP(*(.noinit)) } :NONE
	unspool_noinit = 0x40780000;
	INCLUDE unspool-noinit.ld
}
