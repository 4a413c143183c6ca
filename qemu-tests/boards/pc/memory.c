// SPDX-License-Identifier: MIT
/* Page tables. The first 8 MiB are mapped at 0, and again wherever the image runs. */
#include "board.h"

#define HIDDEN __attribute__((__visibility__("hidden")))

#define ENTRIES	    512
#define PAGE_TABLES 4
#define APIC_BASE   0xfee00000UL
#define OPEN	    (PAGE_PRESENT | PAGE_WRITABLE | PAGE_USER)

#define INDEX(address, level) ((address) >> (12 + 9 * (level)) & (ENTRIES - 1))

HIDDEN PAGE_ALIGNED uint64_t pc_pml4[ENTRIES];

static PAGE_ALIGNED uint64_t pdpt[ENTRIES], low_pd[ENTRIES], high_pd[ENTRIES], apic_pd[ENTRIES];
static PAGE_ALIGNED uint64_t pages[PAGE_TABLES * ENTRIES];
static uintptr_t image_bias;

__attribute__((__weak__)) uintptr_t pc_choose_bias(void)
{
	return 0;
}

uintptr_t pc_map_memory(void)
{
	uintptr_t bias = pc_choose_bias();

	for (uintptr_t n = 1; n < PAGE_TABLES * ENTRIES; n++)
		pages[n] = n * PAGE_SIZE | PAGE_PRESENT | PAGE_WRITABLE;
	for (uintptr_t n = 0; n < PAGE_TABLES; n++)
		low_pd[n] = high_pd[INDEX(bias, 1) + n] = (uintptr_t)&pages[n * ENTRIES] | OPEN;
	apic_pd[INDEX(APIC_BASE, 1)] = APIC_BASE | PAGE_PRESENT | PAGE_WRITABLE | PAGE_LARGE;
	pdpt[INDEX(bias, 2)] = (uintptr_t)high_pd | OPEN;
	pdpt[0] = (uintptr_t)low_pd | OPEN;
	pdpt[INDEX(APIC_BASE, 2)] = (uintptr_t)apic_pd | OPEN;
	pc_pml4[0] = pc_pml4[INDEX(bias, 3)] = (uintptr_t)pdpt | OPEN;
	__asm__ __volatile__("mov %0, %%cr3" : : "r"(pc_pml4) : "memory");
	return bias;
}

/* A static position-independent image has only R_X86_64_RELATIVE. */
void pc_relocate(uintptr_t bias)
{
	extern HIDDEN const struct relocation {
		uintptr_t offset, info, addend;
	} relocations_start[], relocations_end[];

	for (const struct relocation *r = relocations_start; r < relocations_end; r++)
		if (r->info)
			*(uintptr_t *)r->offset = r->addend + bias;
	image_bias = bias;
}

void pc_set_page_flags(const void *address, unsigned flags)
{
	uintptr_t page = ((uintptr_t)address - image_bias) / PAGE_SIZE;

	pages[page] = page * PAGE_SIZE | flags;
	__asm__ __volatile__("invlpg (%0)" : : "r"(address) : "memory");
}
