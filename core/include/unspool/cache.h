/* SPDX-License-Identifier: MIT */
/* Memory that makes repeated walks faster. It never changes their result. */
#ifndef UNSPOOL_CACHE_H
#define UNSPOOL_CACHE_H

#include <unspool/api.h>

struct unspool_space;

#define UNSPOOL_CACHE_SLOTS 1024

/* What is known of one return address. */
struct unspool_cache_slot {
	unspool_addr pc;
	uint32_t head, caller;
};

/*
 * Zeroed to start, and private. Give one to each CPU or thread: walks that share it may nest, as
 * when an NMI arrives, but not run side by side. It empties itself for another space or generation.
 */
struct unspool_cache {
	const struct unspool_space *space;
	uint32_t generation, first, used, budget_end;
	uint16_t search_bytes, wrong_guesses;
	uint8_t order, order_check, victim;
	bool busy;
	struct unspool_cache_slot slots[UNSPOOL_CACHE_SLOTS];
};

/* The bytes that a cache of @slots takes. That is a power of two, from UNSPOOL_CACHE_SLOTS up. */
#define UNSPOOL_CACHE_SIZE(slots)       \
	(sizeof(struct unspool_cache) + \
	 ((size_t)(slots) - UNSPOOL_CACHE_SLOTS) * sizeof(struct unspool_cache_slot))

/*
 * Makes the largest cache that fits in @memory. It is fastest with two slots or more for each call
 * site that traces pass through. NULL, which walks take as no cache, if @size is too small for a
 * struct unspool_cache or @memory is not aligned for one.
 */
UNSPOOL_API struct unspool_cache *unspool_cache_init(void *memory, size_t size);

#endif
