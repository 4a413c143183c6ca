// SPDX-License-Identifier: MIT
/* The index of FDEs in the caller's storage, which serves where there is no .eh_frame_hdr. */
#include "dwarf.h"

/*
 * An index, in 32-bit words. Addresses count from the start of the module's text.
 *
 *	count, shift
 *	count pairs: an FDE's start, and its offset in its section
 *	for each 1 << shift bytes of text, and once more: the last pair that starts at or below it
 */
enum {
	INDEX_COUNT,
	INDEX_SHIFT,
	INDEX_PAIRS
};

#define INDEX_MAX_OFFSET  0x7fffffffU
#define INDEX_DEBUG_FRAME 0x80000000U /* in the offset: which section it is in */

/* The number of pairs, or 0 if there is no index or they do not fit it. */
static size_t index_pairs(const struct unspool_module *module)
{
	const uint32_t *index = module->index.start;
	size_t words = bytes_size(&module->index) / sizeof(*index);

	return words > INDEX_PAIRS && index[INDEX_COUNT] <= (words - INDEX_PAIRS) / 2
		       ? index[INDEX_COUNT]
		       : 0;
}

/* The two words that say which pairs can hold the text at @offset, or NULL. */
static const uint32_t *index_span(const struct unspool_module *module, uint32_t offset)
{
	const uint32_t *index = module->index.start;
	size_t span =
		INDEX_PAIRS + 2 * (size_t)index[INDEX_COUNT] + (offset >> index[INDEX_SHIFT] % 32);

	return span + 1 < bytes_size(&module->index) / sizeof(*index) ? &index[span] : NULL;
}

INTERNAL bool search_index(struct section *section, unspool_addr pc, size_t *offset)
{
	const struct unspool_module *module = section->module;
	const uint32_t *pair = module->index.start, *span;
	size_t count = index_pairs(module);

	pc -= module->text.start;
	if (!count || pc > INDEX_MAX_OFFSET || pc < pair[INDEX_PAIRS])
		return false;
	pair += INDEX_PAIRS;
	span = HAS_FAST ? index_span(module, (uint32_t)pc) : NULL;
	if (span && span[0] <= span[1] && span[1] < count) {
		pair += 2 * (size_t)span[0];
		count = span[1] - span[0] + 1;
	}

	for (; count > 1; count -= count / 2)
		pair += count / 2 * 2 & -(size_t)(pair[count / 2 * 2] <= pc);
	if (pair[1] & INDEX_DEBUG_FRAME)
		section->bytes = &module->debug_frame;
	*offset = pair[1] & INDEX_MAX_OFFSET;
	return true;
}

/* One level at a time, so that the misses of each level overlap. */
INTERNAL void dwarf_prefetch(const struct unspool_module *module, uint32_t *offsets, size_t count)
{
	const uint32_t *pairs = (const uint32_t *)module->index.start + INDEX_PAIRS;
	size_t pair_count = index_pairs(module);

	for (size_t n = 0; pair_count && n < count; n++) {
		const uint32_t *span = index_span(module, offsets[n]);

		offsets[n] = span && *span < pair_count ? *span : 0;
	}
	for (size_t n = 0; pair_count && n < count; n++) {
		uintptr_t fde =
			(uintptr_t)module->eh_frame.start + pairs[2 * (size_t)offsets[n] + 1];

		/* A span has a few FDEs, which lie together. */
		for (uintptr_t line = 0; line < 4; line++)
			__builtin_prefetch((const void *)(fde + 64 * line));
	}
}

/* Entry n is the words 2n and 2n + 1, and is sorted by the first. */
static void swap_entries(uint32_t *a, uint32_t *b)
{
	for (unsigned word = 0; word < 2; word++) {
		uint32_t kept = a[word];

		a[word] = b[word];
		b[word] = kept;
	}
}

static void sift_down(uint32_t *entries, size_t parent, size_t count)
{
	for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
		if (child + 1 < count && entries[2 * child] < entries[2 * child + 2])
			child++;
		if (entries[2 * parent] >= entries[2 * child])
			return;
		swap_entries(&entries[2 * parent], &entries[2 * child]);
	}
}

/* Heapsort: no recursion, no extra memory and no bad case. */
static void sort_entries(uint32_t *entries, size_t count)
{
	for (size_t parent = count / 2; parent--;)
		sift_down(entries, parent, count);
	while (count > 1) {
		swap_entries(entries, &entries[2 * --count]);
		sift_down(entries, 0, count);
	}
}

/* Appends to the @used words of @storage, and counts on past its end. */
static size_t list_fdes(const struct unspool_module *module, const struct unspool_bytes *bytes,
			uint32_t *storage, size_t words, size_t used)
{
	uint32_t section = bytes == &module->debug_frame ? INDEX_DEBUG_FRAME : 0;
	struct fde fde;

	fde_open(&fde, NULL, module, bytes);
	for (size_t offset = 0, next = 0; offset < bytes_size(bytes) && offset <= INDEX_MAX_OFFSET;
	     offset = next) {
		if (fde_parse(&fde, &next) || !fde.size || fde_may_be_dead(&fde) ||
		    fde.start - module->text.start > INDEX_MAX_OFFSET)
			continue;
		used += 2;
		if (used <= words) {
			storage[used - 2] = (uint32_t)(fde.start - module->text.start);
			storage[used - 1] = (uint32_t)offset | section;
		}
	}
	return used;
}

/* Spans hold two to four functions on average, and make a search start close to its goal. */
static unsigned span_shift(uint32_t text_size, size_t count)
{
	unsigned shift = 0;

	while (shift < 31 && text_size >> shift > count / 2)
		shift++;
	return shift;
}

static void list_spans(const uint32_t *pairs, size_t count, unsigned shift, uint32_t *spans,
		       size_t span_count)
{
	uint32_t pair = 0;

	for (size_t span = 0; span < span_count; span++) {
		while (pair + 1 < count && (pairs[2 * pair + 2] - 1) >> shift < span)
			pair++;
		spans[span] = pair;
	}
}

UNSPOOL_API size_t unspool_index(struct unspool_module *module, uint32_t *storage, size_t words)
{
	unspool_addr size = module->text.end - module->text.start;
	uint32_t text_size = size < INDEX_MAX_OFFSET ? (uint32_t)size : INDEX_MAX_OFFSET;
	size_t used = list_fdes(module, &module->eh_frame, storage, words, INDEX_PAIRS);
	size_t count, spans;
	unsigned shift;

	if (HAS_DEBUG_FRAME)
		used = list_fdes(module, &module->debug_frame, storage, words, used);
	count = (used - INDEX_PAIRS) / 2;
	shift = span_shift(text_size, count);
	spans = HAS_FAST ? (text_size >> shift) + 2 : 0;
	if (!count || used + spans > words)
		return count ? used + spans : 0;

	storage[INDEX_COUNT] = (uint32_t)count;
	storage[INDEX_SHIFT] = shift;
	sort_entries(storage + INDEX_PAIRS, count);
	list_spans(storage + INDEX_PAIRS, count, shift, storage + used, spans);
	module->index.start = storage;
	module->index.end = storage + used + spans;
	return used + spans;
}
