// SPDX-License-Identifier: MIT
/* Stage 1 of EL1, with addresses of up to 48 bits: Arm ARM, "The AArch64 VMSA". */
#ifdef UNSPOOL_PAGING_ONLY /* for the command, which reads dumps with it */
#include "../guest.h"
#else
#include "../guest.c"
#endif

#define SCTLR_MMU 1

/* TCR holds the same fields for the upper half of memory, 16 bits further up. */
#define TCR_UPPER_SHIFT	  16
#define TCR_SIZE_OFFSET	  0x3f
#define TCR_NO_WALKS	  0x80
#define TCR_GRANULE_SHIFT 14

#define ENTRY_VALID 1
#define ENTRY_TABLE 2 /* or, at the last level, a page */

#define UPPER_HALF	 ((uint64_t)1 << 55)
#define TAG_BITS	 8
#define MIN_ADDRESS_BITS 16
#define MAX_ADDRESS_BITS 48
#define ENTRY_SIZE_BITS	 3

static unsigned control_for(const struct unspool_guest *guest, uint64_t address)
{
	return (unsigned)(guest->paging.tcr >> (address & UPPER_HALF ? TCR_UPPER_SHIFT : 0));
}

static unsigned address_bits(unsigned control)
{
	return 64 - (control & TCR_SIZE_OFFSET);
}

/* The two halves number their granules differently. A reserved value gives 0. */
static unsigned page_bits(unsigned control, bool upper)
{
	static const uint8_t bits[2][4] = { { 12, 16, 14, 0 }, { 0, 14, 12, 16 } };

	return bits[upper][control >> TCR_GRANULE_SHIFT & 3];
}

static bool translate(const struct unspool_guest *guest, uint64_t *address)
{
	bool upper = *address & UPPER_HALF;
	unsigned control = control_for(guest, *address);
	unsigned bits = address_bits(control), page = page_bits(control, upper), shift = page;
	uint64_t table = upper ? guest->paging.ttbr1 : guest->paging.ttbr0, offset, entry;

	if (!(guest->paging.sctlr & SCTLR_MMU))
		return true;
	if (control & TCR_NO_WALKS || !page || bits < MIN_ADDRESS_BITS || bits > MAX_ADDRESS_BITS ||
	    ((upper ? ~*address : *address) & low_bits(64 - TAG_BITS)) >> bits)
		return false;

	offset = *address & low_bits(bits);
	table &= low_bits(MAX_ADDRESS_BITS) & ~low_bits(ENTRY_SIZE_BITS);
	while (shift + page - ENTRY_SIZE_BITS < bits)
		shift += page - ENTRY_SIZE_BITS;
	for (;; shift -= page - ENTRY_SIZE_BITS) {
		entry = table_entry(guest, table, offset >> shift);
		table = entry & low_bits(MAX_ADDRESS_BITS) & ~low_bits(page);
		offset &= low_bits(shift);
		if (!(entry & ENTRY_VALID) || (shift == page && !(entry & ENTRY_TABLE)))
			return false;
		if (shift == page || !(entry & ENTRY_TABLE))
			break;
	}
	*address = (table & ~low_bits(shift)) | offset;
	return true;
}

/* A signature takes the bits that the addresses of the guest's kernel leave over. */
INLINE unspool_addr signature_mask(const struct unspool_guest *guest)
{
	unsigned bits = address_bits(control_for(guest, guest->module.text.start));

	return guest->paging.sctlr & SCTLR_MMU && bits <= MAX_ADDRESS_BITS ? ~low_bits(bits) : 0;
}

INLINE unspool_addr own_status(unspool_addr status)
{
	return status & ~(unspool_addr)UNSPOOL_SPSR_LOWER_LEVEL;
}
