// SPDX-License-Identifier: MIT
/*
 * Prefetching a table. A walk cannot look up one return address until it has the one before, so it
 * would wait for memory once a frame. But the stack already holds them all: asking for the entry of
 * every word that points into the module lets those waits overlap. No result depends on this.
 */
#include "cache.h"
#include "walk.h"

#define CACHE_LINE 64

/* The tables of less code than this are mostly in the processor's cache, or quickly read whole. */
#define SMALL_TEXT   (256U << 10)
#define FEW_FRAMES   8
#define COMMON_HEADS 256 /* a map has them first */

#define MAX_CANDIDATES	 128	     /* dead frames leave about as many as there are live ones */
#define MAX_SEARCH_BYTES (16U << 10) /* of stack to look at */

/* Frames are pairs of words, and a return address is the second of a pair. */
#define BATCH_PAIRS 8
#define BATCH_BYTES (WORD_SIZE * 2 * BATCH_PAIRS)

struct candidates {
	unspool_addr at; /* how far the stack has been searched */
	size_t count;
	uint32_t offsets[MAX_CANDIDATES]; /* into the range */
};

/* Adds the words up to @end that lie in the range. Some of the words are padding. */
__attribute__((__no_sanitize_address__)) static void
list_candidates(const struct code_range *range, unspool_addr end, struct candidates *list)
{
	unspool_addr first = range->first, length = range->length, at = list->at;
	size_t count = list->count;

	if (end - at > MAX_SEARCH_BYTES)
		end = at + MAX_SEARCH_BYTES;
	for (; end - at >= BATCH_BYTES && count <= MAX_CANDIDATES - BATCH_PAIRS;
	     at += BATCH_BYTES) {
		const volatile unspool_addr *words = (const void *)(uintptr_t)(at | WORD_SIZE);

#pragma GCC unroll 8
		for (size_t n = 0; n < BATCH_PAIRS; n++) {
			unspool_addr offset = words[2 * n] - first;

			list->offsets[count] = (uint32_t)offset;
			count += offset < length;
		}
	}
	list->at = end - at < BATCH_BYTES ? end : at;
	list->count = count;
}

/* The array is often on the stack, and still has the PCs of the last walk. */
static void list_stack(const struct fast_walk *walk, struct candidates *list)
{
	unspool_addr out = (unspool_addr)(uintptr_t)walk->out;
	unspool_addr full = (unspool_addr)(uintptr_t)walk->full;

	list->at = walk->at.sp;
	if (list->at <= out && out < full && full <= walk->top && !(full % WORD_SIZE)) {
		list_candidates(&walk->range, out, list);
		if (list->at != out)
			return;
		list->at = full;
	}
	list_candidates(&walk->range, walk->top, list);
}

/* Any word names some slot, and it costs less to ask for that than to see if the word is code. */
__attribute__((__no_sanitize_address__)) INTERNAL NOINLINE void
prefetch_slots(const struct fast_walk *walk)
{
	struct cache_walk lookup;
	unspool_addr at = walk->at.sp, left = walk->top - at;

	cache_begin(&lookup, walk->cache);
	if (left > walk->cache->search_bytes)
		left = walk->cache->search_bytes;
	for (; left >= BATCH_BYTES; left -= BATCH_BYTES, at += BATCH_BYTES) {
		const volatile unspool_addr *words = (const void *)(uintptr_t)(at | WORD_SIZE);

#pragma GCC unroll 8
		for (size_t n = 0; n < BATCH_PAIRS; n++)
			__builtin_prefetch(
				slot_at(&lookup, (size_t)words[2 * n] & lookup.key_mask));
	}
}

static void prefetch_bytes(uintptr_t at, size_t size)
{
	for (size_t n = 0; n < size && n < SMALL_TEXT; n += CACHE_LINE)
		__builtin_prefetch((const void *)(at + n));
}

/* Where the bucket is for an @offset into the range. It is only ever prefetched. */
static uintptr_t bucket_address(const struct code_range *range, uint32_t offset)
{
	const struct unspool_module *module = range->module;
	uint32_t bucket = map_bucket(module, code_position(range, range->first) + offset);

	return (uintptr_t)packed_bytes(module) + field_bit(module, FIELD_BUCKET_HEAD, bucket) / 8;
}

static void prefetch_map(const struct code_range *range, const uint32_t *offsets, size_t count)
{
	uintptr_t heads = (uintptr_t)packed_bytes(range->module) + map_heads(range->module);
	uintptr_t first = bucket_address(range, 0);

	for (size_t n = 0; n < count; n++)
		__builtin_prefetch((const void *)bucket_address(range, offsets[n]));
	if (range->length < SMALL_TEXT)
		prefetch_bytes(first, bucket_address(range, (uint32_t)range->length) - first);
	prefetch_bytes(heads, COMMON_HEADS * sizeof(head_t));
}

INTERNAL NOINLINE FLATTEN unspool_addr prefetch_tables(const struct fast_walk *walk)
{
	const struct code_range *range = &walk->range;
	bool indexed = HAS_DWARF && !is_packed(range) && range->module->index.start;
	struct candidates list;

	list.at = walk->top;
	list.count = 0;
	if (walk->full - walk->out < FEW_FRAMES || (!indexed && !has_map(range)))
		return list.at;
	if (range->length >= SMALL_TEXT)
		list_stack(walk, &list);
	if (has_map(range))
		prefetch_map(range, list.offsets, list.count);
#if HAS_DWARF
	else
		dwarf_prefetch(range->module, list.offsets, list.count);
#endif
	return list.at;
}
