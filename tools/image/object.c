// SPDX-License-Identifier: MIT
#include "object.h"

#include <zlib.h>
#include <zstd.h>

#include "../base/file.h"

/* The values of ch_type. */
#define BY_ZLIB 1
#define BY_ZSTD 2

/* The older form: a section called .zdebug_*, with "ZLIB" and a big-endian size at its start. */
#define GNU_MAGIC	"ZLIB"
#define GNU_HEADER_SIZE 12

/* A larger size than this is taken for damage. zlib counts bytes in 32 bits on Windows. */
#define MAX_INFLATED UINT32_MAX

struct compressed {
	unsigned method;
	uint64_t inflated_size;
	const uint8_t *bytes;
	size_t size;
};

struct object *object_open(const char *path, GError **error)
{
	GBytes *bytes = file_load(path, error);
	struct object *object;

	if (!bytes)
		return NULL;
	object = g_new0(struct object, 1);
	object->path = g_strdup(path);
	object->bytes = bytes;
	object->inflated =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref);
	object->problem =
		elf_parse(&object->elf, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
	return object;
}

void object_close(struct object *object)
{
	if (!object)
		return;
	g_hash_table_unref(object->inflated);
	g_bytes_unref(object->bytes);
	g_free(object->path);
	g_free(object);
}

static bool find_section(const struct elf_file *elf, const char *name, struct elf_section *section)
{
	g_autofree char *gnu_name = g_strconcat(".z", name + 1, NULL);

	return elf_section_named(elf, name, section) || elf_section_named(elf, gnu_name, section);
}

bool has_dwarf(const struct elf_file *elf)
{
	struct elf_section section;

	return find_section(elf, ".debug_info", &section);
}

static bool has_gnu_header(const struct elf_section *section)
{
	return g_str_has_prefix(section->name, ".zdebug") && section->size >= GNU_HEADER_SIZE &&
	       !memcmp(section->bytes, GNU_MAGIC, strlen(GNU_MAGIC));
}

static struct compressed read_header(const struct elf_section *section, size_t word)
{
	const uint8_t *at = section->bytes;

	if (has_gnu_header(section))
		return (struct compressed){
			BY_ZLIB, GUINT64_SWAP_LE_BE(elf_number(at + strlen(GNU_MAGIC), 8)),
			at + GNU_HEADER_SIZE, section->size - GNU_HEADER_SIZE
		};
	/* The method, the size and the alignment take a word each. */
	if (section->size < 3 * word)
		return (struct compressed){ 0 };
	return (struct compressed){ (unsigned)elf_number(at, 4), elf_number(at + word, word),
				    at + 3 * word, section->size - 3 * word };
}

static GBytes *inflate_section(struct compressed from)
{
	size_t size = from.inflated_size;
	g_autofree uint8_t *to = size < MAX_INFLATED ? g_try_malloc(size + 1) : NULL;
	uLongf made = size;
	bool whole = false;

	if (to && from.method == BY_ZLIB)
		whole = uncompress(to, &made, from.bytes, from.size) == Z_OK && made == size;
	if (to && from.method == BY_ZSTD)
		whole = ZSTD_decompress(to, size, from.bytes, from.size) == size;
	return whole ? g_bytes_new_take(g_steal_pointer(&to), size) : NULL;
}

bool object_contents(struct object *object, const char *name, struct span *span, GError **error)
{
	struct elf_section section;
	GBytes *inflated;

	if (!object || !find_section(&object->elf, name, &section))
		return true;
	if (!(section.flags & SHF_COMPRESSED) && !has_gnu_header(&section)) {
		*span = (struct span){ section.bytes, section.size, section.address };
		return true;
	}
	inflated = g_hash_table_lookup(object->inflated, section.name);
	if (!inflated) {
		inflated = inflate_section(read_header(&section, object->elf.address_size));
		if (!inflated)
			return fail(error, "its compressed %s is damaged", section.name);
		g_hash_table_insert(object->inflated, (char *)section.name, inflated);
	}
	*span = (struct span){ g_bytes_get_data(inflated, NULL), g_bytes_get_size(inflated),
			       section.address };
	return true;
}
