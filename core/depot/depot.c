// SPDX-License-Identifier: MIT
/* Saving traces in a depot, and finding them again. */
#include "depot.h"

#define MAX_DEPOT_BYTES	 (1UL << 30)
#define BYTES_PER_BUCKET 128
#define ENTRY_WORDS	 ((uint32_t)(sizeof(struct depot_entry) / WORD_SIZE))
#define HASH_MULTIPLIER	 0x9e3779b1U /* 2^32 over the golden ratio */

/* It may fail although @word held @expected, so every caller tries again. */
static bool compare_and_swap(uint32_t *word, uint32_t expected, uint32_t value)
{
#ifdef __aarch64__
	/* Compilers for Linux turn the built-in into a call to libgcc. */
	uint32_t status;

	__asm__ volatile("ldaxr %w0, %1\n\teor %w0, %w0, %w2\n\tcbnz %w0, 1f\n\t"
			 "stlxr %w0, %w3, %1\n1:"
			 : "=&r"(status), "+Q"(*word)
			 : "r"(expected), "r"(value)
			 : "memory");
	return !status;
#else
	return __atomic_compare_exchange_n(word, &expected, value, true, __ATOMIC_ACQ_REL,
					   __ATOMIC_RELAXED);
#endif
}

static void count_one(uint32_t *counter)
{
	uint32_t count;

	do
		count = load_shared(counter);
	while (count != ~0U && !compare_and_swap(counter, count, count + 1));
}

INTERNAL bool depot_open(const struct unspool_depot *depot, struct depot_view *view)
{
	uint32_t size = (uint32_t)(depot->size < MAX_DEPOT_BYTES ? depot->size : MAX_DEPOT_BYTES);

	view->words = depot->memory;
	view->table = (void *)depot->memory;
	view->bucket_count = 2;
	while (view->bucket_count * 2 <= size / BYTES_PER_BUCKET)
		view->bucket_count *= 2;
	view->first = (uint32_t)((sizeof(*view->table) + view->bucket_count * sizeof(uint32_t)) /
				 WORD_SIZE);
	view->end = (uint32_t)(size / WORD_SIZE);
	return depot->memory && view->first <= view->end;
}

static bool entry_fits(const struct depot_view *view, uint32_t handle, size_t depth)
{
	return handle >= view->first && handle <= view->end && view->end - handle >= ENTRY_WORDS &&
	       view->end - handle - ENTRY_WORDS >= depth;
}

INTERNAL struct depot_entry *depot_entry(const struct depot_view *view, struct depot_chain *chain)
{
	struct depot_entry *entry;

	if (chain->steps++ > view->end || !entry_fits(view, chain->handle, 0))
		return NULL;
	entry = (void *)(view->words + chain->handle);
	return entry_fits(view, chain->handle, entry->depth) ? entry : NULL;
}

static uint32_t hash_trace(const unspool_addr *pcs, size_t depth)
{
	uint32_t hash = 0;

	for (size_t n = 0; n < depth; n++) {
		hash = (hash + (uint32_t)pcs[n]) * HASH_MULTIPLIER;
		hash ^= hash >> 16;
	}
	return hash;
}

static uint32_t *bucket_of(const struct depot_view *view, uint32_t hash)
{
	return &view->table->buckets[hash & (view->bucket_count - 1)];
}

static bool holds_trace(const struct depot_entry *entry, const unspool_addr *pcs, size_t depth)
{
	if (entry->depth != depth)
		return false;
	while (depth && entry->pcs[depth - 1] == pcs[depth - 1])
		depth--;
	return !depth;
}

/* Counts the trace once more if it is in the chain from @handle, and returns its own handle. */
static uint32_t count_known(const struct depot_view *view, uint32_t handle, uint32_t hash,
			    const unspool_addr *pcs, size_t depth)
{
	struct depot_chain chain = { handle, 0 };

	for (struct depot_entry *entry; (entry = depot_entry(view, &chain));
	     chain.handle = entry->next) {
		if (entry->hash == hash && holds_trace(entry, pcs, depth)) {
			count_one(&entry->count);
			return chain.handle;
		}
	}
	return 0;
}

/* An entry that is in no bucket yet, or 0 if there is no room. */
static uint32_t new_entry(const struct depot_view *view, uint32_t hash, const unspool_addr *pcs,
			  size_t depth)
{
	volatile struct depot_entry *entry; /* or the loop becomes a call to memcpy */
	uint32_t used;

	do {
		used = load_shared(&view->table->used);
		if (!entry_fits(view, view->first + used, depth))
			return 0;
	} while (!compare_and_swap(&view->table->used, used, used + ENTRY_WORDS + (uint32_t)depth));

	entry = (void *)(view->words + view->first + used);
	entry->hash = hash;
	entry->count = 1;
	entry->depth = (uint32_t)depth;
	for (size_t n = 0; n < depth; n++)
		entry->pcs[n] = pcs[n];
	return view->first + used;
}

/* If two callers add one trace at the same moment, the loser's entry is left unused. */
UNSPOOL_API uint32_t unspool_depot_save(const struct unspool_depot *depot, const unspool_addr *pcs,
					size_t depth)
{
	uint32_t hash = hash_trace(pcs, depth), added = 0, front;
	struct depot_view view;

	if (!depot_open(depot, &view))
		return UNSPOOL_DEPOT_FULL;
	do {
		uint32_t known;

		front = load_shared(bucket_of(&view, hash));
		known = count_known(&view, front, hash, pcs, depth);
		if (known)
			return known;
		added = added ? added : new_entry(&view, hash, pcs, depth);
		if (!added) {
			count_one(&view.table->dropped);
			return UNSPOOL_DEPOT_FULL;
		}
		((struct depot_entry *)(view.words + added))->next = front;
	} while (!compare_and_swap(bucket_of(&view, hash), front, added));
	return added;
}

/* A number that merely points among the entries is no handle: its bucket must lead to it. */
static const struct depot_entry *find_entry(const struct depot_view *view, uint32_t handle)
{
	struct depot_chain chain = { handle, 0 };
	const struct depot_entry *entry = depot_entry(view, &chain);

	if (!entry)
		return NULL;
	chain.handle = load_shared(bucket_of(view, entry->hash));
	while ((entry = depot_entry(view, &chain)) && chain.handle != handle)
		chain.handle = entry->next;
	return entry;
}

UNSPOOL_API struct unspool_saved unspool_depot_get(const struct unspool_depot *depot,
						   uint32_t handle)
{
	struct depot_view view;
	const struct depot_entry *entry =
		depot_open(depot, &view) ? find_entry(&view, handle) : NULL;
	struct unspool_saved saved;

	saved.pcs = entry ? entry->pcs : NULL;
	saved.depth = entry ? entry->depth : 0;
	saved.count = entry ? load_shared(&entry->count) : 0;
	return saved;
}
