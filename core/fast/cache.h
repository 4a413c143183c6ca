/* SPDX-License-Identifier: MIT */
/*
 * The cache of heads, by return address. An address lives in the slot that its low bits name, or
 * in one of the next few. An empty slot has HEAD_NONE.
 */
#ifndef UNSPOOL_FAST_CACHE_H
#define UNSPOOL_FAST_CACHE_H

#include "../base/head.h"

#define CACHE_WAYS 8

/* In place of a slot: a walk begins as if it came from here. */
#define CACHE_START UNSPOOL_CACHE_SLOTS

_Static_assert(sizeof(struct unspool_cache) <= 16384, "the cache has outgrown its promise");

/* An interrupt must see the cache as busy for as long as it is being changed. */
#define INTERRUPT_FENCE() __atomic_signal_fence(__ATOMIC_SEQ_CST)

static NOINLINE __attribute__((__unused__)) void cache_empty(struct unspool_cache *cache,
							     const struct unspool_space *space)
{
	volatile struct unspool_cache *slots = cache; /* or the loop becomes calls to memset */

	for (size_t n = 0; cache->space && n < COUNT_OF(cache->head); n++) {
		slots->head[n] = HEAD_NONE;
		slots->pc[n] = 0;
	}
	cache->space = space;
	cache->generation = space->generation;
}

/* Returns NULL if there is no cache, or if this walk has interrupted one that is using it. */
INLINE struct unspool_cache *cache_claim(struct unspool_cache *cache,
					 const struct unspool_space *space)
{
	if (!cache || RARELY(cache->busy))
		return NULL;
	cache->busy = true;
	INTERRUPT_FENCE();
	if (RARELY(cache->space != space || cache->generation != space->generation))
		cache_empty(cache, space);
	return cache;
}

INLINE void cache_release(struct unspool_cache *cache)
{
	INTERRUPT_FENCE();
	if (cache)
		cache->busy = false;
}

/* Code that lies together spreads evenly, which a hash would not do. */
INLINE size_t cache_home(unspool_addr pc)
{
	return (size_t)(pc >> 5) % UNSPOOL_CACHE_SLOTS;
}

INLINE size_t cache_next(size_t slot)
{
	return (slot + 1) % UNSPOOL_CACHE_SLOTS;
}

/* A walk through the cache. */
struct cache_walk {
	struct unspool_cache *cache;
	size_t callee; /* the slot of the frame before */
};

/*
 * First tries the slot of whoever last called the frame before. When that is right, the processor
 * need not wait for one return address before it goes after the next.
 */
ALWAYS_INLINE head_t cache_find(struct cache_walk *walk, unspool_addr pc)
{
	struct unspool_cache *cache = walk->cache;
	size_t slot = cache->caller[walk->callee];

	if (RARELY(slot >= UNSPOOL_CACHE_SLOTS) || RARELY(cache->pc[slot] != pc)) {
		slot = cache_home(pc);
		for (unsigned ways = CACHE_WAYS; RARELY(cache->pc[slot] != pc);
		     slot = cache_next(slot))
			if (!--ways || !cache->head[slot])
				return HEAD_NONE;
		cache->caller[walk->callee] = (uint16_t)slot;
	}
	walk->callee = slot;
	return cache->head[slot];
}

/* The slot that has @pc, or else the one to give it. */
INLINE size_t cache_slot(struct unspool_cache *cache, unspool_addr pc)
{
	size_t slot = cache_home(pc);

	for (unsigned ways = CACHE_WAYS; cache->head[slot] && cache->pc[slot] != pc;) {
		if (!--ways)
			return (slot - cache->victim++ % CACHE_WAYS) % UNSPOOL_CACHE_SLOTS;
		slot = cache_next(slot);
	}
	return slot;
}

/* False if it knew that already. */
INLINE bool cache_keep(struct unspool_cache *cache, unspool_addr pc, head_t head)
{
	size_t slot = cache_slot(cache, pc);
	bool is_new = cache->pc[slot] != pc;

	cache->pc[slot] = pc;
	cache->head[slot] = head;
	return is_new;
}

#endif
