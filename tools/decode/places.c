// SPDX-License-Identifier: MIT
#include "places.h"

#include "../base/path.h"
#include "../dwarf/dwarf.h"
#include "../image/internal.h"

/* A stretch of code, and the entry of the unit or function that it belongs to. */
struct entry_range {
	uint64_t start, end;
	struct dwarf_unit *unit;
	uint64_t offset;
};

struct unit {
	GArray *functions; /* struct entry_range */
	struct line_table lines;
	const char *directory;
	const char *missing_dwo;
};

struct places {
	const struct image *image;
	struct dwarf *dwarf;
	struct dwarf_splits *splits;
	GArray *unit_ranges; /* struct entry_range; clang writes no .debug_aranges */
	GHashTable *units;   /* by struct dwarf_unit */
	GHashTable *found;   /* by address */
	GStringChunk *strings;
};

static void unit_free(void *pointer)
{
	struct unit *unit = pointer;

	g_array_unref(unit->functions);
	g_array_unref(unit->lines.files);
	g_array_unref(unit->lines.rows);
	g_free(unit);
}

static void place_free(void *pointer)
{
	struct code_place *place = pointer;

	g_array_unref(place->locations);
	g_free(place);
}

static void add_ranges(const struct places *places, GArray *to, const struct dwarf_entry *entry)
{
	g_autoptr(GArray) ranges = array_of(struct range);

	dwarf_ranges(entry, ranges);
	for_each_in(struct range, range, ranges) {
		struct entry_range kept = { without_thumb_bit(places->image, range->start),
					    range->end, entry->unit, entry->offset };

		if (!is_discarded(places->image, kept.start, kept.end))
			g_array_append_val(to, kept);
	}
}

struct places *places_new(const struct image *image)
{
	struct places *places = g_new0(struct places, 1);
	bool is_separate = image->debug_file && !has_dwarf(image->elf);

	places->image = image;
	places->dwarf = dwarf_open(is_separate ? image->debug_file : image->file);
	places->splits = dwarf_splits_new(image);
	places->unit_ranges = array_of(struct entry_range);
	places->units = g_hash_table_new_full(NULL, NULL, NULL, unit_free);
	places->found = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, place_free);
	places->strings = g_string_chunk_new(4096);
	for_each_in(struct dwarf_unit, unit, places->dwarf->units)
		add_ranges(places, places->unit_ranges, &unit->root);
	ranges_sort(places->unit_ranges);
	return places;
}

void places_free(struct places *places)
{
	if (!places)
		return;
	g_array_unref(places->unit_ranges);
	g_hash_table_unref(places->units);
	g_hash_table_unref(places->found);
	g_string_chunk_free(places->strings);
	dwarf_splits_free(places->splits);
	dwarf_close(places->dwarf);
	g_free(places);
}

static const char *string_of(struct dwarf_entry entry, enum dwarf_attribute attribute)
{
	return dwarf_find_origin(&entry, attribute)
		       ? dwarf_string(entry.unit, entry.values[attribute])
		       : NULL;
}

static struct unit *read_unit(struct places *places, const struct dwarf_unit *from)
{
	const char *dwo = string_of(from->root, AT_DWO_NAME);
	const struct dwarf_unit *split = dwo ? dwarf_split_unit(places->splits, from) : NULL;
	struct dwarf_entry entry = split ? split->root : from->root;
	struct unit *unit = g_new0(struct unit, 1);

	unit->directory = string_of(from->root, AT_COMP_DIR);
	unit->lines = dwarf_lines(places->image, from);
	unit->functions = array_of(struct entry_range);
	for (unsigned depth = 0; dwarf_next_descendant(&entry, &depth);)
		if (entry.tag == DW_TAG_subprogram)
			add_ranges(places, unit->functions, &entry);
	ranges_sort(unit->functions);
	/* With -fsplit-dwarf-inlining, the skeleton has the inlined calls too. */
	if (!split && !unit->functions->len)
		unit->missing_dwo = dwo;
	return unit;
}

static const struct unit *unit_at(struct places *places, uint64_t address)
{
	const struct entry_range *range = ranges_find(places->unit_ranges, address);
	struct unit *unit = range ? g_hash_table_lookup(places->units, range->unit) : NULL;

	if (range && !unit) {
		unit = read_unit(places, range->unit);
		g_hash_table_insert(places->units, range->unit, unit);
	}
	return unit;
}

static void locate(struct location *location, const struct unit *unit, uint64_t number,
		   uint64_t line)
{
	GArray *files = unit->lines.files;
	const struct line_file *file =
		number < files->len ? &g_array_index(files, struct line_file, number) : NULL;

	if (!file || !file->path)
		return;
	location->directory = unit->directory;
	location->file = path_below(unit->directory, file->path);
	location->md5 = file->md5;
	location->line = (unsigned)line;
}

static const char *demangled(struct places *places, const char *name)
{
	g_autofree char *plain = name ? symbol_demangle(name, false) : NULL;

	return plain ? g_string_chunk_insert_const(places->strings, plain) : NULL;
}

/* A location in the function or inlined call @entry, as yet with no line. */
static struct location within(struct places *places, struct dwarf_entry entry)
{
	const char *linkage_name = string_of(entry, AT_LINKAGE_NAME);
	struct location location = { .declared_as = string_of(entry, AT_NAME) };

	location.function = demangled(places, linkage_name ? linkage_name : location.declared_as);
	if (dwarf_find_origin(&entry, AT_DECL_LINE))
		location.declared_line = (unsigned)entry.values[AT_DECL_LINE].number;
	return location;
}

static bool covers(const struct dwarf_entry *entry, uint64_t address)
{
	g_autoptr(GArray) ranges = array_of(struct range);

	dwarf_ranges(entry, ranges);
	for_each_in(struct range, range, ranges)
		if (address >= range->start && address < range->end)
			return true;
	return false;
}

/* Moves @scope to the call inlined in it that holds @address. */
static bool enter_inlined_call(struct dwarf_entry *scope, uint64_t address)
{
	for (unsigned depth = 0; dwarf_next_descendant(scope, &depth);)
		if (scope->tag == DW_TAG_inlined_subroutine && covers(scope, address))
			return true;
	return false;
}

/* gcc describes a function only from after the NOPs of -fpatchable-function-entry. */
static uint64_t first_described(struct places *places, const struct symbol *symbol,
				uint64_t address)
{
	const struct unit *unit = symbol ? unit_at(places, symbol->end - 1) : NULL;
	GArray *rows = unit ? unit->lines.rows : NULL;
	unsigned n = rows ? ranges_after(rows, symbol->start) : 0;

	/* The last row of the function before may reach over them. */
	for (; rows && n < rows->len; n++) {
		uint64_t start = g_array_index(rows, struct line_row, n).start;

		if (start >= symbol->start)
			return symbol->sized && start < symbol->end ? MAX(start, address) : address;
	}
	return address;
}

static void fill_place(struct places *places, struct code_place *place, uint64_t address)
{
	const struct unit *unit = unit_at(places, address);
	const struct entry_range *function = unit ? ranges_find(unit->functions, address) : NULL;
	const struct line_row *row = unit ? ranges_find(unit->lines.rows, address) : NULL;
	struct dwarf_entry scope;
	bool has_scope = function && dwarf_entry_at(function->unit, function->offset, &scope);
	struct location location = has_scope ? within(places, scope) : (struct location){ 0 };

	place->missing_dwo = unit ? unit->missing_dwo : NULL;
	if (!location.function && place->symbol)
		location.function = demangled(places, place->symbol->name);
	/* DWARF calls a detached part or a clone by the name of its function. */
	place->symbol_name = place->symbol && strchr(place->symbol->name, '.')
				     ? demangled(places, place->symbol->name)
				     : location.function;

	while (has_scope && enter_inlined_call(&scope, address)) {
		if (scope.values[AT_CALL_FILE].class)
			locate(&location, unit, scope.values[AT_CALL_FILE].number,
			       scope.values[AT_CALL_LINE].number);
		g_array_prepend_val(place->locations, location);
		location = within(places, scope);
	}
	if (row)
		locate(&location, unit, row->file, row->line);
	g_array_prepend_val(place->locations, location);
}

/* The library's inline wrappers are no part of the user's story. */
static void hide_wrappers(GArray *locations)
{
	while (locations->len > 1) {
		const char *name = g_array_index(locations, struct location, 0).function;

		if (!name || !g_str_has_prefix(name, "unspool_"))
			break;
		g_array_remove_index(locations, 0);
	}
}

const struct code_place *places_find(struct places *places, uint64_t address)
{
	struct code_place *place = g_hash_table_lookup(places->found, &address);

	if (place)
		return place;
	place = g_new0(struct code_place, 1);
	place->locations = array_of(struct location);
	place->symbol = image_function(places->image, address);
	fill_place(places, place, first_described(places, place->symbol, address));
	hide_wrappers(place->locations);
	g_hash_table_insert(places->found, g_memdup2(&address, sizeof(address)), place);
	return place;
}
