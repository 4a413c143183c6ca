// SPDX-License-Identifier: MIT
#include "table.h"

#include "../analysis/analysis.h"

/* With the map, unwind data may take this many percent of what the CFI does. */
#define FAST_BUDGET 65

struct coverage {
	uint64_t code, covered;
};

static void measure(struct coverage *coverage, const struct image *image,
		    const struct image_cfi *cfi, uint64_t start, uint64_t end)
{
	coverage->code += end - start - ranges_cover(image->data, start, end);
	coverage->covered += ranges_cover(cfi->rows, start, end);
}

bool pack_require_cfi(const struct image *image, const struct image_cfi *cfi, GError **error)
{
	struct coverage coverage = { 0 };

	if (!cfi_require(image, cfi, error))
		return false;
	/* Sections of code may hold constants too, so functions are the better measure. */
	for_each_in(struct symbol, function, image->functions)
		if (function->sized)
			measure(&coverage, image, cfi, function->start, function->end);
	if (!coverage.code)
		for_each_in(struct range, range, image->code)
			measure(&coverage, image, cfi, range->start, range->end);
	if (coverage.covered >= coverage.code / 2)
		return true;
	return fail(error, "%s: only %u%% of its code has CFI; %s", image->path,
		    (unsigned)(100 * coverage.covered / coverage.code), CFI_ADVICE);
}

static size_t map_budget(const struct table *table)
{
	const struct image *image = table->image;
	size_t cfi = MAX(image->cfi[CFI_EH_FRAME].size + image->eh_frame_hdr.size,
			 image->cfi[CFI_DEBUG_FRAME].size);
	size_t budget = cfi * FAST_BUDGET / 100;

	return budget > table->bytes->len ? budget - table->bytes->len : 0;
}

/* A field is read from two whole words, and the last must not run off the end. */
static void pad_fields(struct table *table)
{
	table_grow_aligned(table, PACKED_WORD_SIZE, PACKED_WORD_SIZE);
}

static void write_table(struct table *table, GArray *rows, const struct pack_options *options,
			struct pack_report *report)
{
	g_autoptr(GHashTable) rules = table_add_layouts(table, rows);
	const struct span *space = &table->image->reserved;

	table_add_spans(table, rows, rules);
	pad_fields(table);
	report->unwind_bytes = table->bytes->len;
	if (options->fast && !table->overflowed) {
		table_add_map(table, rows, map_budget(table));
		pad_fields(table);
	}
	report->map_bytes = table->bytes->len - report->unwind_bytes;
	if (!options->no_names && table->image->functions->len) {
		table_add_names(table);
		pad_fields(table);
	}
	report->name_bytes = table->bytes->len - report->unwind_bytes - report->map_bytes;
	report->functions = table->image->functions->len;
	report->features = table->features;
	report->rows = rows->len;
	report->rules = g_hash_table_size(rules);

	table_set_word(table, PACKED_AT_SIZE, table->bytes->len);
	if (options->embedded)
		table_set_range(table, PACKED_AT_SELF,
				&(struct placed_range){ space->address,
							space->address + table->bytes->len, 0 });
}

GBytes *pack_rows(const struct image *image, GArray *rows, const struct pack_options *options,
		  struct pack_report *report, GError **error)
{
	struct pack_report unwanted;
	struct table table;
	GBytes *packed = NULL;

	if (table_begin(&table, image, error)) {
		write_table(&table, rows, options, report ? report : &unwanted);
		if (table.overflowed)
			fail(error,
			     "it has a frame of 2 GiB or more, or too many rules for a table");
		else
			packed = g_byte_array_free_to_bytes(g_steal_pointer(&table.bytes));
	}
	table_clear(&table);
	if (!packed)
		g_prefix_error(error, "%s: ", image->path);
	return packed;
}

GBytes *pack_image(const struct image *image, const struct pack_options *options,
		   struct pack_report *report, GError **error)
{
	g_autoptr(ImageCfi) cfi = cfi_load(image);

	if (!options->force && !pack_require_cfi(image, cfi, error))
		return NULL;
	if (report)
		*report = (struct pack_report){ 0 };
	if (!options->as_is) {
		g_autoptr(Analysis) analysis = analysis_run(image, cfi);

		for_each_in(struct finding, finding, analysis->findings)
			if (report)
				++*(finding->stated ? &report->corrected : &report->filled);
		return pack_rows(image, analysis->rows, options, report, error);
	}
	return pack_rows(image, cfi->rows, options, report, error);
}
