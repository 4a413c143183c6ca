/* SPDX-License-Identifier: MIT */
/*
 * The lookup map of a table made with --fast: from a return address to a head in two loads.
 * Code is cut into buckets, and each has the head that all the calls in it share, if they do.
 * It says nothing true of any other address, so an interrupted PC must not be looked up.
 */
#ifndef UNSPOOL_SOURCE_PACKED_MAP_H
#define UNSPOOL_SOURCE_PACKED_MAP_H

#include "../../base/head.h"
#include "table.h"

_Static_assert(sizeof(head_t) == MAP_HEAD_SIZE, "the map holds heads as they are in memory");

#define MAP_HEADS_SIZE ((size_t)MAP_MAX_HEADS * MAP_HEAD_SIZE)

struct head_map {
	const uint8_t *buckets; /* the heads lie just before them; NULL if there is no map */
	unsigned shift;
};

/* For a table that has passed packed_check(). The map serves positions up to @last. */
INLINE void head_map_open(struct head_map *map, const struct unspool_module *module, uint32_t last)
{
	uint32_t word = load_aligned(packed_bytes(module) + PACKED_AT_MAP);
	size_t offset = word - word % MAP_ALIGN, size = bytes_size(&module->packed);

	map->shift = word % MAP_ALIGN;
	map->buckets = NULL;
	if (offset && offset < size && size - offset > MAP_HEADS_SIZE &&
	    size - offset - MAP_HEADS_SIZE > last >> map->shift)
		map->buckets = packed_bytes(module) + offset + MAP_HEADS_SIZE;
}

/* The head of the call whose last byte is at @position, or HEAD_NONE. */
ALWAYS_INLINE head_t head_map_find(const struct head_map *map, uint32_t position)
{
	size_t number = map->buckets[position >> map->shift];

	return load_aligned(map->buckets - MAP_HEADS_SIZE + number * MAP_HEAD_SIZE);
}

#endif
