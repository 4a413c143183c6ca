// SPDX-License-Identifier: MIT
/* Follows page tables with the hypervisor port's code, given the registers that would select them.
 */
#define UNSPOOL_PAGING_ONLY
#include "../../port/hypervisor/aarch64/paging.c"

#define GRANULE_CODES 4

static bool follow_tables(struct page_tables tables, struct physical_memory memory,
			  uint64_t *address)
{
	struct unspool_guest guest = { .read = memory.read, .context = memory.context };

	if (tables.upper != !!(*address & UPPER_HALF) || tables.root % BIT(tables.page_bits))
		return false;
	guest.paging.sctlr = SCTLR_MMU;
	guest.paging.ttbr0 = guest.paging.ttbr1 = tables.root;
	for (unsigned granule = 0; granule < GRANULE_CODES; granule++) {
		uint64_t control = granule << TCR_GRANULE_SHIFT | (64U - tables.address_bits);

		guest.paging.tcr = control << TCR_UPPER_SHIFT | control;
		if (page_bits((unsigned)control, tables.upper) == tables.page_bits)
			return translate(&guest, address);
	}
	return false;
}
