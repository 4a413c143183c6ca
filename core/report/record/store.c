/* SPDX-License-Identifier: MIT */
#include "store.h"

#define DEFAULT_UNIT	  8
#define MIN_BODY	  32
#define FLASH_TALLY_BYTES 256 /* or an eighth of a small store */
#define FLASH_ERASED	  0xffffffffU

/* Zero if the user's is not one of those allowed. */
static size_t store_unit_size(const struct unspool_store *store)
{
	size_t unit = store->unit ? store->unit : DEFAULT_UNIT;

	return unit < 4 || unit > UNSPOOL_STORE_MAX_UNIT || (unit & (unit - 1)) ? 0 : unit;
}

/* A misaligned buffer loses its first bytes, since a store to it could fault. */
static size_t store_skew(const struct unspool_store *store)
{
	size_t unit = store_unit_size(store);

	return store->write || !unit ? 0 : (0 - (uintptr_t)store->memory) & (unit - 1);
}

static size_t store_size(const struct unspool_store *store)
{
	size_t unit = store_unit_size(store), size;

	if (!unit || store->size < store_skew(store))
		return 0;
	if (!store->memory && !(store->read && store->write))
		return 0;
	size = (store->size - store_skew(store)) & ~(unit - 1);
	return size < RECORD_MAX_SIZE ? size : RECORD_MAX_SIZE;
}

INTERNAL uint8_t *store_memory(const struct unspool_store *store)
{
	return store->memory ? (uint8_t *)store->memory + store_skew(store) : NULL;
}

INTERNAL bool store_read(const struct unspool_store *store, size_t offset, void *to, size_t size)
{
	if (store->read)
		return store->read(store->context, offset, to, size);
	copy_bytes(to, store_memory(store) + offset, size);
	return true;
}

static bool store_write(const struct unspool_store *store, size_t offset,
			const union store_unit *unit)
{
	typedef uint32_t __attribute__((__may_alias__)) any_word;
	typedef uint64_t __attribute__((__may_alias__)) any_doubleword;
	size_t size = store_unit_size(store);
	void *to;

	if (store->write)
		return store->write(store->context, offset, unit, size);

	/* ECC memory holds back part of a word, and a reset then loses it. */
	to = store_memory(store) + offset;
	if (size == sizeof(any_word))
		*(volatile any_word *)to = unit->words[0];
	for (size_t i = 0; i < size / sizeof(any_doubleword); i++)
		((volatile any_doubleword *)to)[i] = unit->doublewords[i];
	return true;
}

static void store_flush(const struct unspool_store *store)
{
	if (store->flush)
		store->flush(store->context);
}

static void fill_unit(volatile union store_unit *unit, uint32_t word)
{
	for (size_t i = 0; i < COUNT_OF(unit->words); i++)
		unit->words[i] = word;
}

static bool store_holds_only(const struct unspool_store *store, size_t from, size_t to,
			     uint32_t expected)
{
	uint32_t word;

	for (; from < to; from += sizeof(word))
		if (!store_read(store, from, &word, sizeof(word)) || word != expected)
			return false;
	return true;
}

/* Blanks at least the first @size bytes, beginning with the magic number. */
static bool store_wipe(const struct unspool_store *store, size_t size)
{
	union store_unit zero;

	if (store->erase)
		return store_holds_only(store, 0, store_size(store), FLASH_ERASED) ||
		       store->erase(store->context);

	fill_unit(&zero, 0);
	for (size_t at = 0; at < size; at += store_unit_size(store)) {
		if (!store_write(store, at, &zero))
			return false;
		if (!at)
			store_flush(store);
	}
	store_flush(store);
	return true;
}

INTERNAL enum record_state store_find_within(const struct unspool_store *store, size_t size,
					     struct record_header *header)
{
	size_t at, end, part;
	union store_unit chunk;
	uint32_t crc = 0;

	if (size < sizeof(*header) || !store_read(store, 0, header, sizeof(*header)) ||
	    header->magic != RECORD_MAGIC)
		return RECORD_ABSENT;
	if (header->body < sizeof(*header) || header->body % 4 || header->size > RECORD_MAX_SIZE)
		return RECORD_DAMAGED;
	end = header->body + header->size;
	if (end > size)
		return RECORD_SHORT;

	for (at = header->body; at < end; at += part) {
		part = end - at < sizeof(chunk) ? end - at : sizeof(chunk);
		if (!store_read(store, at, &chunk, part))
			return RECORD_DAMAGED;
		crc = record_crc(crc, &chunk, part);
	}
	return record_seal(crc, header) == header->crc ? RECORD_VALID : RECORD_DAMAGED;
}

INTERNAL enum record_state store_find(const struct unspool_store *store,
				      struct record_header *header)
{
	return store_find_within(store, store_size(store), header);
}

/* The tally. A torn word fails its complement, so the highest whole one is the count. */

static size_t tally_start(size_t unit)
{
	return unit > sizeof(struct record_header) ? unit : sizeof(struct record_header);
}

static size_t tally_end(const struct unspool_store *store)
{
	size_t unit = store_unit_size(store), size = 2 * unit;

	if (store->erase && store_size(store) / 8 > size)
		size = store_size(store) / 8 & ~(unit - 1);
	else if (!store->write && unit > 4)
		size = unit; /* RAM tears between words, and a unit has two or more */
	return tally_start(unit) + (size < FLASH_TALLY_BYTES ? size : FLASH_TALLY_BYTES);
}

INTERNAL unsigned store_tally(const struct unspool_store *store, const struct record_header *header)
{
	unsigned tally = 0;
	uint32_t word;

	for (size_t at = sizeof(*header); at < header->body; at += sizeof(word))
		if (store_read(store, at, &word, sizeof(word)) &&
		    word == tally_word((uint16_t)word) && (uint16_t)word > tally)
			tally = (uint16_t)word;
	return tally;
}

/* Some flash erases to zero. */
static bool tally_unit_is_used(const struct unspool_store *store, size_t at, size_t unit)
{
	return !store_holds_only(store, at, at + unit, FLASH_ERASED) &&
	       !store_holds_only(store, at, at + unit, 0);
}

INTERNAL NOINLINE bool store_count_crash(const struct unspool_store *store,
					 const struct record_header *header)
{
	size_t unit = store_unit_size(store), at = tally_start(unit);
	unsigned tally = store_tally(store, header);
	union store_unit count;
	bool written;

	if (tally++ >= TALLY_COUNT)
		return true;
	if (store->erase) {
		while (at + unit <= header->body && tally_unit_is_used(store, at, unit))
			at += unit;
		if (at + 2 * unit > header->body)
			tally |= TALLY_FULL;
	} else if (tally & 1 && at + 2 * unit <= header->body) {
		at += unit; /* two units take turns */
	}
	if (at + unit > header->body)
		return true;

	fill_unit(&count, tally_word(tally == TALLY_COUNT ? tally | TALLY_FULL : tally));
	written = store_write(store, at, &count);
	store_flush(store);
	return written;
}

/* Writing a record. */

INTERNAL bool sink_open(struct record_sink *sink, const struct unspool_store *store)
{
	sink->store = store;
	sink->at = tally_end(store);
	sink->end = store_size(store);
	sink->crc = 0;
	sink->cut = sink->failed = false;
	return sink->end >= sink->at + MIN_BODY && store_wipe(store, sink->at);
}

INTERNAL void sink_put(struct record_sink *sink, const void *data, size_t size)
{
	size_t unit = store_unit_size(sink->store);
	const volatile uint8_t *from = data;

	/* Another CPU may be changing @data, so the checksum is of the copy. */
	while (size--) {
		uint8_t byte = *from++;

		sink->crc = record_crc(sink->crc, &byte, 1);
		sink->pending.bytes[sink->at++ & (unit - 1)] = byte;
		if (!(sink->at & (unit - 1)) && !sink->failed)
			sink->failed = !store_write(sink->store, sink->at - unit, &sink->pending);
	}
}

INTERNAL NOINLINE bool sink_commit(struct record_sink *sink)
{
	const struct unspool_store *store = sink->store;
	size_t unit = store_unit_size(store);
	union store_unit head;
	const uint8_t padding = 0;

	fill_unit(&head, 0);
	head.header.magic = RECORD_MAGIC;
	head.header.version = RECORD_VERSION;
	head.header.flags = sink->cut ? RECORD_CUT : 0;
	head.header.body = (uint16_t)tally_end(store);
	head.header.size = (uint32_t)(sink->at - head.header.body);
	head.header.crc = record_seal(sink->crc, &head.header);

	while (sink->at & (unit - 1))
		sink_put(sink, &padding, 1);

	/* Backwards, so that the magic number is the last thing to reach the store. */
	for (size_t at = tally_start(unit); at && !sink->failed;) {
		at -= unit;
		if (!at)
			store_flush(store);
		copy_bytes(&sink->pending, head.bytes + at, unit);
		sink->failed = !store_write(store, at, &sink->pending);
	}
	store_flush(store);
	return !sink->failed;
}

UNSPOOL_API unsigned unspool_record_test(const struct unspool_store *store)
{
	struct record_header header;

	if (store_find(store, &header) != RECORD_VALID)
		return 0;
	return 1 + (store_tally(store, &header) & TALLY_COUNT);
}

UNSPOOL_API bool unspool_record_clear(const struct unspool_store *store)
{
	return store_size(store) && store_wipe(store, store_size(store));
}
