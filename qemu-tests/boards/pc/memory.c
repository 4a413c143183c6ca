// SPDX-License-Identifier: MIT
/* Stacks and page tables. The first 8 MiB are mapped at 0, and again wherever the image runs. */
#include "board.h"

#define HIDDEN	     __attribute__((__visibility__("hidden")))
#define PAGE_ALIGNED __attribute__((__aligned__(PAGE_SIZE)))
#define NOINIT	     __attribute__((__section__(".noinit")))

#define ENTRIES	    512
#define PAGE_TABLES 4
#define APIC_BASE   0xfee00000UL
#define OPEN	    (PAGE_PRESENT | PAGE_WRITABLE | PAGE_USER)

#define INDEX(address, level) ((address) >> (12 + 9 * (level)) & (ENTRIES - 1))

/* Room for 100,000 frames of 16 bytes. */
#define DEEP_STACK_SIZE (392 * PAGE_SIZE)

static NOINIT PAGE_ALIGNED char stacks[PC_CPUS][STACKS_PER_CPU][STACK_SIZE];
static NOINIT PAGE_ALIGNED struct {
	char guard[PAGE_SIZE], stack[DEEP_STACK_SIZE];
} deep;

#define STACKS_OF(cpu)                                                          \
	UNSPOOL_STACK(stacks[cpu][STACK_IRQ], "irq"),                           \
		UNSPOOL_STACK(stacks[cpu][STACK_BOOT], "boot"),                 \
		UNSPOOL_STACK(stacks[cpu][STACK_NMI], "nmi"),                   \
		UNSPOOL_STACK(stacks[cpu][STACK_DOUBLE_FAULT], "double-fault"), \
		UNSPOOL_STACK(stacks[cpu][STACK_DEBUG], "debug")

const struct unspool_stack pc_stacks[PC_STACK_COUNT] = {
	STACKS_OF(0),
	STACKS_OF(1),
	UNSPOOL_STACK(deep.stack, "deep"),
};

/* For the assembly files. */
char *const pc_irq_stack_top = stacks[0][STACK_IRQ + 1];
char *const pc_boot_stack_tops[PC_CPUS] = { stacks[0][STACK_BOOT + 1], stacks[1][STACK_BOOT + 1] };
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

struct unspool_range board_guarded_stack(void)
{
	pc_set_page_flags(deep.guard, 0);
	return pc_stacks[PC_STACK_COUNT - 1].range;
}
