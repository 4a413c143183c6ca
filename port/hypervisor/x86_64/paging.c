// SPDX-License-Identifier: MIT
/* Intel SDM volume 3, "4-Level Paging and 5-Level Paging". */
#ifdef UNSPOOL_PAGING_ONLY /* for the command, which reads dumps with it */
#include "../guest.h"
#else
#include "../guest.c"
#endif

#define CR0_PAGING	(1U << 31)
#define CR4_FIVE_LEVELS (1U << 12)

#define ENTRY_PRESENT 0x01
#define ENTRY_LARGE   0x80
#define ENTRY_ADDRESS 0x000ffffffffff000

#define PAGE_BITS	  12
#define LEVEL_BITS	  9
#define LARGEST_PAGE_BITS 30

static bool is_canonical(uint64_t address, unsigned bits)
{
	return address >> (bits - 1) == 0 || ~address >> (bits - 1) == 0;
}

static bool translate(const struct unspool_guest *guest, uint64_t *address)
{
	const struct unspool_paging *paging = &guest->paging;
	unsigned shift = PAGE_BITS + LEVEL_BITS * (paging->cr4 & CR4_FIVE_LEVELS ? 5 : 4);
	uint64_t entry = paging->cr3;

	if (!(paging->cr0 & CR0_PAGING))
		return true;
	if (!is_canonical(*address, shift))
		return false;
	do {
		shift -= LEVEL_BITS;
		entry = table_entry(guest, entry & ENTRY_ADDRESS,
				    *address >> shift & low_bits(LEVEL_BITS));
		if (!(entry & ENTRY_PRESENT) || (entry & ENTRY_LARGE && shift > LARGEST_PAGE_BITS))
			return false;
	} while (shift > PAGE_BITS && !(entry & ENTRY_LARGE));

	*address = (entry & ENTRY_ADDRESS & ~low_bits(shift)) | (*address & low_bits(shift));
	return true;
}

INLINE unspool_addr signature_mask(const struct unspool_guest *guest)
{
	(void)guest;
	return 0;
}

INLINE unspool_addr own_status(unspool_addr status)
{
	return status;
}
