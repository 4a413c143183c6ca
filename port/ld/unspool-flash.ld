/* SPDX-License-Identifier: MIT */
/*
 * unspool.ld for a script with MEMORY regions. If the one for constants is not called FLASH,
 * write REGION_ALIAS("FLASH", its_name) after MEMORY.
 */
.note.gnu.build-id : ALIGN(4)
{
	__unspool_build_id_start = .;
	KEEP(*(.note.gnu.build-id))
	__unspool_build_id_end = .;
} > FLASH

.eh_frame_hdr : ALIGN(4)
{
	__unspool_eh_frame_hdr_start = .;
	KEEP(*(.eh_frame_hdr))
	__unspool_eh_frame_hdr_end = .;
} > FLASH

.eh_frame : ALIGN(8)
{
	__unspool_eh_frame_start = .;
	KEEP(*(.eh_frame))
	__unspool_eh_frame_end = .;
} > FLASH

.ARM.extab : ALIGN(4)
{
	__unspool_extab_start = .;
	*(.ARM.extab .ARM.extab.*)
	__unspool_extab_end = .;
} > FLASH

.ARM.exidx : ALIGN(4)
{
	__unspool_exidx_start = .;
	*(.ARM.exidx .ARM.exidx.*)
	__unspool_exidx_end = .;
} > FLASH

.unspool : ALIGN(8)
{
	KEEP(*(.rodata.unspool_read_only))
	INCLUDE unspool-layout.ld
} > FLASH

INCLUDE unspool-asserts.ld
