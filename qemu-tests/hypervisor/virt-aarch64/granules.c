// SPDX-License-Identifier: MIT
/* Random page tables of every shape, translated by the library and by the processor's own AT. */
#include "vm.h"

#define PROBES	    200
#define PAR_FAULT   1
#define PAR_ADDRESS 0x0000fffffffff000

#define TCR_48_BIT_OUTPUT (5UL << 32)

static const struct granule {
	unsigned bits;
	uint64_t tcr; /* TG0 and TG1 */
} granules[] = {
	{ 12, 0UL << 14 | 2UL << 30 },
	{ 14, 2UL << 14 | 1UL << 30 },
	{ 16, 1UL << 14 | 3UL << 30 },
};

static uint64_t last_address;

static bool note_address(void *context, uint64_t address, void *to, size_t size)
{
	if (size == sizeof(uint64_t))
		*(uint64_t *)to = *(const uint64_t *)((const char *)context + address);
	last_address = address;
	return true;
}

static void fill_with_entries(unsigned granule_bits)
{
	for (size_t n = 0; n < VM_PAGES * VM_ENTRIES; n++) {
		uint64_t *entry = &guest_ram[n / VM_ENTRIES][n % VM_ENTRIES];
		uint64_t choice = vm_random() >> 8;
		uint64_t table = choice % sizeof(guest_ram) >> granule_bits << granule_bits;

		*entry = choice % 11 == 0   ? 0
			 : choice % 11 == 1 ? vm_block_entry(0)
					    : vm_entry(table);
	}
}

/* Returns whether the processor has a translation. */
static bool probe(uint64_t address)
{
	uint64_t result;
	char byte;

	__asm__ __volatile__("at s1e1r, %1; isb; mrs %0, par_el1"
			     : "=r"(result)
			     : "r"(address)
			     : "memory");
	if (result & PAR_FAULT)
		return false;
	CHECK(unspool_guest_read(&guest, address, &byte, 1));
	CHECK(last_address == ((result & PAR_ADDRESS) | address % VM_PAGE));
	return true;
}

static void try_every_shape(const struct unspool_regs *regs, const struct unspool_paging *paging)
{
	(void)regs;
	guest.read = note_address;
	guest.paging = *paging;
	for (const struct granule *granule = granules; granule < &granules[3]; granule++) {
		fill_with_entries(granule->bits);
		for (unsigned bits = 25; bits <= 48; bits++) {
			unsigned mapped = 0;

			guest.paging.tcr = TCR_48_BIT_OUTPUT | granule->tcr | (64 - bits) * 0x10001;
			guest.paging.ttbr0 = 0;
			guest.paging.ttbr1 = sizeof(guest_ram) / 2;
			SET_REGISTER("tcr_el1", guest.paging.tcr);
			SET_REGISTER("ttbr0_el1", guest.paging.ttbr0);
			SET_REGISTER("ttbr1_el1", guest.paging.ttbr1);
			for (unsigned n = 0; n < PROBES; n++)
				mapped += probe(vm_random() >> (64 - bits) |
						(n % 2 ? ~0UL << bits : 0));
			CHECK(mapped > PROBES / 8);
		}
	}
}

SCENARIO(every_granule_and_address_size)
{
	TRUTH;

	vm_boot(try_every_shape);
}
