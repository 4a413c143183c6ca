/* SPDX-License-Identifier: MIT */
/* What guest.c asks of an architecture, whose paging.c includes it. */
#ifndef UNSPOOL_PORT_GUEST_H
#define UNSPOOL_PORT_GUEST_H

#include <unspool/guest.h>

#include "../../core/base/base.h"

/* From guest-virtual to guest-physical, in place. It reads a bounded number of entries. */
static bool translate(const struct unspool_guest *guest, uint64_t *address);

/* As in struct unspool_space. */
INLINE unspool_addr signature_mask(const struct unspool_guest *guest);

/* The status register of a trap from the guest, as a trap within it would have saved it. */
INLINE unspool_addr own_status(unspool_addr status);

INLINE uint64_t low_bits(unsigned count)
{
	return ((uint64_t)1 << count) - 1;
}

/* Entry @index of the table at @table, or 0, which no architecture takes for a mapping. */
INLINE uint64_t table_entry(const struct unspool_guest *guest, uint64_t table, uint64_t index)
{
	uint64_t entry;

	table += index * sizeof(entry);
	return guest->read(guest->context, table, &entry, sizeof(entry)) ? entry : 0;
}

#endif
