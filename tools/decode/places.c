// SPDX-License-Identifier: MIT
#include "places.h"

#include <dwarf.h>

#include "../image/internal.h"

/* A stretch of code, and the unit or function that it belongs to. */
struct die_range {
	uint64_t start, end;
	Dwarf_Die die;
};

struct unit {
	GArray *functions; /* struct die_range */
	GArray *rows;	   /* struct line_row */
	Dwarf_Files *files;
	size_t file_count;
	const char *directory;
};

struct places {
	const struct image *image;
	Dwarf *own_dwarf;
	Elf_Data *line_section;
	GArray *unit_ranges; /* struct die_range; clang writes no .debug_aranges */
	GHashTable *units;   /* by the address of the unit's DIE */
	GHashTable *found;   /* by address */
	GStringChunk *strings;
};

static void unit_free(void *pointer)
{
	struct unit *unit = pointer;

	g_array_unref(unit->functions);
	g_array_unref(unit->rows);
	g_free(unit);
}

static void place_free(void *pointer)
{
	struct code_place *place = pointer;

	g_array_unref(place->locations);
	g_free(place);
}

static void add_ranges(const struct places *places, GArray *ranges, Dwarf_Die *die)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
		struct die_range range = { without_thumb_bit(places->image, start), end, *die };

		if (start < end && !is_discarded(places->image, range.start, end))
			g_array_append_val(ranges, range);
	}
}

struct places *places_new(const struct image *image)
{
	struct places *places = g_new0(struct places, 1);
	Dwarf_Addr bias;
	Dwarf *dwarf = image->module ? dwfl_module_getdwarf(image->module, &bias) : NULL;
	Dwarf_CU *cu = NULL;
	Dwarf_Die die;
	Elf_Scn *lines;

	places->image = image;
	places->unit_ranges = array_of(struct die_range);
	places->units = g_hash_table_new_full(NULL, NULL, NULL, unit_free);
	places->found = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, place_free);
	places->strings = g_string_chunk_new(4096);
	/* It may be one that libdw's own search does not find. */
	if (!dwarf && image->debug_elf)
		dwarf = places->own_dwarf = dwarf_begin_elf(image->debug_elf, DWARF_C_READ, NULL);
	if (!dwarf)
		return places;

	/* libdw has inflated it by now. */
	lines = section_named(dwarf_getelf(dwarf), ".debug_line");
	places->line_section = lines ? elf_getdata(lines, NULL) : NULL;
	while (!dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &die, NULL))
		add_ranges(places, places->unit_ranges, &die);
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
	dwarf_end(places->own_dwarf);
	g_free(places);
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name, Dwarf_Word otherwise)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr(die, name, &attribute), &value) ? otherwise : value;
}

static const char *string_of(Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

/* Functions may lie within namespaces, types and other functions. */
static void find_functions(const struct places *places, struct unit *unit, Dwarf_Die *root)
{
	g_autoptr(GArray) parents = array_of(Dwarf_Die);

	g_array_append_val(parents, *root);
	for (unsigned n = 0; n < parents->len; n++) {
		Dwarf_Die die;
		int done = dwarf_child(&g_array_index(parents, Dwarf_Die, n), &die);

		for (; !done; done = dwarf_siblingof(&die, &die)) {
			int tag = dwarf_tag(&die);

			if (tag == DW_TAG_subprogram)
				add_ranges(places, unit->functions, &die);
			if (tag != DW_TAG_inlined_subroutine && dwarf_haschildren(&die) > 0)
				g_array_append_val(parents, die);
		}
	}
	ranges_sort(unit->functions);
}

static const struct unit *unit_at(struct places *places, uint64_t address)
{
	const struct die_range *range = ranges_find(places->unit_ranges, address);
	const Elf_Data *lines = places->line_section;
	struct unit *unit = range ? g_hash_table_lookup(places->units, range->die.addr) : NULL;
	Dwarf_Word offset;
	Dwarf_Die die;

	if (unit || !range)
		return unit;
	die = range->die;
	unit = g_new0(struct unit, 1);
	unit->directory = string_of(&die, DW_AT_comp_dir);
	unit->functions = array_of(struct die_range);
	find_functions(places, unit, &die);

	offset = number_of(&die, DW_AT_stmt_list, UINT64_MAX);
	if (lines && lines->d_buf && offset < lines->d_size &&
	    !dwarf_getsrcfiles(&die, &unit->files, &unit->file_count))
		unit->rows = line_rows(places->image, (const uint8_t *)lines->d_buf + offset,
				       lines->d_size - offset);
	else
		unit->rows = array_of(struct line_row);
	g_hash_table_insert(places->units, die.addr, unit);
	return unit;
}

static struct location locate(const struct unit *unit, Dwarf_Word file, Dwarf_Word line)
{
	struct location location = { .directory = unit->directory };
	size_t skip = unit->directory ? strlen(unit->directory) : 0;

	if (file < unit->file_count)
		location.file = dwarf_filesrc(unit->files, file, NULL, NULL);
	if (!location.file)
		return location;
	if (skip && g_str_has_prefix(location.file, unit->directory) && location.file[skip] == '/')
		location.file += skip + 1;
	location.line = (unsigned)line;
	return location;
}

static const char *demangled(struct places *places, const char *name)
{
	g_autofree char *plain = name ? symbol_demangle(name, false) : NULL;

	return plain ? g_string_chunk_insert_const(places->strings, plain) : NULL;
}

static const char *function_name(struct places *places, Dwarf_Die *die)
{
	const char *name = string_of(die, DW_AT_linkage_name);

	return demangled(places, name ? name : string_of(die, DW_AT_name));
}

/* Moves @scope to the call inlined in it that holds @address. */
static bool enter_inlined_call(Dwarf_Die *scope, uint64_t address)
{
	Dwarf_Die die;
	int done = dwarf_child(scope, &die);

	while (!done) {
		if (dwarf_haspc(&die, address) <= 0) {
			done = dwarf_siblingof(&die, &die);
		} else if (dwarf_tag(&die) == DW_TAG_inlined_subroutine) {
			*scope = die;
			return true;
		} else {
			done = dwarf_child(&die, &die);
		}
	}
	return false;
}

static void fill_place(struct places *places, struct code_place *place, uint64_t address)
{
	const struct unit *unit = unit_at(places, address);
	const struct die_range *function = unit ? ranges_find(unit->functions, address) : NULL;
	const struct line_row *row = unit ? ranges_find(unit->rows, address) : NULL;
	struct location location = { 0 };
	const char *name = NULL;
	Dwarf_Die scope;

	place->symbol = image_function(places->image, address);
	if (function) {
		scope = function->die;
		name = function_name(places, &scope);
	}
	if (!name && place->symbol)
		name = demangled(places, place->symbol->name);

	while (function && enter_inlined_call(&scope, address)) {
		struct location call = locate(unit, number_of(&scope, DW_AT_call_file, UINT64_MAX),
					      number_of(&scope, DW_AT_call_line, 0));

		call.function = name;
		g_array_prepend_val(place->locations, call);
		name = function_name(places, &scope);
	}
	if (row)
		location = locate(unit, row->file, row->line);
	location.function = name;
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
	fill_place(places, place, address);
	hide_wrappers(place->locations);
	g_hash_table_insert(places->found, g_memdup2(&address, sizeof(address)), place);
	return place;
}
