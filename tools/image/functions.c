// SPDX-License-Identifier: MIT
/* The one name that each address goes by. Hand-written code often has labels alone, or false sizes.
 */
#include "../target/isa.h"
#include "internal.h"

/* Among aliases: one with a size, a function, the one that is exported, then the plainest. */
static int by_start_and_merit(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;
	const int keys[] = {
		COMPARE(a->start, b->start),
		COMPARE(b->sized, a->sized),
		COMPARE(b->function, a->function),
		COMPARE(strspn(a->name, "_"), strspn(b->name, "_")),
		COMPARE(a->weak, b->weak),
		COMPARE(b->global, a->global),
		COMPARE(b->hidden, a->hidden),
		COMPARE(strlen(a->name), strlen(b->name)),
	};

	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
		if (keys[i])
			return keys[i];
	return strcmp(a->name, b->name);
}

/* Where code that runs on from @start must end. At or before @start if that is data. */
static uint64_t label_limit(const struct image *image, uint64_t start)
{
	const struct image_section *section = ranges_find(image->sections, start);
	const struct range *code = ranges_find(image->code, start);
	unsigned data = ranges_after(image->data, start);
	uint64_t limit = code ? MIN(code->end, section->end) : start;

	if (data < image->data->len)
		limit = MIN(limit, g_array_index(image->data, struct range, data).start);
	return limit;
}

/* The code of each FDE. Those of discarded functions are at address 0, and so none there counts. */
static GArray *described_code(const struct image *image)
{
	g_autoptr(GArray) entries = array_of(struct cfi_entry);
	GArray *described = array_of(struct range);

	image->target->entries(image, CFI_EH_FRAME, entries);
	image->target->entries(image, CFI_DEBUG_FRAME, entries);
	for_each_in(struct cfi_entry, entry, entries)
		if (entry->start)
			g_array_append_vals(described, &(struct range){ entry->start, entry->end },
					    1);
	ranges_sort(described);
	return described;
}

static const struct range *fde_starting_at(GArray *described, uint64_t address)
{
	const struct range *fde = ranges_find(described, address);

	return fde && fde->start == address ? fde : NULL;
}

/* Any other label is a place within some function. */
static bool starts_function(const struct symbol *symbol, GArray *described)
{
	return symbol->sized || symbol->function || symbol->global || symbol->hidden ||
	       fde_starting_at(described, symbol->start);
}

static void choose(struct image *image, GArray *described)
{
	g_autoptr(GArray) candidates = g_array_copy(image->symbols);
	struct symbol *last = NULL;

	g_array_sort(candidates, by_start_and_merit);
	for_each_in(struct symbol, symbol, candidates) {
		bool inside_last = last && symbol->start < last->end;

		if (!starts_function(symbol, described))
			continue;
		if (!symbol->sized)
			symbol->end = label_limit(image, symbol->start);
		if (symbol->end <= symbol->start || (last && symbol->start == last->start))
			continue;
		/* A second entry point takes over the rest of a function; a mere label does not. */
		if (inside_last && last->sized && (!symbol->sized || symbol->end < last->end))
			continue;
		if (inside_last)
			last->end = symbol->start;
		g_array_append_vals(image->functions, symbol, 1);
		last = &g_array_index(image->functions, struct symbol, image->functions->len - 1);
	}
}

/* Follows the instructions of @function past its stated end, for as long as control can get there.
 */
static uint64_t reached_end(const struct image *image, const struct symbol *function,
			    uint64_t limit)
{
	uint64_t at = function->start, end = function->end, reached = at;

	while (at < limit && (at < end || at <= reached)) {
		const struct range *data = ranges_find(image->data, at);
		size_t size;
		const uint8_t *bytes = image_bytes(image, at, &size);
		struct insn insn;

		if (data) {
			at = data->end;
			continue;
		}
		isa_decode(isa_at(image, at), bytes, MIN(size, limit - at), at, false, &insn);
		if (insn.flow == FLOW_UNKNOWN)
			break;
		at += insn.length;
		if (!insn.pads)
			end = MAX(end, at);
		if (insn.flow == FLOW_BRANCH && insn.target < limit)
			reached = MAX(reached, insn.target);
		/* A call at the very end is one that does not return. */
		if ((insn.flow == FLOW_NEXT && !insn.pads) || insn.flow == FLOW_BRANCH ||
		    insn.flow == FLOW_IF_THEN || (insn.flow == FLOW_CALL && at != function->end))
			reached = MAX(reached, at);
	}
	return end;
}

/* A size is too small if the function's FDE, or else its code, goes on into bytes with no name. */
static void mend_sizes(struct image *image, GArray *described)
{
	const struct symbol *past =
		(struct symbol *)array_data(image->functions) + image->functions->len;

	for_each_in(struct symbol, function, image->functions) {
		const struct range *fde = ranges_find(described, function->end - 1);
		uint64_t limit = MIN(label_limit(image, function->end - 1),
				     function + 1 < past ? function[1].start : UINT64_MAX);

		if (!function->sized || limit <= function->end)
			continue;
		/* One FDE may cover many routines, as that of a PLT does. */
		if (fde && fde->start == function->start)
			function->end = MIN(fde->end, limit);
		else if (!fde || fde->end > function->end)
			function->end = reached_end(image, function, limit);
	}
}

void image_choose_functions(struct image *image)
{
	g_autoptr(GArray) described = described_code(image);

	choose(image, described);
	if (image->functions->len)
		mend_sizes(image, described);
}
