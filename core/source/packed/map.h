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

_Static_assert(sizeof(struct head) == MAP_HEAD_SIZE, "the map holds heads as they are in memory");

struct head_map {
	unspool_addr first, length; /* the run-time return addresses that it covers */
	const uint8_t *heads, *buckets;
	unsigned shift;
};

/* Leaves @map empty, and returns false, unless the module's table has one and can be used. */
INLINE bool head_map_open(struct head_map *map, const struct unspool_module *module)
{
	struct reader r;
	const uint8_t *header;
	uint32_t length;

	map->first = map->length = 0;
	if (packed_check_header(module) || !load_u32(packed_bytes(module) + PACKED_AT_MAP) ||
	    !packed_matches(module))
		return false;
	reader_open(&r, &module->packed, load_u32(packed_bytes(module) + PACKED_AT_MAP));
	header = reader_take(&r, MAP_HEADER_SIZE + MAP_MAX_HEADS * MAP_HEAD_SIZE);
	if (!header)
		return false;
	length = packed_range_length(header + MAP_AT_RANGE);
	map->shift = header[MAP_AT_SHIFT] % 32;
	map->heads = header + MAP_HEADER_SIZE;
	map->buckets = r.at;
	if ((length - 1) >> map->shift >= reader_left(&r))
		return false;
	map->first = packed_range_start(header + MAP_AT_RANGE) + module->bias + 1;
	map->length = length;
	return true;
}

INLINE bool head_map_covers(const struct head_map *map, unspool_addr return_address)
{
	return return_address - map->first < map->length;
}

/*
 * The MAP_HEAD_SIZE bytes of the head for an address that the map covers. They need not be
 * aligned, and a damaged table may hold any.
 */
INLINE const uint8_t *head_map_entry(const struct head_map *map, unspool_addr return_address)
{
	size_t number = map->buckets[(return_address - map->first) >> map->shift];

	return map->heads + number * MAP_HEAD_SIZE;
}

/* False on a miss. */
INLINE bool head_map_find(const struct head_map *map, unspool_addr return_address,
			  struct head *head)
{
	const uint8_t *entry;
	uint32_t low, high;

	if (!head_map_covers(map, return_address))
		return false;
	entry = head_map_entry(map, return_address);
	low = load_u32(entry);
	high = load_u32(entry + 4);
	head->cfa = (int16_t)low;
	head->ra = (int16_t)(low >> 16);
	head->fp = (int16_t)high;
	head->kind = (uint16_t)(high >> 16);
	return head->kind != HEAD_NONE;
}

#endif
