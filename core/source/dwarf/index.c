// SPDX-License-Identifier: MIT
/* Sorting an index of FDEs, for sections that have no .eh_frame_hdr. */
#include "dwarf.h"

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

	used = list_fdes(module, &module->debug_frame, storage, words, used);
	count = (used - INDEX_PAIRS) / 2;
	shift = span_shift(text_size, count);
	spans = CONFIG_UNSPOOL_FAST ? (text_size >> shift) + 2 : 0;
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
