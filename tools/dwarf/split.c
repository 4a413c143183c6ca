// SPDX-License-Identifier: MIT
/*
 * With -gsplit-dwarf the image keeps only lines and a skeleton of each unit. Functions and inlined
 * calls are in a .dwo file beside each object, or in one .dwp package: DWARF 5, 7.3.2 and 7.3.5.
 */
#include "../base/path.h"
#include "dwarf.h"

/* The columns of a package's index. Before DWARF 5, number 8 is a section that is not read here. */
enum {
	DW_SECT_INFO = 1,
	DW_SECT_ABBREV = 3,
	DW_SECT_STR_OFFSETS = 6,
	DW_SECT_RNGLISTS = 8,
};

struct dwarf_splits {
	char *folder;		/* of the image */
	struct object *package; /* or NULL */
	GPtrArray *opened;	/* struct dwarf */
};

static struct object *open_package(const struct object *beside)
{
	g_autofree char *path = beside ? g_strconcat(beside->path, ".dwp", NULL) : NULL;

	return path ? object_open(path, NULL) : NULL;
}

struct dwarf_splits *dwarf_splits_new(const struct image *image)
{
	struct dwarf_splits *splits = g_new(struct dwarf_splits, 1);

	splits->folder = g_path_get_dirname(image->path);
	splits->package = open_package(image->file);
	if (!splits->package)
		splits->package = open_package(image->debug_file);
	splits->opened = g_ptr_array_new_with_free_func((GDestroyNotify)dwarf_close);
	return splits;
}

void dwarf_splits_free(struct dwarf_splits *splits)
{
	g_ptr_array_unref(splits->opened);
	object_close(splits->package);
	g_free(splits->folder);
	g_free(splits);
}

/* Keeps @dwarf if it has the unit, and closes it if not. The ID tells a file of another build. */
static struct dwarf_unit *take_unit(struct dwarf_splits *splits, struct dwarf *dwarf,
				    const struct dwarf_unit *skeleton)
{
	dwarf_read_units(dwarf);
	for_each_in(struct dwarf_unit, unit, dwarf->units) {
		if (unit->id == skeleton->id) {
			unit->skeleton = skeleton;
			g_ptr_array_add(splits->opened, dwarf);
			return unit;
		}
	}
	dwarf_close(dwarf);
	return NULL;
}

static void narrow(struct dwarf *dwarf, uint64_t column, uint64_t offset, uint64_t size)
{
	struct span *section = column == DW_SECT_INFO	       ? &dwarf->sections[DEBUG_INFO]
			       : column == DW_SECT_ABBREV      ? &dwarf->sections[DEBUG_ABBREV]
			       : column == DW_SECT_STR_OFFSETS ? &dwarf->sections[DEBUG_STR_OFFSETS]
			       : column == DW_SECT_RNGLISTS    ? &dwarf->sections[DEBUG_RNGLISTS]
							       : NULL;
	struct dwarf_reader reader;

	if (!section)
		return;
	reader = dwarf_reader_at(*section, offset);
	section->bytes = dwarf_skip(&reader, size);
	section->size = section->bytes ? size : 0;
}

static uint64_t word_at(const uint8_t *words, uint64_t index)
{
	return elf_number(words + 4 * index, 4);
}

/*
 * The index has a header, an ID for each slot, a row's number for each slot, a row of the columns'
 * names, the rows of offsets and the rows of sizes. The first row of offsets is number 1.
 */
static struct dwarf *packaged_sections(struct object *package, struct span index, uint64_t id)
{
	struct dwarf_reader reader = dwarf_reader_at(index, 4);
	uint64_t columns = dwarf_fixed(&reader, 4) & UINT8_MAX, units = dwarf_fixed(&reader, 4);
	uint64_t slots = dwarf_fixed(&reader, 4), row = 0;
	const uint8_t *ids = dwarf_skip(&reader, 8 * slots), *rows = dwarf_skip(&reader, 4 * slots);
	const uint8_t *table = dwarf_skip(&reader, 4 * columns * (1 + 2 * units));
	struct dwarf *dwarf;

	for (uint64_t slot = 0; table && !row && slot < slots; slot++)
		if (elf_number(ids + 8 * slot, 8) == id)
			row = word_at(rows, slot);
	if (!row || row > units)
		return NULL;
	dwarf = dwarf_new(package, ".dwo");
	for (uint64_t n = 0; n < columns; n++)
		narrow(dwarf, word_at(table, n), word_at(table, row * columns + n),
		       word_at(table, (units + row) * columns + n));
	return dwarf;
}

static struct dwarf_unit *from_package(struct dwarf_splits *splits,
				       const struct dwarf_unit *skeleton)
{
	struct span index = { 0 };
	struct dwarf *dwarf;

	object_contents(splits->package, ".debug_cu_index", &index, NULL);
	dwarf = packaged_sections(splits->package, index, skeleton->id);
	return dwarf ? take_unit(splits, dwarf, skeleton) : NULL;
}

static struct dwarf_unit *from_file(struct dwarf_splits *splits, const char *path,
				    const struct dwarf_unit *skeleton)
{
	struct object *file = object_open(path, NULL);
	struct dwarf *dwarf;

	if (!file)
		return NULL;
	dwarf = dwarf_new(file, ".dwo");
	dwarf->own_file = file;
	return take_unit(splits, dwarf, skeleton);
}

struct dwarf_unit *dwarf_split_unit(struct dwarf_splits *splits, const struct dwarf_unit *skeleton)
{
	const struct dwarf_value *values = skeleton->root.values;
	const char *name = dwarf_string(skeleton, values[AT_DWO_NAME]);
	g_autofree char *built =
		path_join(dwarf_string(skeleton, values[AT_COMP_DIR]), name ? name : "");
	g_autofree char *path = path_for_host(built);
	struct dwarf_unit *unit = from_package(splits, skeleton);

	if (!unit)
		unit = from_file(splits, path, skeleton);
	/* The build's folder may have moved, with the image in it. */
	for (const char *tail = path; tail && !unit; tail = path_tail(tail)) {
		g_autofree char *moved = g_build_filename(splits->folder, tail, NULL);

		unit = from_file(splits, moved, skeleton);
	}
	return unit;
}
