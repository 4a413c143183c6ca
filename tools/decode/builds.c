// SPDX-License-Identifier: MIT
#include "builds.h"

#include "../base/file.h"
#include "../base/output.h"
#include "../pack/pack.h"
#include "places.h"

#define BUILDS_DESCRIBED 3

static void build_free(void *pointer)
{
	struct build *build = pointer;

	places_free(build->places);
	image_close(build->image);
	g_clear_error(&build->error);
	g_clear_error(&build->table_error);
	g_bytes_unref(build->table);
	g_free(build->id);
	g_free(build->path);
	g_free(build->debug_path);
	g_free(build);
}

struct builds *builds_new(void)
{
	struct builds *builds = g_new(struct builds, 1);

	builds->all = g_ptr_array_new_with_free_func(build_free);
	builds->by_id = g_hash_table_new(g_str_hash, g_str_equal);
	return builds;
}

void builds_free(struct builds *builds)
{
	g_hash_table_unref(builds->by_id);
	g_ptr_array_unref(builds->all);
	g_free(builds);
}

static bool has_code(const struct elf_file *elf)
{
	struct elf_section section;

	for (size_t n = 1; elf_section(elf, n, &section); n++)
		if (section.flags & SHF_EXECINSTR && section.type != SHT_NOBITS)
			return true;
	return false;
}

/* A glance, since a folder may hold years of releases. NULL if it is no linked image. */
static struct build *glance(const char *path)
{
	g_autoptr(GBytes) file = file_map(path, NULL);
	struct build *build;
	struct elf_file elf;
	struct elf_note id;

	if (!file || elf_parse(&elf, g_bytes_get_data(file, NULL), g_bytes_get_size(file)) ||
	    (elf.type != ET_EXEC && elf.type != ET_DYN))
		return NULL;
	build = g_new0(struct build, 1);
	build->path = g_strdup(path);
	build->has_code = has_code(&elf);
	build->has_dwarf = has_dwarf(&elf);
	if (elf_build_id(&elf, &id, NULL))
		build->id = hex_string(id.bytes, id.size);
	return build;
}

bool is_image_file(const char *path)
{
	struct build *build = glance(path);
	bool is_image = build;

	if (build)
		build_free(build);
	return is_image;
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

static void add_if_image(const char *path, void *context)
{
	struct builds *builds = context;
	struct build *build = glance(path), *known;

	if (!build)
		return;
	known = build->id ? g_hash_table_lookup(builds->by_id, build->id) : NULL;
	if (known) {
		merge(known, build);
		return;
	}
	g_ptr_array_add(builds->all, build);
	if (build->id)
		g_hash_table_insert(builds->by_id, build->id, build);
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

bool visit_folder(const char *folder, void (*visit)(const char *path, void *context), void *context,
		  GError **error)
{
	g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);

	g_ptr_array_add(folders, g_strdup(folder));
	for (unsigned n = 0; n < folders->len; n++) {
		g_autoptr(GDir) dir = g_dir_open(folders->pdata[n], 0, error);
		const char *name;

		if (!dir)
			return false;
		while ((name = g_dir_read_name(dir))) {
			g_autofree char *path = g_build_filename(folders->pdata[n], name, NULL);

			/* A link to a folder could lead in a circle. */
			if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
				g_ptr_array_add(files, g_steal_pointer(&path));
			else if (g_file_test(path, G_FILE_TEST_IS_DIR) &&
				 !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
				g_ptr_array_add(folders, g_steal_pointer(&path));
		}
	}
	g_ptr_array_sort(files, compare_paths);
	for (unsigned n = 0; n < files->len; n++)
		visit(files->pdata[n], context);
	return true;
}

bool builds_add(struct builds *builds, const char *path, GError **error)
{
	g_autoptr(Image) refused = NULL;

	if (g_file_test(path, G_FILE_TEST_IS_DIR))
		return visit_folder(path, add_if_image, builds, error);
	if (!is_image_file(path)) {
		refused = image_open(path, error); /* which knows why */
		return refused && fail(error, "%s: not a linked image", path);
	}
	add_if_image(path, builds);
	return true;
}

bool build_open(struct build *build)
{
	if (build->image || build->error)
		return build->image;
	build->image = image_open_with(build->path, build->debug_path, &build->error);
	if (build->image && !build->id)
		build->id = hex_string(build->image->id, build->image->id_size);
	return build->image;
}

struct build *builds_find(struct builds *builds, const uint8_t *id, size_t size)
{
	g_autofree char *hex = hex_string(id, size);
	struct build *build = g_hash_table_lookup(builds->by_id, hex);

	/* An image with no build ID goes by a digest, which only opening it can tell. */
	for (unsigned n = 0; !build && n < builds->all->len; n++) {
		struct build *each = builds->all->pdata[n];

		if ((each->id || build_open(each)) && !g_strcmp0(each->id, hex))
			build = each;
	}
	return build;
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
		to = mempcpy(to, section->bytes + (address - section->start), part);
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
