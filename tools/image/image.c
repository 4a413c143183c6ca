// SPDX-License-Identifier: MIT
#include "internal.h"

static bool load(struct image *image, const char *debug_path, GError **error)
{
	image->file = object_open(image->path, error);
	if (!image->file)
		return false;
	image->elf = &image->file->elf;
	if (!image_check_header(image, error) || !image_load_sections(image, error))
		return false;
	if (debug_path)
		image->debug_file = object_open(debug_path, NULL);
	else if (!has_dwarf(image->elf))
		image->debug_file = object_find_debug_file(image->file);
	image_load_symbols(image);
	image_load_code(image);
	if (!image_load_id(image, error) || !image_load_cfi(image, error))
		return false;
	image_choose_functions(image);
	return true;
}

struct image *image_open_with(const char *path, const char *debug_path, GError **error)
{
	g_autoptr(Image) image = g_new0(struct image, 1);

	image->path = g_strdup(path);
	image->sections = array_of(struct image_section);
	image->code = array_of(struct range);
	image->data = array_of(struct range);
	image->a32 = array_of(struct range);
	image->thumb = array_of(struct range);
	image->symbols = array_of(struct symbol);
	image->functions = array_of(struct symbol);
	if (!load(image, debug_path, error)) {
		g_prefix_error(error, "%s: ", path);
		return NULL;
	}
	return g_steal_pointer(&image);
}

struct image *image_open(const char *path, GError **error)
{
	return image_open_with(path, NULL, error);
}

void image_close(struct image *image)
{
	if (!image)
		return;
	g_array_unref(image->sections);
	g_array_unref(image->code);
	g_array_unref(image->data);
	g_array_unref(image->a32);
	g_array_unref(image->thumb);
	g_array_unref(image->symbols);
	g_array_unref(image->functions);
	object_close(image->debug_file);
	object_close(image->file);
	g_free(image->path);
	g_free(image);
}

const uint8_t *image_bytes(const struct image *image, uint64_t address, size_t *size)
{
	const struct image_section *section = ranges_find(image->sections, address);

	*size = 0;
	if (!section || !section->bytes)
		return NULL;
	*size = section->end - address;
	return section->bytes + (address - section->start);
}
