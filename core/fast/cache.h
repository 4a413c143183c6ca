/* SPDX-License-Identifier: MIT */
/*
 * The cache of heads, by return address. An address lives in the slot that its low bits name, or
 * in one of the next few. An empty slot has HEAD_NONE.
 */
#ifndef UNSPOOL_FAST_CACHE_H
#define UNSPOOL_FAST_CACHE_H

#include "../base/head.h"

#define CACHE_WAYS 8
#define HOME_SHIFT 4
#define MAX_ORDER  15 /* of the times that a cache has been doubled */

/* An interrupt must see the cache as busy for as long as it is being changed. */
#define INTERRUPT_FENCE() __atomic_signal_fence(__ATOMIC_SEQ_CST)

/* cache.c */
INTERNAL void cache_empty(struct unspool_cache *cache, const struct unspool_space *space);

/* The number of slots, less one. A cache that is zeroed, or trampled, has only its own. */
INLINE size_t cache_mask(const struct unspool_cache *cache)
{
	bool intact = (cache->order ^ cache->order_check) == 0xff;

	return ((size_t)UNSPOOL_CACHE_SLOTS << (intact ? cache->order & MAX_ORDER : 0)) - 1;
}

/* Those of a larger cache run on past the end of the structure. */
INLINE struct unspool_cache_slot *cache_slots(struct unspool_cache *cache)
{
	return (void *)((char *)cache + __builtin_offsetof(struct unspool_cache, slots));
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
INLINE size_t cache_home(unspool_addr pc, size_t mask)
{
	return (size_t)(pc >> HOME_SHIFT) & mask;
}

/* A walk through the cache. A key is the number of a slot, shifted left by HOME_SHIFT. */
struct cache_walk {
	struct unspool_cache_slot *slots;
	size_t key_mask;
	uint32_t *caller; /* the key of the home of whoever last called the frame before */
	unsigned wrong_guesses;
};

ALWAYS_INLINE void cache_begin(struct cache_walk *walk, struct unspool_cache *cache)
{
	walk->slots = cache_slots(cache);
	walk->key_mask = cache_mask(cache) << HOME_SHIFT;
	walk->caller = &cache->first;
	walk->wrong_guesses = 0;
}

/* On a 64-bit target a key is the slot's offset, which saves two shifts a frame. */
ALWAYS_INLINE struct unspool_cache_slot *slot_at(const struct cache_walk *walk, size_t key)
{
	if (sizeof(*walk->slots) == 1U << HOME_SHIFT)
		return (void *)((char *)walk->slots + key);
	return &walk->slots[key >> HOME_SHIFT];
}

/* The compiler cannot see that this equals @value, so it cannot use either in the other's place. */
ALWAYS_INLINE size_t opaque(size_t value)
{
	__asm__("" : "+r"(value));
	return value;
}

/*
 * Guesses that the caller is the same as last time. When that is right, the processor need not
 * wait for one return address before it goes after the next. A wrong guess reads no slot.
 */
ALWAYS_INLINE head_t cache_find(struct cache_walk *walk, unspool_addr pc)
{
	size_t key = *walk->caller, home = (size_t)pc & walk->key_mask;

	if (RARELY(opaque(key) != home)) {
		key = home;
		*walk->caller = (uint32_t)home;
		walk->wrong_guesses++;
	}
	for (unsigned ways = CACHE_WAYS; RARELY(slot_at(walk, key)->pc != pc);) {
		if (!--ways || !slot_at(walk, key)->head)
			return HEAD_NONE;
		key = (key + (1U << HOME_SHIFT)) & walk->key_mask;
	}
	walk->caller = &slot_at(walk, key)->caller;
	return slot_at(walk, key)->head;
}

/* The slot that has @pc, or else the one to give it. */
INLINE struct unspool_cache_slot *cache_slot(struct unspool_cache *cache, unspool_addr pc)
{
	struct unspool_cache_slot *slots = cache_slots(cache);
	size_t mask = cache_mask(cache), n = cache_home(pc, mask);

	for (unsigned ways = CACHE_WAYS; slots[n].head && slots[n].pc != pc; n = (n + 1) & mask)
		if (!--ways)
			return &slots[(n - cache->victim++ % CACHE_WAYS) & mask];
	return &slots[n];
}

/* False if it knew that already. */
INLINE bool cache_keep(struct unspool_cache *cache, unspool_addr pc, head_t head)
{
	struct unspool_cache_slot *slot = cache_slot(cache, pc);
	bool is_new = slot->pc != pc;

	cache->used += !slot->head;
	slot->pc = pc;
	slot->head = head;
	return is_new;
}

#endif
