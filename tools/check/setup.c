// SPDX-License-Identifier: MIT
/* Checks on the image as a whole: its packed table, its sections and its identity. */
#include "../../core/source/packed/format.h"
#include "../decode/placement.h"
#include "check.h"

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

	if (embedded && !check->table.size)
		return;
	if (embedded && !header_word(&check->table, PACKED_AT_MAGIC)) {
		add_finding(check, SEVERITY_ERROR, "unpatched-table", advice,
			    "space is reserved for a packed table, but it is unpatched");
		return;
	}
	check->repaired = is_packed_from(check, check->analysis->rows, embedded);
	if (!check->repaired && !is_packed_from(check, check->cfi->rows, embedded))
		add_finding(check, SEVERITY_ERROR, "stale-table", advice,
			    "the packed table is stale: it is not what this image packs to");
}

static bool is_loaded(const struct image *image, const struct span *span)
{
	size_t size;

	return span->size && image_bytes(image, span->address, &size) == span->bytes;
}

static void check_loaded_tables(struct check *check)
{
	const struct image *image = check->image;
	bool loaded = false;

	for (enum cfi_kind kind = 0; kind < CFI_KINDS; kind++)
		loaded |= is_loaded(image, &image->cfi[kind]);
	if (!loaded)
		add_finding(check, SEVERITY_WARNING, "no-tables",
			    "embed a packed table, or decode crash records on the host",
			    "no unwind table is loaded, so the target cannot unwind by itself");
	if (image->cfi[CFI_EH_FRAME].size && !image->eh_frame_hdr.size)
		add_finding(
			check, SEVERITY_WARNING, "no-eh-frame-hdr",
			"link with --eh-frame-hdr, call unspool_index(), or embed a packed table",
			"there is no .eh_frame_hdr, so each frame scans all of .eh_frame");
	if (!image->has_build_id)
		add_finding(check, SEVERITY_WARNING, "no-build-id",
			    "link with --build-id and place its note, or embed a packed table",
			    "there is no build ID, so a crash cannot be matched to this image");
}

void check_sections(struct check *check)
{
	const struct image *image = check->image;
	g_autofree char *placement = record_placement_problem(image);

	if (!check->table.size)
		check_loaded_tables(check);
	if (!check->repaired && !pack_require_cfi(image, check->cfi, NULL))
		add_finding(check, SEVERITY_ERROR, "little-cfi", CFI_ADVICE,
			    "most of the code has no CFI");
	if (check->cfi->damaged)
		add_finding(check, SEVERITY_ERROR, "damaged-cfi",
			    "find the entry with \"unspool cfi\", and rebuild its object",
			    "some CFI cannot be read: %s",
			    image->target->stop_name(check->cfi->damage));
	if (!image->functions->len)
		add_finding(
			check, SEVERITY_WARNING, "no-symbols",
			"use the image from before it was stripped, or put its debug file beside it",
			"there are no function symbols, so traces will have no names");
	if (placement)
		add_finding(check, SEVERITY_ERROR, "floating-record",
			    "give the crash record a fixed address in the linker script", "%s",
			    placement);
}
