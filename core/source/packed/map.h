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

/* For a table that has passed packed_check(). The offset of its heads, or 0 if it has no map. */
ALWAYS_INLINE uint32_t map_heads(const struct unspool_module *module)
{
	return load_aligned(packed_bytes(module) + PACKED_AT_MAP) & -MAP_ALIGN;
}

ALWAYS_INLINE uint32_t map_bucket(const struct unspool_module *module, uint32_t position)
{
	return position >> packed_bytes(module)[PACKED_AT_MAP] % MAP_ALIGN;
}

/* The head of the call whose last byte is at @position, or HEAD_NONE. */
ALWAYS_INLINE head_t map_head(const struct unspool_module *module, uint32_t position)
{
	uint32_t number = packed_field(module, FIELD_BUCKET_HEAD, map_bucket(module, position));

	return packed_word(module, map_heads(module) + number * PACKED_WORD_SIZE);
}

#endif
