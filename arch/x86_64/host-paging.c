// SPDX-License-Identifier: MIT
/* Follows page tables with the hypervisor port's code. QEMU notes each CPU's control registers. */
#define UNSPOOL_PAGING_ONLY
#include "../../port/hypervisor/x86_64/paging.c"
#include "../x86/host-note.h"

static bool follow_tables(struct page_tables tables, struct physical_memory memory,
			  uint64_t *address)
{
	struct unspool_guest guest = { .read = memory.read, .context = memory.context };

	guest.paging.cr0 = CR0_PAGING;
	guest.paging.cr3 = tables.root;
	guest.paging.cr4 = tables.address_bits > 48 ? CR4_FIVE_LEVELS : 0;
	return translate(&guest, address);
}

static bool noted_tables(const struct elf_note *note, struct page_tables *tables)
{
	if (!is_cpu_note(note))
		return false;
	if (noted_cr(note, 0) & CR0_PAGING)
		*tables = (struct page_tables){
			.root = noted_cr(note, 3),
			.page_bits = PAGE_BITS,
			.address_bits = noted_cr(note, 4) & CR4_FIVE_LEVELS ? 57 : 48,
		};
	return true;
}
