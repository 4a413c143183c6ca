// SPDX-License-Identifier: MIT
/* Page tables: Intel SDM volume 3, "32-Bit Paging" and "PAE Paging". */
#include "../x86/host-note.h"

#define CR0_PAGING 0x80000000U
#define CR4_PAE	   0x20

#define ENTRY_PRESENT 0x01
#define ENTRY_LARGE   0x80
#define ENTRY_ADDRESS 0x000ffffffffff000
#define PAGE_BITS     12

/* The width of a physical address tells the two formats apart. */
#define PAE_ADDRESS_BITS 52

static bool follow_tables(struct page_tables tables, struct physical_memory memory,
			  uint64_t *address)
{
	bool is_pae = tables.address_bits == PAE_ADDRESS_BITS;
	unsigned entry_size = is_pae ? 8 : 4, index_bits = is_pae ? 9 : 10;
	unsigned directory_shift = PAGE_BITS + index_bits;
	uint64_t table = tables.root & (is_pae ? ~UINT64_C(31) : ENTRY_ADDRESS);

	for (unsigned shift = directory_shift + (is_pae ? index_bits : 0);; shift -= index_bits) {
		uint64_t index = ((uint32_t)*address >> shift) % BIT(index_bits), entry;
		uint8_t bytes[sizeof(entry)];

		if (!memory.read(memory.context, table + index * entry_size, bytes, entry_size))
			return false;
		entry = elf_number(bytes, entry_size);
		table = entry & ENTRY_ADDRESS;
		if (!(entry & ENTRY_PRESENT))
			return false;
		if (shift == PAGE_BITS || (shift == directory_shift && entry & ENTRY_LARGE)) {
			*address = table >> shift << shift | *address % BIT(shift);
			return true;
		}
	}
}

static bool noted_tables(const struct elf_note *note, struct page_tables *tables)
{
	if (!is_cpu_note(note))
		return false;
	if (noted_cr(note, 0) & CR0_PAGING)
		*tables = (struct page_tables){
			.root = noted_cr(note, 3),
			.page_bits = PAGE_BITS,
			.address_bits = noted_cr(note, 4) & CR4_PAE ? PAE_ADDRESS_BITS : 32,
		};
	return true;
}
