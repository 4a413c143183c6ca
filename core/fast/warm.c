// SPDX-License-Identifier: MIT
/*
 * Warming a table. A walk cannot look up one return address until it has the one before, so it
 * would wait for memory once a frame. But the stack already holds them all: asking for the entry of
 * every word that points into the module lets those waits overlap. No result depends on this.
 */
#include "dash.h"

#define CACHE_LINE 64

/* The tables of less code than this are mostly in the processor's cache, or quickly read whole. */
#define SMALL_TEXT   (256U << 10)
#define FEW_FRAMES   8
#define COMMON_HEADS 256 /* a map has them first */

#define MAX_CANDIDATES 128	   /* dead frames leave about as many as there are live ones */
#define MAX_WARM_BYTES (16U << 10) /* of stack to look at */

/* Frames are pairs of words, and a return address is the second of a pair. */
#define BATCH_PAIRS 8
#define BATCH_BYTES (WORD_SIZE * 2 * BATCH_PAIRS)

struct candidates {
	unspool_addr at; /* how far the stack has been searched */
	size_t count;
	uint32_t offsets[MAX_CANDIDATES]; /* into the stretch */
};

/* Adds the words up to @end that lie in the stretch. Some of the words are padding. */
__attribute__((__no_sanitize_address__)) static void
list_candidates(const struct stretch *stretch, unspool_addr end, struct candidates *list)
{
	unspool_addr first = stretch->first, length = stretch->length, at = list->at;
	size_t count = list->count;

	if (end - at > MAX_WARM_BYTES)
		end = at + MAX_WARM_BYTES;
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
static void list_stack(const struct dash *dash, struct candidates *list)
{
	unspool_addr out = (unspool_addr)(uintptr_t)dash->out;
	unspool_addr full = (unspool_addr)(uintptr_t)dash->full;

	list->at = dash->at.sp;
	if (list->at <= out && out < full && full <= dash->top && !(full % WORD_SIZE)) {
		list_candidates(&dash->stretch, out, list);
		if (list->at != out)
			return;
		list->at = full;
	}
	list_candidates(&dash->stretch, dash->top, list);
}

static void warm_bytes(uintptr_t at, size_t size)
{
	for (size_t n = 0; n < size && n < SMALL_TEXT; n += CACHE_LINE)
		__builtin_prefetch((const void *)(at + n));
}

/* Where the bucket is for an @offset into the stretch. It is only ever prefetched. */
static uintptr_t bucket_address(const struct stretch *stretch, uint32_t offset)
{
	const struct unspool_module *module = stretch->module;
	uint32_t bucket = map_bucket(module, stretch_position(stretch, stretch->first) + offset);

	return (uintptr_t)packed_bytes(module) + field_bit(module, FIELD_BUCKET_HEAD, bucket) / 8;
}

static void warm_map(const struct stretch *stretch, const uint32_t *offsets, size_t count)
{
	uintptr_t heads = (uintptr_t)packed_bytes(stretch->module) + map_heads(stretch->module);
	uintptr_t first = bucket_address(stretch, 0);

	for (size_t n = 0; n < count; n++)
		__builtin_prefetch((const void *)bucket_address(stretch, offsets[n]));
	if (stretch->length < SMALL_TEXT)
		warm_bytes(first, bucket_address(stretch, (uint32_t)stretch->length) - first);
	warm_bytes(heads, COMMON_HEADS * sizeof(head_t));
}

INTERNAL NOINLINE FLATTEN unspool_addr dash_warm(const struct dash *dash)
{
	const struct stretch *stretch = &dash->stretch;
	bool indexed = HAS_DWARF && !is_packed(stretch) && stretch->module->index.start;
	struct candidates list;

	list.at = dash->top;
	list.count = 0;
	if (dash->full - dash->out < FEW_FRAMES || (!indexed && !has_map(stretch)))
		return list.at;
	if (stretch->length >= SMALL_TEXT)
		list_stack(dash, &list);
	if (has_map(stretch))
		warm_map(stretch, list.offsets, list.count);
#if HAS_DWARF
	else
		dwarf_warm(stretch->module, list.offsets, list.count);
#endif
	return list.at;
}
