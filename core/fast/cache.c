// SPDX-License-Identifier: MIT
/* Making a cache, and emptying it. */
#include "cache.h"

static void clear_slots(struct unspool_cache *cache)
{
	/* Without volatile, the loop becomes a call to memset. */
	volatile struct unspool_cache_slot *slots = cache_slots(cache);

	cache->used = 0;
	for (size_t n = cache_mask(cache) + 1; n--;) {
		slots[n].pc = 0;
		slots[n].head = HEAD_NONE;
		slots[n].caller = 0;
	}
}

INTERNAL NOINLINE void cache_empty(struct unspool_cache *cache, const struct unspool_space *space)
{
	if (cache->space)
		clear_slots(cache);
	cache->space = space;
	cache->generation = space->generation;
}

UNSPOOL_API struct unspool_cache *unspool_cache_init(void *memory, size_t size)
{
	volatile struct unspool_cache *cache = memory;
	uint8_t order = 0;

	if (!memory || size < sizeof(*cache) || (uintptr_t)memory % _Alignof(struct unspool_cache))
		return NULL;
	while (order < MAX_ORDER && UNSPOOL_CACHE_SIZE(2U * UNSPOOL_CACHE_SLOTS << order) <= size)
		order++;
	cache->space = NULL;
	cache->budget_end = 0;
	cache->generation = 0;
	cache->first = 0;
	cache->search_bytes = 0;
	cache->wrong_guesses = 0;
	cache->order = order;
	cache->order_check = (uint8_t)~order;
	cache->victim = 0;
	cache->busy = false;
	clear_slots(memory);
	return memory;
}
