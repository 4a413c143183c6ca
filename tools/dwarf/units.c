// SPDX-License-Identifier: MIT
/* A file's debug sections, and the headers of its units: DWARF 5, 7.5.1. */
#include "dwarf.h"

enum {
	DW_UT_compile = 1,
	DW_UT_partial = 3,
	DW_UT_skeleton = 4,
	DW_UT_split_compile = 5,
};

static void unit_clear(void *pointer)
{
	g_hash_table_unref(((struct dwarf_unit *)pointer)->abbreviations);
}

struct dwarf *dwarf_new(struct object *file, const char *suffix)
{
	static const char *const names[DEBUG_SECTIONS] = {
		[DEBUG_INFO] = "info",	       [DEBUG_ABBREV] = "abbrev",
		[DEBUG_STR] = "str",	       [DEBUG_STR_OFFSETS] = "str_offsets",
		[DEBUG_RNGLISTS] = "rnglists", [DEBUG_RANGES] = "ranges",
		[DEBUG_ADDR] = "addr",	       [DEBUG_LINE] = "line",
		[DEBUG_LINE_STR] = "line_str",
	};
	struct dwarf *dwarf = g_new0(struct dwarf, 1);

	for (size_t n = 0; n < DEBUG_SECTIONS; n++) {
		g_autofree char *name = g_strconcat(".debug_", names[n], suffix, NULL);

		object_contents(file, name, &dwarf->sections[n], NULL);
	}
	dwarf->units = array_of(struct dwarf_unit);
	g_array_set_clear_func(dwarf->units, unit_clear);
	return dwarf;
}

/* False for a unit of types, and for one that cannot be read. */
static bool read_header(struct dwarf_unit *unit, struct dwarf_reader *reader)
{
	unsigned type = DW_UT_compile;
	uint64_t abbreviations;

	unit->version = (unsigned)dwarf_fixed(reader, 2);
	if (unit->version >= 5) {
		type = (unsigned)dwarf_fixed(reader, 1);
		unit->address_size = (unsigned)dwarf_fixed(reader, 1);
		abbreviations = dwarf_fixed(reader, unit->offset_size);
	} else {
		abbreviations = dwarf_fixed(reader, unit->offset_size);
		unit->address_size = (unsigned)dwarf_fixed(reader, 1);
	}
	if (type == DW_UT_skeleton || type == DW_UT_split_compile)
		unit->id = dwarf_fixed(reader, 8);
	else if (type != DW_UT_compile && type != DW_UT_partial)
		return false;
	unit->more_abbreviations =
		dwarf_reader_at(unit->dwarf->sections[DEBUG_ABBREV], abbreviations);
	return !reader->failed && unit->version >= 2 && unit->version <= 5 &&
	       (unit->address_size == 4 || unit->address_size == 8);
}

void dwarf_read_units(struct dwarf *dwarf)
{
	struct span info = dwarf->sections[DEBUG_INFO];

	for (uint64_t at = 0; at < info.size;) {
		struct dwarf_reader reader = dwarf_reader_at(info, at);
		struct dwarf_unit unit = { .start = at, .dwarf = dwarf };

		unit.offset_size = dwarf_enter_unit(&reader);
		at = unit.end = (uint64_t)(reader.end - info.bytes);
		if (!read_header(&unit, &reader))
			continue;
		unit.root.offset = (uint64_t)(reader.at - info.bytes);
		unit.abbreviations = g_hash_table_new(NULL, NULL);
		g_array_append_val(dwarf->units, unit);
	}

	/* The array no longer moves, so entries may point into it. */
	for_each_in(struct dwarf_unit, unit, dwarf->units) {
		unit->skeleton = unit;
		dwarf_entry_at(unit, unit->root.offset, &unit->root);
		if (unit->version < 5)
			unit->id = unit->root.values[AT_DWO_ID].number;
	}
}

struct dwarf *dwarf_open(struct object *file)
{
	struct object *shared = object_find_supplement(file);
	struct dwarf *dwarf = dwarf_new(file, "");

	if (shared) {
		dwarf->supplement = dwarf_new(shared, "");
		dwarf->supplement->own_file = shared;
		dwarf_read_units(dwarf->supplement);
	}
	dwarf_read_units(dwarf);
	return dwarf;
}

void dwarf_close(struct dwarf *dwarf)
{
	while (dwarf) {
		struct dwarf *supplement = dwarf->supplement;

		g_array_unref(dwarf->units);
		object_close(dwarf->own_file);
		g_free(dwarf);
		dwarf = supplement;
	}
}
