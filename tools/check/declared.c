// SPDX-License-Identifier: MIT
/*
 * Finds the stubs and entries that unspool_port declares. Each is a pointer and then a count, of
 * elements that begin with a range of code. Knowing them by that shape, and not by their offsets,
 * serves images that were built with any version of the header.
 */
#include "../decode/placement.h"
#include "../target/isa.h"
#include "check.h"

#define MAX_PORT_SIZE 1024
#define MAX_ELEMENTS  4096

/* In words. */
#define STUB_SIZE  5
#define ENTRY_SIZE 2

/* A range of most of the code is readable memory, or a module. */
static bool is_code(const struct image *image, const struct range *range)
{
	uint64_t size = range->end - range->start;

	return range->start < range->end && ranges_find(image->code, range->start) &&
	       ranges_find(image->code, range->end - 1 - (range->end & 1)) &&
	       size < ranges_cover(image->code, 0, UINT64_MAX) / 2;
}

/* Adds all of the array's ranges, or none. */
static bool add_array(const struct image *image, GArray *ranges, uint64_t array, uint64_t count,
		      unsigned words)
{
	uint64_t word = image->target->address_size;
	unsigned before = ranges->len;

	for (uint64_t at = array; at < array + count * words * word; at += words * word) {
		struct range range = { pointer_at(image, at), pointer_at(image, at + word) };

		if (!is_code(image, &range)) {
			g_array_set_size(ranges, before);
			return false;
		}
		range.start &= ~(uint64_t)isa_of(image)->thumb;
		g_array_append_val(ranges, range);
	}
	return true;
}

GArray *declared_ranges(const struct image *image)
{
	GArray *ranges = array_of(struct range);
	uint64_t word = image->target->address_size;
	struct range port;

	if (!image_lookup(image, "unspool_port", &port))
		return ranges;
	for (uint64_t at = port.start; at + 2 * word <= MIN(port.end, port.start + MAX_PORT_SIZE);
	     at += word) {
		uint64_t count = pointer_at(image, at + word);

		if (count && count <= MAX_ELEMENTS &&
		    !add_array(image, ranges, pointer_at(image, at), count, STUB_SIZE))
			add_array(image, ranges, pointer_at(image, at), count, ENTRY_SIZE);
	}
	ranges_merge(ranges);
	return ranges;
}
