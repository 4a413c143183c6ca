// SPDX-License-Identifier: MIT
/* Decides which FDE or index entry describes each byte of code, and gathers their rows. */
#include "cfi.h"

#include "../target/isa.h"

const char *const cfi_section_names[CFI_KINDS] = { ".eh_frame", ".debug_frame", ".ARM.exidx" };

static void note_damage(struct image_cfi *cfi, unsigned stop)
{
	if (stop && !cfi->damaged++)
		cfi->damage = stop;
}

/* Some assembly begins its FDE at the function's symbol, which on Thumb is odd. */
static uint64_t address_mask(const struct image *image)
{
	return ~(uint64_t)isa_of(image)->thumb;
}

static bool fits_a_function(const struct image *image, const struct cfi_entry *entry)
{
	const struct symbol *function = image_function(image, entry->start);

	return function && function->start == entry->start && function->end == entry->end;
}

static bool same_rows(const struct image *image, const struct cfi_entry *a,
		      const struct cfi_entry *b)
{
	g_autoptr(GArray) left = array_of(struct row), right = array_of(struct row);

	image->target->rows(image, a, left);
	image->target->rows(image, b, right);
	return left->len && left->len == right->len &&
	       !memcmp(left->data, right->data, left->len * sizeof(struct row));
}

/*
 * Linkers leave the FDEs of discarded functions at address 0, where real code may also be. The
 * live one is the size of the function there, or with no size to go by, ends before the next
 * FDE. If that leaves several which differ, none is trusted.
 */
static const struct cfi_entry *live_entry_at_zero(const struct image *image, GArray *entries)
{
	const struct symbol *function = image_function(image, 0);
	const struct cfi_entry *live = NULL;
	uint64_t next = UINT64_MAX;

	if (ranges_find(image->data, 0) || (!function && image->functions->len))
		return NULL;
	for_each_in(struct cfi_entry, entry, entries)
		if (entry->start)
			next = MIN(next, entry->start);
	for_each_in(struct cfi_entry, entry, entries) {
		if (entry->start || !entry->end ||
		    (function && function->sized ? entry->end != function->end : entry->end > next))
			continue;
		if (live && !same_rows(image, live, entry))
			return NULL;
		live = entry;
	}
	return live;
}

static GArray *live_ranges(const struct image *image, struct image_cfi *cfi, enum cfi_kind kind)
{
	g_autoptr(GArray) entries = array_of(struct cfi_entry);
	GArray *ranges = array_of(struct cfi_range);
	const struct cfi_entry *at_zero;
	uint64_t mask = address_mask(image);

	note_damage(cfi, image->target->entries(image, kind, entries));
	at_zero = live_entry_at_zero(image, entries);
	for_each_in(struct cfi_entry, entry, entries) {
		/* A signal trampoline's FDE starts a byte early, which may be outside all code. */
		unsigned index = ranges_after(image->code, entry->start);
		struct cfi_range range = { .entry = *entry };

		if (index < image->code->len) {
			const struct range *code = &g_array_index(image->code, struct range, index);

			range.start = MAX(entry->start & mask, code->start);
			range.end = MIN(entry->end & mask, code->end);
		}
		if (range.start >= range.end || range.start > entry->start + 1 ||
		    (!entry->start && kind == CFI_DEBUG_FRAME && entry != at_zero))
			cfi->dead++;
		else
			g_array_append_val(ranges, range);
	}
	ranges_sort(ranges);
	return ranges;
}

/* Of two FDEs that overlap, one that fits a function wins; otherwise the later, as in a search. */
static void resolve_overlaps(const struct image *image, GArray *ranges)
{
	struct cfi_range *all = array_data(ranges);
	unsigned kept = 0;

	for_each_in(struct cfi_range, range, ranges) {
		struct cfi_range *last = kept ? &all[kept - 1] : NULL;

		if (last && range->start < last->end) {
			if (fits_a_function(image, &last->entry) &&
			    !fits_a_function(image, &range->entry))
				range->start = last->end;
			else
				last->end = range->start;
			if (last->start >= last->end)
				kept--;
		}
		if (range->start < range->end)
			all[kept++] = *range;
	}
	g_array_set_size(ranges, kept);
}

/* Adds the parts of @ranges that @claimed does not cover. */
static void claim(GArray *claimed, GArray *ranges)
{
	g_autoptr(GArray) added = array_of(struct cfi_range);

	for_each_in(struct cfi_range, range, ranges) {
		struct cfi_range part = *range;

		for (unsigned i = ranges_after(claimed, part.start); part.start < range->end; i++) {
			const struct cfi_range *next =
				i < claimed->len ? &g_array_index(claimed, struct cfi_range, i)
						 : NULL;

			part.end = next ? MIN(range->end, next->start) : range->end;
			if (part.start < part.end)
				g_array_append_val(added, part);
			part.start = next ? next->end : range->end;
		}
	}
	g_array_append_vals(claimed, added->data, added->len);
	ranges_sort(claimed);
}

struct image_cfi *cfi_load(const struct image *image)
{
	return cfi_load_kinds(image, ~0U);
}

struct image_cfi *cfi_load_kinds(const struct image *image, unsigned kinds)
{
	struct image_cfi *cfi = g_new0(struct image_cfi, 1);
	g_autoptr(GArray) rows = array_of(struct row);
	uint64_t mask = address_mask(image);

	cfi->ranges = array_of(struct cfi_range);
	cfi->rows = array_of(struct row);
	for (enum cfi_kind kind = 0; kind < CFI_KINDS; kind++) {
		g_autoptr(GArray) ranges = NULL;

		if (!(kinds >> kind & 1))
			continue;
		ranges = live_ranges(image, cfi, kind);
		resolve_overlaps(image, ranges);
		claim(cfi->ranges, ranges);
	}
	for_each_in(struct cfi_range, range, cfi->ranges) {
		g_array_set_size(rows, 0);
		note_damage(cfi, image->target->rows(image, &range->entry, rows));
		for_each_in(struct row, row, rows) {
			row->start = MAX(row->start & mask, range->start);
			row->end = MIN(row->end & mask, range->end);
			if (row->start < row->end)
				g_array_append_vals(cfi->rows, row, 1);
		}
	}
	return cfi;
}

void cfi_free(struct image_cfi *cfi)
{
	if (!cfi)
		return;
	g_array_unref(cfi->ranges);
	g_array_unref(cfi->rows);
	g_free(cfi);
}

bool cfi_require(const struct image *image, const struct image_cfi *cfi, GError **error)
{
	if (cfi->rows->len)
		return true;
	if (cfi->damaged)
		return fail(error, "%s: its CFI cannot be read: %s", image->path,
			    image->target->stop_name(cfi->damage));
	return fail(error, "%s: it has no CFI; %s", image->path, CFI_ADVICE);
}
