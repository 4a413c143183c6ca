// SPDX-License-Identifier: MIT
/* Finds debug files where GDB would: beside the image, and in the system's folder for them. */
#include <zlib.h>

#include "../base/file.h"
#include "../base/output.h"
#include "object.h"

#define SYSTEM_FOLDER "/usr/lib/debug"
#define CRC_SIZE      4

/* What tells the right file from that of another build: its ID if there is one, or else its CRC. */
struct wanted {
	const struct object *origin;
	const uint8_t *id, *crc;
	size_t id_size;
};

static bool is_wanted(const struct object *object, const struct wanted *wanted)
{
	const struct elf_file *elf = &object->elf;
	struct elf_note id;

	if (object->problem || file_is_same(object->path, wanted->origin->path))
		return false;
	if (wanted->id_size)
		return elf_build_id(elf, &id, NULL) && id.size == wanted->id_size &&
		       !memcmp(id.bytes, wanted->id, id.size);
	return wanted->crc &&
	       crc32_z(0, elf->bytes, elf->size) == elf_number(wanted->crc, CRC_SIZE);
}

/* Frees @path. */
static struct object *try_path(const struct wanted *wanted, char *path)
{
	g_autoptr(Object) object = object_open(path, NULL);

	g_free(path);
	return object && is_wanted(object, wanted) ? g_steal_pointer(&object) : NULL;
}

static struct object *find_by_id(const struct wanted *wanted)
{
	g_autofree char *hex = hex_string(wanted->id, wanted->id_size);

	if (!wanted->id_size)
		return NULL;
	return try_path(wanted,
			g_strdup_printf(SYSTEM_FOLDER "/.build-id/%.2s/%s.debug", hex, hex + 2));
}

static struct object *find_beside(const struct wanted *wanted, const char *path, const char *name)
{
	g_autofree char *folder = g_path_get_dirname(path);
	struct object *found = try_path(wanted, g_build_filename(folder, name, NULL));

	if (!found)
		found = try_path(wanted, g_build_filename(folder, ".debug", name, NULL));
	if (!found)
		found = try_path(wanted, g_build_filename(SYSTEM_FOLDER, folder, name, NULL));
	return found;
}

static struct object *find(const struct wanted *wanted, const char *name)
{
	g_autofree char *real = file_real_path(wanted->origin->path);
	struct object *found = find_by_id(wanted);

	if (!found && g_path_is_absolute(name))
		return try_path(wanted, g_strdup(name));
	if (!found)
		found = find_beside(wanted, wanted->origin->path, name);
	return found ? found : find_beside(wanted, real, name);
}

/* A link is a file's name, a NUL, and then what identifies that file. Returns the name's size. */
static size_t read_link(const struct object *object, const char *name, struct elf_section *link)
{
	const uint8_t *end = elf_section_named(&object->elf, name, link)
				     ? memchr(link->bytes, 0, link->size)
				     : NULL;

	return end ? (size_t)(end + 1 - link->bytes) : 0;
}

struct object *object_find_debug_file(const struct object *image)
{
	g_autofree char *base = g_path_get_basename(image->path);
	g_autofree char *usual_name = g_strconcat(base, ".debug", NULL);
	struct wanted wanted = { .origin = image };
	struct elf_section link;
	size_t name_size = read_link(image, ".gnu_debuglink", &link);
	struct elf_note id;

	if (elf_build_id(&image->elf, &id, NULL)) {
		wanted.id = id.bytes;
		wanted.id_size = id.size;
	}
	if (!name_size || link.size - name_size < CRC_SIZE)
		return find(&wanted, usual_name);
	wanted.crc = link.bytes + link.size - CRC_SIZE;
	return find(&wanted, (const char *)link.bytes);
}

struct object *object_find_supplement(const struct object *object)
{
	struct wanted wanted = { .origin = object };
	struct elf_section link;
	size_t name_size = read_link(object, ".gnu_debugaltlink", &link);

	if (!name_size)
		return NULL;
	wanted.id = link.bytes + name_size;
	wanted.id_size = link.size - name_size;
	return find(&wanted, (const char *)link.bytes);
}
