/* SPDX-License-Identifier: MIT */
/*
 * The cache of heads, by return address. An address lives in the slot that its low bits name, or
 * in one of the next few. Each part of a head has its own array, so that the way from one return
 * address to the next is a mask and two loads.
 */
#ifndef UNSPOOL_WALK_CACHE_H
#define UNSPOOL_WALK_CACHE_H

#include "../base/head.h"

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
		volatile int16_t *cfa = cache->cfa; /* or the loop becomes a call to memset */

		for (size_t n = 0; cache->space && n < COUNT_OF(cache->cfa); n++)
			cfa[n] = 0;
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

/* Where instructions are aligned, the lowest bits of an address tell nothing apart. */
INLINE size_t cache_home(unspool_addr pc)
{
	return (size_t)(HAS_LINK_REGISTER ? pc >> 2 : pc) % UNSPOOL_CACHE_SETS;
}

INLINE bool cache_find(const struct unspool_cache *cache, unspool_addr pc, struct head *head)
{
	size_t slot = cache_home(pc);

	if (RARELY(cache->pc[slot] != pc)) {
		while (cache->pc[++slot] != pc)
			if (slot == cache_home(pc) + UNSPOOL_CACHE_WAYS - 1)
				return false;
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
