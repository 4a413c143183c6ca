// SPDX-License-Identifier: MIT
/* What an image's sections say: its memory, its code, its unwind tables and its identity. */
#include "../../core/source/packed/format.h"
#include "internal.h"

#define DIGEST_ID_SIZE 8

/* Linkers align sections, and the padding between two of code is as readable as they are. */
#define MAX_CODE_PADDING 4095

static bool takes_memory(const struct elf_section *header)
{
	bool is_tls_template = (header->flags & SHF_TLS) && header->type == SHT_NOBITS;

	return (header->flags & SHF_ALLOC) && header->size && !is_tls_template;
}

bool image_load_sections(struct image *image, GError **error)
{
	uint64_t top = image->target->address_size == 8 ? UINT64_MAX : UINT32_MAX;
	bool has_code = false, has_hollow_code = false;
	const struct image_section *previous = NULL;
	struct elf_section header;

	for (size_t n = 1; elf_section(image->elf, n, &header); n++) {
		struct image_section section = {
			.start = header.address,
			.end = header.address + MIN(header.size, top - header.address),
			.name = header.name,
			.bytes = header.bytes,
			.file_offset = header.offset,
			.code = header.bytes && (header.flags & SHF_EXECINSTR),
			.writable = header.flags & SHF_WRITE,
		};

		if (!takes_memory(&header))
			continue;
		has_code |= section.code;
		has_hollow_code |= header.flags & SHF_EXECINSTR;
		g_array_append_val(image->sections, section);
	}
	if (!has_code)
		return fail(error, has_hollow_code ? "a separate debug file; give the image itself"
						   : "it has no executable section");

	ranges_sort(image->sections);
	for_each_in(struct image_section, section, image->sections) {
		if (section->code && previous && section->start < previous->end)
			return fail(error, "%s and %s are overlays, which share their addresses",
				    previous->name, section->name);
		if (section->code)
			previous = section;
	}
	return true;
}

static bool in_one_segment(const struct elf_file *elf, uint64_t start, uint64_t end)
{
	struct elf_segment segment;

	for (size_t n = 0; elf_segment(elf, n, &segment); n++)
		if (segment.type == PT_LOAD && start >= segment.address &&
		    end - segment.address <= segment.file_size)
			return true;
	return false;
}

static void add_code(struct image *image, uint64_t start, uint64_t end, bool follows_code)
{
	GArray *code = image->code;
	struct range *last = code->len ? &g_array_index(code, struct range, code->len - 1) : NULL;
	struct range range = { start, end };

	if (start >= end)
		return;
	if (last && (last->end == start || (follows_code && start - last->end <= MAX_CODE_PADDING &&
					    in_one_segment(image->elf, last->end, start))))
		last->end = end;
	else
		g_array_append_val(code, range);
}

/* For a table that is no section of its own. */
static void find_by_symbols(const struct image *image, const char *first, const char *last,
			    struct span *span)
{
	struct range start, end;
	const uint8_t *bytes;
	size_t size;

	if (span->size || !image_lookup(image, first, &start) || !image_lookup(image, last, &end))
		return;
	bytes = image_bytes(image, start.start, &size);
	if (bytes && end.start - start.start <= size)
		*span = (struct span){ bytes, end.start - start.start, start.start };
}

/* The part of @section that is reserved for the packed table, or an empty range at its end. */
static struct range reserved_part(const struct image *image, const struct image_section *section)
{
	const struct span *table = &image->reserved;

	if (!table->size || table->address < section->start || table->address >= section->end ||
	    table->size > section->end - table->address)
		return (struct range){ section->end, section->end };
	return (struct range){ table->address, table->address + table->size };
}

void image_load_code(struct image *image)
{
	bool follows_code = false;

	find_by_symbols(image, RESERVED_START, RESERVED_END, &image->reserved);
	for_each_in(struct image_section, section, image->sections) {
		struct range hole = reserved_part(image, section);

		if (section->code) {
			add_code(image, section->start, hole.start, follows_code);
			add_code(image, hole.end, section->end, false);
		}
		follows_code = section->code && (hole.start == hole.end || hole.end < section->end);
	}
}

/* Patching the table in must not change the digest that the table carries. */
static void digest_sections(struct image *image)
{
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);

	for_each_in(struct image_section, section, image->sections) {
		struct range hole = reserved_part(image, section);
		uint64_t start = GUINT64_TO_LE(section->start);

		if (!section->bytes)
			continue;
		g_checksum_update(sum, (const uint8_t *)&start, sizeof(start));
		g_checksum_update(sum, section->bytes, (gssize)(hole.start - section->start));
		g_checksum_update(sum, section->bytes + (hole.end - section->start),
				  (gssize)(section->end - hole.end));
	}
	image->id_size = sizeof(image->id);
	g_checksum_get_digest(sum, image->id, &image->id_size);
	image->id_size = DIGEST_ID_SIZE;
}

/* An embedded table names the build, even once a checksum or signature has been patched in. */
static bool take_table_id(struct image *image)
{
	const struct span *table = &image->reserved;

	if (table->size < PACKED_HEADER_SIZE ||
	    elf_number(table->bytes + PACKED_AT_MAGIC, PACKED_WORD_SIZE) !=
		    PACKED_MAGIC(image->target->machine, image->target->address_size) ||
	    table->bytes[PACKED_AT_ID_LAST] != DIGEST_ID_SIZE - 1)
		return false;
	image->id_size = DIGEST_ID_SIZE;
	memcpy(image->id, table->bytes + PACKED_AT_ID, DIGEST_ID_SIZE);
	return true;
}

bool image_load_id(struct image *image, GError **error)
{
	struct elf_note id;

	image->has_build_id = elf_build_id(image->elf, &id, NULL);
	if (!image->has_build_id) {
		if (!take_table_id(image))
			digest_sections(image);
		return true;
	}
	if (id.size > IMAGE_ID_MAX)
		return fail(error, "its build ID is longer than %d bytes", IMAGE_ID_MAX);
	image->id_size = id.size;
	memcpy(image->id, id.bytes, id.size);
	return true;
}

bool image_load_cfi(struct image *image, GError **error)
{
	struct span *debug_frame = &image->cfi[CFI_DEBUG_FRAME];
	const struct {
		struct object *file;
		const char *name;
		struct span *span;
	} wanted[] = {
		/* "unspool link" adds this one, if the linker script has dropped the other. */
		{ image->file, ".unspool.eh_frame", &image->cfi[CFI_EH_FRAME] },
		{ image->file, ".eh_frame", &image->cfi[CFI_EH_FRAME] },
		{ image->file, ".eh_frame_hdr", &image->eh_frame_hdr },
		{ image->file, ".debug_frame", debug_frame },
		{ image->debug_file, ".debug_frame", debug_frame },
		{ image->file, ".ARM.exidx", &image->cfi[CFI_EXIDX] },
		{ image->file, ".ARM.extab", &image->extab },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++)
		if (!wanted[i].span->size &&
		    !object_contents(wanted[i].file, wanted[i].name, wanted[i].span, error))
			return false;
	find_by_symbols(image, "__unspool_eh_frame_start", "__unspool_eh_frame_end",
			&image->cfi[CFI_EH_FRAME]);
	find_by_symbols(image, "__unspool_debug_frame_start", "__unspool_debug_frame_end",
			debug_frame);
	find_by_symbols(image, "__exidx_start", "__exidx_end", &image->cfi[CFI_EXIDX]);
	find_by_symbols(image, "__unspool_extab_start", "__unspool_extab_end", &image->extab);
	return true;
}
