// SPDX-License-Identifier: MIT
/* A record is lost if start-up clears its store, or if the next build puts the store elsewhere. */
#include "placement.h"

#include <inttypes.h>

#define MIN_ALIGNMENT 32  /* that a script may ask for with no trace in the section's header */
#define REGION_GRAIN  256 /* memory regions end at multiples of this */

/* A position-independent image keeps a pointer in its relocation. */
uint64_t pointer_at(const struct image *image, uint64_t address)
{
	size_t size, word = image->target->address_size;
	const uint8_t *bytes = image_bytes(image, address, &size);
	struct elf_relocation entry;
	struct elf_section header;

	for (size_t s = 1; image->relocatable && elf_section(image->elf, s, &header); s++)
		if (header.type == SHT_RELA && header.flags & SHF_ALLOC)
			for (size_t n = 0; elf_relocation(image->elf, &header, n, &entry); n++)
				if (entry.address == address && !entry.symbol)
					return entry.addend;
	return size >= word ? elf_number(bytes, word) : 0;
}

static uint64_t alignment_of(const struct image *image, const struct image_section *section)
{
	struct elf_section header;

	return section && elf_section_named(image->elf, section->name, &header)
		       ? MAX(header.alignment, MIN_ALIGNMENT)
		       : MIN_ALIGNMENT;
}

/* The section that ends just below @address, but for padding. */
static const struct image_section *section_below(const struct image *image, uint64_t address)
{
	unsigned after = ranges_after(image->sections, address);
	const struct image_section *below =
		after ? &g_array_index(image->sections, struct image_section, after - 1) : NULL;
	uint64_t slack = alignment_of(image, ranges_find(image->sections, address));

	return below && address - below->end < slack ? below : NULL;
}

static bool is_variables(const struct image_section *section)
{
	return strstr(section->name, "bss") || (section->bytes && section->writable);
}

/* Follows sections that touch, down to one whose size is up to the compiler. */
static const struct image_section *pushed_by(const struct image *image, uint64_t address)
{
	const struct image_section *below;

	while ((below = section_below(image, address))) {
		if (below->bytes || is_variables(below))
			return below;
		/* A heap or a stack that fills its region ends where the region does. */
		if (below->end % REGION_GRAIN == 0 &&
		    (strstr(below->name, "heap") || strstr(below->name, "stack")))
			break;
		address = below->start;
	}
	return NULL;
}

char *record_placement_problem(const struct image *image)
{
	const struct image_section *section, *pusher;
	unsigned word = image->target->address_size;
	struct range port;
	uint64_t store;

	/* The store comes first in the port, and begins with its address and size. */
	if (!image_lookup(image, "unspool_port", &port) || !pointer_at(image, port.start + word))
		return NULL;
	store = pointer_at(image, port.start);
	if (!store)
		return NULL;

	section = ranges_find(image->sections, store);
	if (section && is_variables(section))
		return g_strdup_printf("the crash record at 0x%" PRIx64
				       " is in %s, which start-up overwrites",
				       store, section->name);
	if (section && store != section->start)
		return g_strdup_printf("the crash record at 0x%" PRIx64
				       " moves with what precedes it in %s, so an update loses it",
				       store, section->name);
	pusher = pushed_by(image, store);
	if (!pusher)
		return NULL;
	return g_strdup_printf("the crash record at 0x%" PRIx64
			       " moves with the size of %s, so an update loses it",
			       store, pusher->name);
}
