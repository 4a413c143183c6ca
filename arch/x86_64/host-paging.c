// SPDX-License-Identifier: MIT
/* Follows page tables with the hypervisor port's code. QEMU notes each CPU's control registers. */
#define UNSPOOL_PAGING_ONLY
#include "../../port/hypervisor/x86_64/paging.c"

/* In QEMUCPUState, CR0 to CR4 follow a header, 18 registers and 10 segments. */
#define NOTE_AT_CR(n) (8 + 18 * 8 + 10 * 24 + 8 * (n))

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
	if (!g_str_equal(note->owner, "QEMU") || note->size < NOTE_AT_CR(5))
		return false;
	if (elf_number(note->bytes + NOTE_AT_CR(0), 8) & CR0_PAGING)
		*tables = (struct page_tables){
			.root = elf_number(note->bytes + NOTE_AT_CR(3), 8),
			.page_bits = PAGE_BITS,
			.address_bits = elf_number(note->bytes + NOTE_AT_CR(4), 8) & CR4_FIVE_LEVELS
						? 57
						: 48,
		};
	return true;
}
