// SPDX-License-Identifier: MIT
/* Tells an image that can be used from the files that people pass by mistake. */
#include "internal.h"

#define ARCHIVE_MAGIC "!<arch>\n"

static bool check_format(const struct object *file, GError **error)
{
	const struct elf_file *elf = &file->elf;

	if (!elf->size)
		return fail(error, "empty, not an ELF file");
	if (elf->size >= strlen(ARCHIVE_MAGIC) &&
	    !memcmp(elf->bytes, ARCHIVE_MAGIC, strlen(ARCHIVE_MAGIC)))
		return fail(error, "an archive of relocatable objects; link it first");
	switch (file->problem) {
	case ELF_NOT_ELF:
		return fail(error, "not an ELF file");
	case ELF_BAD_HEADER:
		return fail(error, "truncated or damaged: it has no whole ELF header");
	case ELF_BIG_ENDIAN:
		return fail(error, "big-endian, which is not supported");
	default:
		return true;
	}
}

static bool check_kind(struct image *image, GError **error)
{
	const struct elf_file *elf = image->elf;
	g_autofree char *known = target_names();
	const char *other;

	if (elf->type == ET_REL)
		return fail(error, "a relocatable object, with no addresses yet; link it first");
	if (elf->type == ET_CORE)
		return fail(error, "a core file, not a linked image");
	image->target = target_of_elf(elf, &other);
	if (!image->target)
		return fail(error, "for another architecture (%s, ELF machine %u), not one of %s",
			    other, elf->machine, known);
	return true;
}

/* A kernel that starts with paging off may give its entry point as a physical address. */
static uint64_t virtual_entry(const struct elf_file *elf)
{
	uint64_t entry = elf->entry;
	struct elf_segment segment;

	for (size_t n = 0; elf_segment(elf, n, &segment); n++) {
		if (segment.type != PT_LOAD || !(segment.flags & PF_X))
			continue;
		if (elf->entry - segment.address < segment.memory_size)
			return elf->entry;
		if (elf->entry - segment.physical < segment.file_size)
			entry = segment.address + (elf->entry - segment.physical);
	}
	return entry;
}

bool image_check_header(struct image *image, GError **error)
{
	const struct elf_file *elf = image->elf;
	struct elf_section first;

	if (!check_format(image->file, error) || !check_kind(image, error))
		return false;
	if (!elf_is_whole(elf))
		return fail(error, "truncated: its sections run past its %zu bytes", elf->size);
	if (!elf_section(elf, 1, &first))
		return fail(error, "its section headers were removed; use the linker's output");

	image->entry = without_thumb_bit(image, virtual_entry(elf));
	image->relocatable = elf->type == ET_DYN;
	return true;
}
