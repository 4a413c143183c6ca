/* SPDX-License-Identifier: MIT */
/*
 * Places the unwind tables and the build ID, for GNU ld and lld. Write "INCLUDE unspool.ld" in
 * SECTIONS, after .text. A script with MEMORY regions takes unspool-flash.ld instead.
 */
.note.gnu.build-id : ALIGN(4)
{
	__unspool_build_id_start = .;
	KEEP(*(.note.gnu.build-id))
	__unspool_build_id_end = .;
}

.eh_frame_hdr : ALIGN(4)
{
	__unspool_eh_frame_hdr_start = .;
	KEEP(*(.eh_frame_hdr))
	__unspool_eh_frame_hdr_end = .;
}

.eh_frame : ALIGN(8)
{
	__unspool_eh_frame_start = .;
	KEEP(*(.eh_frame))
	__unspool_eh_frame_end = .;
}

.ARM.extab : ALIGN(4)
{
	__unspool_extab_start = .;
	*(.ARM.extab .ARM.extab.*)
	__unspool_extab_end = .;
}

.ARM.exidx : ALIGN(4)
{
	__unspool_exidx_start = .;
	*(.ARM.exidx .ARM.exidx.*)
	__unspool_exidx_end = .;
}

.unspool : ALIGN(8)
{
	KEEP(*(.rodata.unspool_read_only))
	INCLUDE unspool-layout.ld
}

/* Given no region, a linker takes the first that will do, which is often RAM. */
ASSERT(ABSOLUTE(ADDR(.unspool)) < ABSOLUTE(ADDR(.text)) + SIZEOF(.text) + 64M,
	"unspool: its tables lie far from the code: with MEMORY regions, use unspool-flash.ld")

ASSERT(ABSOLUTE(LOADADDR(.unspool)) - ABSOLUTE(ADDR(.unspool)) ==
	ABSOLUTE(LOADADDR(.text)) - ABSOLUTE(ADDR(.text)),
	"unspool: its tables are not loaded with the code: include the fragment before .data")

INCLUDE unspool-asserts.ld
