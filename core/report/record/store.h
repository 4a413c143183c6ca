/* SPDX-License-Identifier: MIT */
/* The store: finding a record in it, and writing one so that a reset can strike at any time. */
#ifndef UNSPOOL_RECORD_STORE_H
#define UNSPOOL_RECORD_STORE_H

#include <unspool/record.h>

#include "../../base/base.h"
#include "format.h"

/* A whole unit of any store, and the ways to look at it. */
union store_unit {
	uint8_t bytes[UNSPOOL_STORE_MAX_UNIT];
	uint32_t words[UNSPOOL_STORE_MAX_UNIT / 4];
	uint64_t doublewords[UNSPOOL_STORE_MAX_UNIT / 8];
	struct record_header header;
};

/* Takes the body byte by byte, and writes it unit by unit. */
struct record_sink {
	union store_unit pending;
	const struct unspool_store *store;
	size_t at, end; /* offsets in the store */
	uint32_t crc;
	bool cut, failed;
};

/* NULL unless the store can be read in place. */
INTERNAL uint8_t *store_memory(const struct unspool_store *store);
INTERNAL bool store_read(const struct unspool_store *store, size_t offset, void *to, size_t size);

INTERNAL enum record_state store_find(const struct unspool_store *store,
				      struct record_header *header);

/* For the host, whose copy of a store may have any size and address: it gives a unit of 1. */
INTERNAL enum record_state store_find_within(const struct unspool_store *store, size_t size,
					     struct record_header *header);

/* The number of later crashes, with TALLY_FULL. */
INTERNAL unsigned store_tally(const struct unspool_store *store,
			      const struct record_header *header);
INTERNAL bool store_count_crash(const struct unspool_store *store,
				const struct record_header *header);

INLINE uint32_t tally_word(unsigned tally)
{
	return tally | ~(uint32_t)tally << 16;
}

/* Between these two the store holds no record. */
INTERNAL bool sink_open(struct record_sink *sink, const struct unspool_store *store);
INTERNAL bool sink_commit(struct record_sink *sink);

/* The caller has seen that there is room. */
INTERNAL void sink_put(struct record_sink *sink, const void *data, size_t size);

INLINE size_t sink_room(const struct record_sink *sink)
{
	return sink->end - sink->at;
}

#endif
