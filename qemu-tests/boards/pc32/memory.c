// SPDX-License-Identifier: MIT
/* Page tables. The first 8 MiB are mapped to themselves, but for page 0. */
#include "board.h"

#define ENTRIES	    1024
#define PAGE_TABLES 2
#define APIC_BASE   0xfec00000U /* the large page that holds it */
#define WRITABLE    (PAGE_PRESENT | PAGE_WRITABLE)

#define CR0_PAGING 0x80010001 /* PG, WP and PE */
#define CR4_PSE	   0x10
#define CR4_SMEP   0x100000 /* with it, a page fault says if it was a fetch */

static PAGE_ALIGNED uint32_t directory[ENTRIES], pages[PAGE_TABLES * ENTRIES];

__attribute__((__used__)) uintptr_t pc_map_memory(void)
{
	if (!directory[0]) {
		for (uintptr_t n = 1; n < PAGE_TABLES * ENTRIES; n++)
			pages[n] = n * PAGE_SIZE | WRITABLE;
		for (uintptr_t n = 0; n < PAGE_TABLES; n++)
			directory[n] = (uintptr_t)&pages[n * ENTRIES] | WRITABLE | PAGE_USER;
		directory[APIC_BASE / PAGE_SIZE / ENTRIES] = APIC_BASE | WRITABLE | PAGE_LARGE;
	}
	__asm__ __volatile__("mov %0, %%cr3; mov %1, %%cr4; mov %2, %%cr0"
			     :
			     : "r"(directory), "r"(CR4_PSE | CR4_SMEP), "r"(CR0_PAGING)
			     : "memory");
	return 0;
}

void pc_set_page_flags(const void *address, unsigned flags)
{
	uintptr_t page = (uintptr_t)address / PAGE_SIZE;

	pages[page] = page * PAGE_SIZE | flags;
	__asm__ __volatile__("invlpg (%0)" : : "r"(address) : "memory");
}
