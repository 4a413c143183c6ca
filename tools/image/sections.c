// SPDX-License-Identifier: MIT
/* What an image's sections say: its memory, its code, its unwind tables and its identity. */
#include <elfutils/libdwelf.h>
#include <zstd.h>

#include "internal.h"

#define DIGEST_ID_SIZE	   8
#define COMPRESSED_BY_ZSTD 2 /* ELFCOMPRESS_ZSTD, which older headers lack */

/* Linkers align sections, and the padding between two of code is as readable as they are. */
#define MAX_CODE_PADDING 4095

static const char *section_name(Elf *elf, const GElf_Shdr *header)
{
	size_t strings;
	const char *name =
		elf_getshdrstrndx(elf, &strings) ? NULL : elf_strptr(elf, strings, header->sh_name);

	return name ? name : "";
}

/* One that is only a header, as in a debug file, does not count. */
Elf_Scn *section_named(Elf *elf, const char *name)
{
	GElf_Shdr header;

	for (Elf_Scn *scn = NULL; elf && (scn = elf_nextscn(elf, scn));)
		if (gelf_getshdr(scn, &header) && header.sh_type != SHT_NOBITS &&
		    g_str_equal(section_name(elf, &header), name))
			return scn;
	return NULL;
}

static bool takes_memory(const GElf_Shdr *header)
{
	bool is_tls_template = (header->sh_flags & SHF_TLS) && header->sh_type == SHT_NOBITS;

	return (header->sh_flags & SHF_ALLOC) && header->sh_size && !is_tls_template;
}

bool image_load_sections(struct image *image, GError **error)
{
	const uint8_t *file = (const uint8_t *)elf_rawfile(image->elf, NULL);
	uint64_t top = image->target->address_size == 8 ? UINT64_MAX : UINT32_MAX;
	bool has_code = false, has_hollow_code = false;
	const struct image_section *previous = NULL;
	GElf_Shdr header;

	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(image->elf, scn));) {
		struct image_section section;

		if (!gelf_getshdr(scn, &header) || !takes_memory(&header))
			continue;
		section = (struct image_section){
			.start = header.sh_addr,
			.end = header.sh_addr + MIN(header.sh_size, top - header.sh_addr),
			.name = section_name(image->elf, &header),
			.bytes = header.sh_type == SHT_NOBITS ? NULL : file + header.sh_offset,
			.file_offset = header.sh_offset,
			.writable = header.sh_flags & SHF_WRITE,
		};
		section.code = section.bytes && (header.sh_flags & SHF_EXECINSTR);
		has_code |= section.code;
		has_hollow_code |= header.sh_flags & SHF_EXECINSTR;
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

static bool in_one_segment(Elf *elf, uint64_t start, uint64_t end)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && start >= segment.p_vaddr &&
		    end - segment.p_vaddr <= segment.p_filesz)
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

bool image_load_id(struct image *image, GError **error)
{
	const void *id;
	ssize_t size = dwelf_elf_gnu_build_id(image->elf, &id);

	if (size > IMAGE_ID_MAX)
		return fail(error, "its build ID is longer than %d bytes", IMAGE_ID_MAX);
	image->has_build_id = size > 0;
	if (!image->has_build_id) {
		digest_sections(image);
		return true;
	}
	image->id_size = (size_t)size;
	memcpy(image->id, id, image->id_size);
	return true;
}

/* libelf inflates this kind itself only from 0.189 on. */
static bool inflate_zstd(struct image *image, Elf *elf, Elf_Scn *scn, struct span *span)
{
	size_t skip = gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT);
	Elf_Data *raw = elf_rawdata(scn, NULL);
	GElf_Chdr header;

	if (!raw || !gelf_getchdr(scn, &header) || header.ch_type != COMPRESSED_BY_ZSTD ||
	    image->inflated)
		return false;
	span->bytes = image->inflated = g_try_malloc(header.ch_size);
	span->size = header.ch_size;
	return span->bytes &&
	       ZSTD_decompress(image->inflated, span->size, (const char *)raw->d_buf + skip,
			       raw->d_size - skip) == span->size;
}

static bool load_section(struct image *image, Elf *elf, const char *name, struct span *span,
			 GError **error)
{
	Elf_Scn *scn = section_named(elf, name);
	GElf_Shdr header;
	Elf_Data *data;

	if (!scn || span->size || !gelf_getshdr(scn, &header))
		return true;
	if (((header.sh_flags & SHF_COMPRESSED) && elf_compress(scn, 0, 0) < 0) ||
	    (g_str_has_prefix(name, ".zdebug") && elf_compress_gnu(scn, 0, 0) < 0))
		return inflate_zstd(image, elf, scn, span) ||
		       fail(error, "its compressed %s is damaged", name);
	data = elf_getdata(scn, NULL);
	if (data && data->d_buf)
		*span = (struct span){ data->d_buf, data->d_size, header.sh_addr };
	return true;
}

bool image_load_cfi(struct image *image, GError **error)
{
	struct span *debug_frame = &image->cfi[CFI_DEBUG_FRAME];
	const struct {
		Elf *elf;
		const char *name;
		struct span *span;
	} wanted[] = {
		{ image->elf, ".eh_frame", &image->cfi[CFI_EH_FRAME] },
		{ image->elf, ".eh_frame_hdr", &image->eh_frame_hdr },
		{ image->elf, ".debug_frame", debug_frame },
		{ image->elf, ".zdebug_frame", debug_frame },
		{ image->debug_elf, ".debug_frame", debug_frame },
		{ image->debug_elf, ".zdebug_frame", debug_frame },
		{ image->elf, ".ARM.exidx", &image->cfi[CFI_EXIDX] },
		{ image->elf, ".ARM.extab", &image->extab },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++)
		if (!load_section(image, wanted[i].elf, wanted[i].name, wanted[i].span, error))
			return false;
	find_by_symbols(image, "__unspool_eh_frame_start", "__unspool_eh_frame_end",
			&image->cfi[CFI_EH_FRAME]);
	find_by_symbols(image, "__unspool_debug_frame_start", "__unspool_debug_frame_end",
			debug_frame);
	find_by_symbols(image, "__exidx_start", "__exidx_end", &image->cfi[CFI_EXIDX]);
	find_by_symbols(image, "__unspool_extab_start", "__unspool_extab_end", &image->extab);
	return true;
}
