// SPDX-License-Identifier: MIT
/* Sv32, Sv39, Sv48 and Sv57: the privileged specification, "Virtual Address Translation Process".
 */

#define PAGE_BITS  12
#define LEVEL_BITS (UNSPOOL_ADDR_SIZE == 8 ? 9 : 10)

#define PTE_VALID	 0x1
#define PTE_LEAF	 0xa /* R or X */
#define PTE_NUMBER_SHIFT 10
#define PTE_NUMBER_BITS	 44
#define PTE_NAPOT	 BIT(63) /* one of sixteen entries for a page of 64 KiB */
#define NAPOT_PAGE_BITS	 16

static bool is_mode(unsigned bits)
{
	return UNSPOOL_ADDR_SIZE == 8 ? bits == 39 || bits == 48 || bits == 57 : bits == 32;
}

static bool follow_tables(struct page_tables tables, struct physical_memory memory,
			  uint64_t *address)
{
	unsigned shift = tables.address_bits;
	uint64_t next = tables.root, entry = 0;

	if (tables.page_bits != PAGE_BITS || !is_mode(shift) ||
	    (UNSPOOL_ADDR_SIZE == 8 && *address >> (shift - 1) && ~*address >> (shift - 1)))
		return false;
	while (!(entry & PTE_LEAF)) {
		uint8_t bytes[UNSPOOL_ADDR_SIZE];

		if (shift == PAGE_BITS)
			return false;
		shift -= LEVEL_BITS;
		next += (*address >> shift) % BIT(LEVEL_BITS) * sizeof(bytes);
		if (!memory.read(memory.context, next, bytes, sizeof(bytes)))
			return false;
		entry = elf_number(bytes, sizeof(bytes));
		if (!(entry & PTE_VALID))
			return false;
		next = (entry >> PTE_NUMBER_SHIFT) % BIT(PTE_NUMBER_BITS) << PAGE_BITS;
	}
	/* A large page must be aligned. */
	if (next % BIT(shift))
		return false;
	if (entry & PTE_NAPOT)
		shift = NAPOT_PAGE_BITS;
	*address = (next & -BIT(shift)) | *address % BIT(shift);
	return true;
}
