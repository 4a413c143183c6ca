/* SPDX-License-Identifier: MIT */
/*
 * The depot's memory is a hash table whose entries are only ever added:
 *
 *	used, dropped | the first handle of each bucket | entries ... | free
 *
 * A handle is the index of its entry in that memory. An entry is filled in before one
 * compare-and-swap puts it at the front of its bucket, so nobody sees a part of one.
 */
#ifndef UNSPOOL_DEPOT_DEPOT_H
#define UNSPOOL_DEPOT_DEPOT_H

#include <unspool/depot.h>

#include "../base/base.h"

struct __attribute__((__may_alias__)) depot_table {
	uint32_t used;	  /* words given to entries */
	uint32_t dropped; /* saves that found no room */
	uint32_t buckets[];
};

struct __attribute__((__may_alias__)) depot_entry {
	uint32_t next, hash, count, depth;
	unspool_addr pcs[];
};

/* What follows from the size of a depot. */
struct depot_view {
	unspool_addr *words;
	struct depot_table *table;
	uint32_t bucket_count; /* a power of two */
	uint32_t first, end;   /* the words that entries may have */
};

/* A place in a bucket. */
struct depot_chain {
	uint32_t handle;
	uint32_t steps; /* a chain that was trampled into a loop must still end */
};

/* depot.c. False if the depot has no room even for its table. */
INTERNAL bool depot_open(const struct unspool_depot *depot, struct depot_view *view);

/* The entry of @chain->handle. NULL at the end of a bucket, or if the entry would not fit. */
INTERNAL struct depot_entry *depot_entry(const struct depot_view *view, struct depot_chain *chain);

INLINE uint32_t load_shared(const uint32_t *word)
{
	return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}

#endif
