/* SPDX-License-Identifier: MIT */
/* The store: finding a record in it, and writing one so that a reset can strike at any time. */
#ifndef UNSPOOL_RECORD_STORE_H
#define UNSPOOL_RECORD_STORE_H

#include "../base/own.h"
#include "format.h"

#define DEFAULT_UNIT 8

#if ONE_STORE && UNSPOOL_SETS_store_unit <= DEFAULT_UNIT
#define MAX_UNIT DEFAULT_UNIT
#else
#define MAX_UNIT UNSPOOL_STORE_MAX_UNIT
#endif

/* A whole unit of the store, and the ways to look at it. */
union store_unit {
	uint8_t bytes[MAX_UNIT];
	uint32_t words[MAX_UNIT / 4];
	uint64_t doublewords[MAX_UNIT / 8];
};

/* Takes the body byte by byte, and writes it unit by unit. */
struct record_sink {
	union store_unit pending;
	size_t at; /* an offset in the store */
	uint32_t crc;
	bool cut, failed;
#if !ONE_STORE || !ONE_IMAGE
	const struct unspool_store *store;
	const struct unspool_space *space;
#endif
};

#if !ONE_STORE || !ONE_IMAGE
#define SINK_STORE(sink) THE_STORE((sink)->store)
#define SINK_SPACE(sink) THE_SPACE((sink)->space)
#else
#define SINK_STORE(sink) THE_STORE(sink)
#define SINK_SPACE(sink) THE_SPACE(sink)
#endif

/* NULL unless the store can be read in place. */
INTERNAL uint8_t *store_memory(const struct unspool_store *store);
INTERNAL bool store_read(const struct unspool_store *store, size_t offset, void *to, size_t size);

/* Sets @header to that of the whole record, with any items that were added after it was committed.
 */
INTERNAL enum record_state store_find(const struct unspool_store *store,
				      struct record_header *header);

/* For the host, whose copy of a store may have any size and address: it gives a unit of 1. */
INTERNAL enum record_state store_find_within(const struct unspool_store *store, size_t size,
					     struct record_header *header);

/* The number of later crashes, with TALLY_FULL. */
INTERNAL unsigned store_tally(const struct unspool_store *store,
			      const struct record_header *header);

INLINE uint32_t tally_word(unsigned tally)
{
	return tally | ~(uint32_t)tally << 16;
}

/*
 * Returns true if a record is to be written. If the store holds one already, this crash is counted
 * instead. Until sink_commit(), the store then holds no record.
 */
INTERNAL bool sink_open(struct record_sink *sink, const struct unspool_store *store,
			const struct unspool_space *space);

/* With @stay_open, items may follow, which count once sink_seal() has been called. */
INTERNAL void sink_commit(struct record_sink *sink, bool stay_open);
INTERNAL void sink_seal(struct record_sink *sink);

INTERNAL size_t sink_room(const struct record_sink *sink);

/* The caller has seen that there is room. */
INTERNAL void sink_byte(struct record_sink *sink, unsigned byte);
INTERNAL void sink_put(struct record_sink *sink, const void *data, size_t size);

#endif
