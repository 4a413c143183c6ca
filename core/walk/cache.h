/* SPDX-License-Identifier: MIT */
/*
 * The cache of heads, by return address. An address lives in the slot that its low bits name, or
 * in one of the next few. Each part of a head has its own array, so that the way from one return
 * address to the next is a mask and two loads.
 */
#ifndef UNSPOOL_WALK_CACHE_H
#define UNSPOOL_WALK_CACHE_H

#include "../base/head.h"

#define NO_SLOT	  ((size_t)-1)
#define KIND_BITS 3 /* of the CFA's offset, which is whole words; an empty slot has none */

_Static_assert(sizeof(struct unspool_cache) <= 16384, "the cache has outgrown its promise");

/* An interrupt must see the cache as busy for as long as it is being changed. */
#define INTERRUPT_FENCE() __atomic_signal_fence(__ATOMIC_SEQ_CST)

/* Returns NULL if there is no cache, or if this walk has interrupted one that is using it. */
INLINE struct unspool_cache *cache_claim(struct unspool_cache *cache,
					 const struct unspool_space *space)
{
	if (!cache || cache->busy)
		return NULL;
	cache->busy = true;
	INTERRUPT_FENCE();

	if (RARELY(cache->space != space || cache->generation != space->generation)) {
		volatile struct unspool_cache *slots =
			cache; /* or the loop becomes calls to memset */

		for (size_t n = 0; cache->space && n < COUNT_OF(cache->cfa); n++) {
			slots->cfa[n] = 0;
			slots->pc[n] = 0;
		}
		cache->space = space;
		cache->generation = space->generation;
	}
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
	return (size_t)(pc >> 5) % UNSPOOL_CACHE_SETS;
}

/* The slot of @pc, or NO_SLOT. */
INLINE size_t cache_probe(const struct unspool_cache *cache, unspool_addr pc)
{
	size_t slot = cache_home(pc);

	while (RARELY(cache->pc[slot] != pc))
		if (++slot == cache_home(pc) + UNSPOOL_CACHE_WAYS)
			return NO_SLOT;
	return slot;
}

/*
 * First tries the slot that the frame at this @depth had in the last walk. When that is right, the
 * processor need not wait for one return address before it goes after the next.
 */
INLINE bool cache_find(struct unspool_cache *cache, size_t depth, unspool_addr pc,
		       struct head *head)
{
	uint16_t *last = &cache->path[depth % UNSPOOL_CACHE_PATH];
	size_t slot = *last % UNSPOOL_CACHE_SETS;

	if (cache->pc[slot] != pc) {
		slot = cache_probe(cache, pc);
		if (RARELY(slot == NO_SLOT))
			return false;
		*last = (uint16_t)slot;
	}
	head->ra = cache->ra[slot];
	head->fp = cache->fp[slot];
	head->kind = cache->cfa[slot] & KIND_BITS;
	head->cfa = (int16_t)(cache->cfa[slot] - head->kind);
	return !RARELY(head->kind != HEAD_FROM_SP) || head->kind != HEAD_NONE;
}

INLINE void cache_keep(struct unspool_cache *cache, unspool_addr pc, const struct head *head)
{
	size_t slot = cache_home(pc), home = slot;

	while (cache->cfa[slot] && cache->pc[slot] != pc) {
		if (++slot == home + UNSPOOL_CACHE_WAYS) {
			slot = home + cache->victim++ % UNSPOOL_CACHE_WAYS;
			break;
		}
	}
	cache->pc[slot] = pc;
	cache->ra[slot] = head->ra;
	cache->fp[slot] = head->fp;
	cache->cfa[slot] = (int16_t)((head->cfa & ~KIND_BITS) | (head->kind & KIND_BITS));
}

#endif
