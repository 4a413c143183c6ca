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

/*
 * Adds the words from @at up to @end that lie in the stretch to the @count in @offsets, as offsets
 * into it. Some of the words are padding.
 */
__attribute__((__no_sanitize_address__)) static size_t
list_candidates(const struct stretch *stretch, unspool_addr at, unspool_addr end, uint32_t *offsets,
		size_t count)
{
	const volatile unspool_addr *words = (const volatile unspool_addr *)(uintptr_t)at;
	unspool_addr first = stretch->first, length = stretch->length;
	unspool_addr left = end - at < MAX_WARM_BYTES ? end - at : MAX_WARM_BYTES;

	words += !(at & WORD_SIZE);
	for (; left >= BATCH_BYTES && count <= MAX_CANDIDATES - BATCH_PAIRS; left -= BATCH_BYTES) {
#pragma GCC unroll 8
		for (unsigned n = 0; n < BATCH_PAIRS; n++, words += 2) {
			unspool_addr offset = *words - first;

			offsets[count] = (uint32_t)offset;
			count += offset < length;
		}
	}
	return count;
}

/* The array is often on the stack, and still has the PCs of the last walk. */
static size_t list_stack(const struct dash *dash, uint32_t *offsets)
{
	unspool_addr out = (unspool_addr)(uintptr_t)dash->out, at = dash->at.sp;
	unspool_addr full = (unspool_addr)(uintptr_t)dash->full;
	size_t count = 0;

	if (at <= out && out < full && full <= dash->top && !(full % WORD_SIZE)) {
		count = list_candidates(&dash->stretch, at, out, offsets, count);
		at = full;
	}
	return list_candidates(&dash->stretch, at, dash->top, offsets, count);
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

INTERNAL NOINLINE FLATTEN void dash_warm(const struct dash *dash)
{
	const struct unspool_module *module = dash->stretch.module;
	const struct stretch *stretch = &dash->stretch;
	bool indexed = CONFIG_UNSPOOL_DWARF && !is_packed(stretch) && module->index.start;
	uint32_t offsets[MAX_CANDIDATES];
	size_t count;

	if (dash->full - dash->out < FEW_FRAMES || (!indexed && !has_map(stretch)))
		return;
	count = stretch->length < SMALL_TEXT ? 0 : list_stack(dash, offsets);
	if (has_map(stretch))
		warm_map(stretch, offsets, count);
#if CONFIG_UNSPOOL_DWARF
	else
		dwarf_warm(module, offsets, count);
#endif
}
