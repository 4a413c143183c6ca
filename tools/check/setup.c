// SPDX-License-Identifier: MIT
/* Checks on the image as a whole: its packed table, its sections and its identity. */
#include <inttypes.h>

#include "../../core/source/packed/format.h"
#include "../decode/placement.h"
#include "check.h"

#define MAX_PADDING 0x10000 /* between sections that follow each other */

#define AN_ERROR(kind, advice)	(&(struct problem){ SEVERITY_ERROR, kind, advice, NULL })
#define A_WARNING(kind, advice) (&(struct problem){ SEVERITY_WARNING, kind, advice, NULL })

static uint32_t header_word(const struct span *table, unsigned offset)
{
	uint32_t word = 0;

	if (offset + sizeof(word) <= table->size)
		memcpy(&word, table->bytes + offset, sizeof(word));
	return GUINT32_FROM_LE(word);
}

/* Packs @rows again, with the options that the table shows. */
static bool is_packed_from(const struct check *check, GArray *rows, bool embedded)
{
	const struct span *table = &check->table;
	const struct pack_options options = { .no_names = !header_word(table, PACKED_AT_BLOCKS),
					      .fast = header_word(table, PACKED_AT_MAP),
					      .embedded = embedded };
	g_autoptr(GBytes) fresh = pack_rows(check->image, rows, &options, NULL, NULL);
	size_t size = 0;
	const void *bytes = fresh ? g_bytes_get_data(fresh, &size) : NULL;

	return bytes && size <= table->size && !memcmp(bytes, table->bytes, size);
}

void check_table(struct check *check, bool embedded)
{
	const char *advice = embedded ? "run \"unspool pack --embed\" after every link"
				      : "run \"unspool pack\" again on this image";

	/* With no table on the target, traces are made by "unspool decode", which repairs. */
	if (embedded && !check->table.size) {
		check->repaired = !check->direct;
		return;
	}
	if (embedded && !header_word(&check->table, PACKED_AT_MAGIC)) {
		add_finding(check, AN_ERROR("unpatched-table", advice), NULL,
			    "space is reserved for a packed table, but it is unpatched");
		return;
	}
	check->repaired = is_packed_from(check, check->analysis->rows, embedded);
	if (!check->repaired && !is_packed_from(check, check->cfi->rows, embedded))
		add_finding(check, AN_ERROR("stale-table", advice), NULL,
			    "the packed table is stale: it is not what this image packs to");
}

static void check_loaded_tables(struct check *check)
{
	const struct image *image = check->image;

	if (!check->direct)
		add_finding(check,
			    A_WARNING("no-tables",
				      "embed a packed table, or decode crash records on the host"),
			    NULL,
			    "no unwind table is loaded, so the target cannot unwind by itself");
	else if (image->cfi[CFI_EH_FRAME].size && !image->eh_frame_hdr.size)
		add_finding(
			check,
			A_WARNING(
				"no-eh-frame-hdr",
				"link with --eh-frame-hdr, call unspool_index(), or embed a packed table"),
			NULL, "there is no .eh_frame_hdr, so each frame scans all of .eh_frame");
	if (!image->has_build_id)
		add_finding(
			check,
			A_WARNING(
				"no-build-id",
				"embed a packed table, or link with --build-id and place its note after the code"),
			NULL, "there is no build ID, so a crash cannot be matched to this image");
}

/*
 * A linker puts a note that the script does not place first in the first region, where a processor
 * or boot loader looks for something else. In a program for an ELF loader, the headers come first.
 */
static void check_note_placement(struct check *check)
{
	const struct image *image = check->image;
	const struct image_section *note, *vectors, *displaced;
	struct elf_segment segment;
	uint64_t address = 0, reset;
	struct elf_note id;
	bool first = false;

	if (!elf_build_id(image->elf, &id, &address) || !address)
		return;
	note = ranges_find(image->sections, address);
	vectors = find_vector_table(image, &reset);
	displaced = vectors ? vectors : ranges_find(image->sections, image->entry);
	if (!note || !displaced || (!vectors && displaced->start != image->entry) ||
	    displaced->start - note->end > MAX_PADDING ||
	    ranges_cover(image->sections, note->start - MIN(note->start, MAX_PADDING), note->start))
		return;
	for (size_t i = 0; elf_segment(image->elf, i, &segment); i++)
		first |= segment.type == PT_LOAD && segment.address == note->start;
	if (first)
		add_finding(
			check,
			AN_ERROR(
				"misplaced-note",
				"place .note.gnu.build-id after the code in the linker script, or link with --build-id=none"),
			NULL,
			"the build ID's note is at 0x%" PRIx64
			", ahead of the %s, so the image may not boot",
			note->start, vectors ? "vector table" : "entry code");
}

void check_sections(struct check *check)
{
	const struct image *image = check->image;
	g_autofree char *placement = record_placement_problem(image);

	if (!check->table.size)
		check_loaded_tables(check);
	check_note_placement(check);
	if (!(check->table.size && check->repaired) && !pack_require_cfi(image, check->cfi, NULL))
		add_finding(check, AN_ERROR("little-cfi", CFI_ADVICE), NULL,
			    "most of the code has no CFI");
	if (check->cfi->damaged)
		add_finding(check,
			    AN_ERROR("damaged-cfi",
				     "find the entry with \"unspool cfi\", and rebuild its object"),
			    NULL, "some CFI cannot be read: %s",
			    image->target->stop_name(check->cfi->damage));
	if (!image->functions->len)
		add_finding(
			check,
			A_WARNING(
				"no-symbols",
				"use the image from before it was stripped, or put its debug file beside it"),
			NULL, "there are no function symbols, so traces will have no names");
	if (placement)
		add_finding(check,
			    AN_ERROR("floating-record",
				     "give the crash record a fixed address in the linker script"),
			    NULL, "%s", placement);
}
