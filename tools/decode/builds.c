// SPDX-License-Identifier: MIT
#include "builds.h"

#include "../base/file.h"
#include "../base/folder.h"
#include "../base/output.h"
#include "../base/progress.h"
#include "../pack/pack.h"
#include "places.h"

#define BUILDS_DESCRIBED 3

void build_close(struct build *build)
{
	if (!build->image)
		return;
	g_queue_unlink(&build->owner->open, &build->link);
	g_clear_pointer(&build->places, places_free);
	g_clear_pointer(&build->image, image_close);
	g_clear_pointer(&build->table, g_bytes_unref);
	g_clear_error(&build->table_error);
}

void builds_trim(struct builds *builds)
{
	while (builds->open.length > BUILDS_KEPT_OPEN)
		build_close(builds->open.tail->data);
}

static void build_free(void *pointer)
{
	struct build *build = pointer;

	build_close(build);
	g_clear_error(&build->error);
	g_array_unref(build->extent);
	g_free(build->id);
	g_free(build->path);
	g_free(build->debug_path);
	g_free(build);
}

struct builds *builds_new(void)
{
	struct builds *builds = g_new0(struct builds, 1);

	builds->all = g_ptr_array_new_with_free_func(build_free);
	builds->by_sample = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	builds->by_id = g_hash_table_new(g_str_hash, g_str_equal);
	return builds;
}

void builds_free(struct builds *builds)
{
	g_hash_table_unref(builds->by_sample);
	g_hash_table_unref(builds->by_id);
	g_ptr_array_unref(builds->all);
	g_free(builds);
}

static void find_code(struct build *build, const struct elf_file *elf)
{
	struct elf_section section;

	build->extent = array_of(struct range);
	for (size_t n = 1; elf_section(elf, n, &section); n++) {
		struct range range = { section.address, section.address + section.size };

		if (!(section.flags & SHF_EXECINSTR))
			continue;
		build->has_code |= section.type != SHT_NOBITS;
		if (range.end > range.start)
			g_array_append_val(build->extent, range);
	}
	ranges_merge(build->extent);
}

/* A glance, since a folder may hold years of releases. NULL if it is no linked image. */
static struct build *glance(const char *path)
{
	g_autoptr(GBytes) file = file_map(path, NULL);
	struct build *build;
	struct elf_file elf;
	struct elf_note id;
	const char *other;

	if (!file || elf_parse(&elf, g_bytes_get_data(file, NULL), g_bytes_get_size(file)) ||
	    (elf.type != ET_EXEC && elf.type != ET_DYN))
		return NULL;
	build = g_new0(struct build, 1);
	build->path = g_strdup(path);
	build->target = target_of_elf(&elf, &other);
	find_code(build, &elf);
	build->has_dwarf = has_dwarf(&elf);
	if (elf_build_id(&elf, &id, NULL))
		build->id = hex_string(id.bytes, id.size);
	return build;
}

/* A release is often kept as a stripped file and a debug file, in either order. */
static void merge(struct build *known, struct build *other)
{
	if (other->has_code && (!known->has_code || (other->has_dwarf && !known->has_dwarf))) {
		if (known->has_dwarf && !known->debug_path && !other->has_dwarf)
			known->debug_path = g_strdup(known->path);
		g_free(known->path);
		known->path = g_steal_pointer(&other->path);
		known->has_code = true;
	} else if (other->has_dwarf && !known->has_dwarf) {
		known->debug_path = g_steal_pointer(&other->path);
	}
	known->has_dwarf |= other->has_dwarf;
	build_free(other);
}

bool builds_add_if_image(struct builds *builds, const char *path)
{
	struct build *build = glance(path), *known;

	if (!build)
		return false;
	builds->offered++;
	known = build->id ? g_hash_table_lookup(builds->by_id, build->id) : NULL;
	if (known) {
		merge(known, build);
		return true;
	}
	build->owner = builds;
	build->link.data = build;
	g_ptr_array_add(builds->all, build);
	if (build->id)
		g_hash_table_insert(builds->by_id, build->id, build);
	return true;
}

static void add_from_folder(const char *path, void *context)
{
	struct builds *builds = context;

	progress("listing releases", builds->all->len, 0);
	builds_add_if_image(builds, path);
}

bool builds_add(struct builds *builds, const char *path, GError **error)
{
	g_autoptr(Image) refused = NULL;

	if (g_file_test(path, G_FILE_TEST_IS_DIR))
		return visit_folder(path, add_from_folder, builds, error);
	if (builds_add_if_image(builds, path))
		return true;
	refused = image_open(path, error); /* which knows why */
	return refused && fail(error, "%s: not a linked image", path);
}

bool build_open(struct build *build)
{
	struct builds *builds = build->owner;

	if (build->image)
		g_queue_unlink(&builds->open, &build->link);
	else if (!build->error)
		build->image = image_open_with(build->path, build->debug_path, &build->error);
	if (!build->image)
		return false;
	g_queue_push_head_link(&builds->open, &build->link);
	if (!build->id) {
		build->id = hex_string(build->image->id, build->image->id_size);
		if (!g_hash_table_contains(builds->by_id, build->id))
			g_hash_table_insert(builds->by_id, build->id, build);
	}
	return true;
}

struct build *builds_find(struct builds *builds, const uint8_t *id, size_t size)
{
	g_autofree char *hex = hex_string(id, size);

	/* An image with no build ID goes by a digest, which only opening it can tell. */
	while (!g_hash_table_contains(builds->by_id, hex) &&
	       builds->identified < builds->all->len) {
		struct build *build = builds->all->pdata[builds->identified++];

		if (!build->id && build_open(build) && !g_str_equal(build->id, hex))
			build_close(build);
	}
	return g_hash_table_lookup(builds->by_id, hex);
}

struct build *builds_sole(struct builds *builds)
{
	return builds->all->len == 1 ? builds->all->pdata[0] : NULL;
}

char *builds_describe(struct builds *builds)
{
	GString *text = g_string_new(builds->all->len ? NULL : "no ELF file was given with -e");

	for (unsigned n = 0; n < MIN(builds->all->len, BUILDS_DESCRIBED); n++) {
		struct build *build = builds->all->pdata[n];

		g_string_append(text, n ? ", " : "");
		if (build->id || build_open(build))
			g_string_append_printf(text, "%s is %s", build->path, build->id);
		else
			g_string_append(text, build->error->message);
	}
	if (builds->all->len > BUILDS_DESCRIBED)
		g_string_append_printf(text, ", and %u more differ too",
				       builds->all->len - BUILDS_DESCRIBED);
	return g_string_free(text, false);
}

bool build_read(const struct build *build, uint64_t address, void *to, size_t size)
{
	while (size) {
		const struct image_section *section = ranges_find(build->image->sections, address);
		size_t part;

		/* The file has only the first values of variables. */
		if (!section || !section->bytes || (section->writable && !section->code))
			return false;
		part = MIN(size, section->end - address);
		memcpy(to, section->bytes + (address - section->start), part);
		to = (uint8_t *)to + part;
		address += part;
		size -= part;
	}
	return true;
}

bool build_holds_code(const struct build *build, uint64_t address)
{
	return ranges_find(build->image->code, address);
}

GBytes *build_table(struct build *build, const char **why_not)
{
	static const struct pack_options options = { .no_names = true, .force = true };

	if (!build->table && !build->table_error)
		build->table = pack_image(build->image, &options, NULL, &build->table_error);
	if (why_not && build->table_error)
		*why_not = build->table_error->message;
	return build->table;
}

const struct code_place *build_place(struct build *build, uint64_t address)
{
	if (!build->places)
		build->places = places_new(build->image);
	return places_find(build->places, address);
}
