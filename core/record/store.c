// SPDX-License-Identifier: MIT
#include "store.h"

#include "../base/arch.h"

#define MIN_BODY	  32
#define FLASH_TALLY_BYTES 256 /* or an eighth of a small store */
#define FLASH_ERASED	  0xffffffffU
#define FEED_BYTES	  64

/* Whether the store has a hook. */
#define STORE_HAS(store, hook) (STORE_USES(hook) && (ONE_STORE || (store)->hook))

/* Zero if the user's is not one of those allowed. */
ALWAYS_INLINE size_t allowed_unit(size_t unit)
{
	if (!unit)
		return DEFAULT_UNIT;
	return unit < 4 || unit > UNSPOOL_STORE_MAX_UNIT || (unit & (unit - 1)) ? 0 : unit;
}

static size_t store_unit_size(const struct unspool_store *store)
{
	return allowed_unit(STORE_NUMBER(store, unit));
}

/* A misaligned buffer loses its first bytes, since a store to it could fault. */
static size_t store_skew(const struct unspool_store *store)
{
	size_t unit = store_unit_size(store);

	return STORE_HAS(store, write) || !unit ? 0
						: -(uintptr_t)THE_STORE(store)->memory & (unit - 1);
}

static size_t store_size(const struct unspool_store *store)
{
	size_t unit = store_unit_size(store), size = STORE_NUMBER(store, size);

	if (!unit || size < UNSPOOL_STORE_MAX_UNIT)
		return 0;
	if (!(ONE_STORE ? SETS(store_memory) : store->memory != NULL) &&
	    !(STORE_HAS(store, read) && STORE_HAS(store, write)))
		return 0;
	if (size >= RECORD_MAX_SIZE + unit)
		return RECORD_MAX_SIZE;
	return (size - store_skew(store)) & -unit;
}

INTERNAL uint8_t *store_memory(const struct unspool_store *store)
{
	uint8_t *memory = THE_STORE(store)->memory;

	return ONE_STORE || memory ? memory + store_skew(store) : NULL;
}

INTERNAL bool store_read(const struct unspool_store *store, size_t offset, void *to, size_t size)
{
	if (STORE_HAS(store, read))
		return THE_STORE(store)->read(THE_STORE(store)->context, offset, to, size);
	copy_bytes(to, store_memory(store) + offset, size);
	return true;
}

/* @offset is a multiple of 4. */
static bool store_read_word(const struct unspool_store *store, size_t offset, uint32_t *word)
{
	typedef uint32_t __attribute__((__may_alias__)) any_word;

	if (!ONE_STORE || STORE_HAS(store, read) || STORE_HAS(store, write))
		return store_read(store, offset, word, sizeof(*word));
	*word = *(const volatile any_word *)((uintptr_t)store_memory(store) + offset);
	return true;
}

/* @unit is aligned as a union store_unit is. */
static APART bool store_write(const struct unspool_store *store, size_t offset, const void *unit)
{
	typedef uint32_t __attribute__((__may_alias__)) any_word;
	typedef uint64_t __attribute__((__may_alias__)) any_doubleword;
	size_t size = store_unit_size(store);
	void *to;

	if (STORE_HAS(store, write))
		return THE_STORE(store)->write(THE_STORE(store)->context, offset, unit, size);

	/* ECC memory holds back part of a word, and a reset then loses it. */
	to = store_memory(store) + offset;
	if (size == sizeof(any_word))
		*(volatile any_word *)to = *(const any_word *)unit;
	for (size_t i = 0; i < size / sizeof(any_doubleword); i++)
		((volatile any_doubleword *)to)[i] = ((const any_doubleword *)unit)[i];
	arch_clean_cache(to);
	return true;
}

static void store_flush(const struct unspool_store *store)
{
	if (STORE_HAS(store, flush))
		THE_STORE(store)->flush(THE_STORE(store)->context);
}

static APART bool store_fill(const struct unspool_store *store, size_t offset, uint32_t word)
{
	union store_unit unit;

	for (size_t i = 0; i < COUNT_OF(unit.words); i++)
		((volatile uint32_t *)unit.words)[i] = word;
	return store_write(store, offset, &unit);
}

static bool store_holds_only(const struct unspool_store *store, const struct unspool_space *space,
			     size_t from, size_t to, uint32_t expected)
{
	uint32_t word;

	for (; from < to; from += sizeof(word)) {
		if (!(from % FEED_BYTES))
			feed_watchdog(space);
		if (!store_read_word(store, from, &word) || word != expected)
			return false;
	}
	return true;
}

/* Blanks at least the first @size bytes, beginning with the magic number. */
static bool store_wipe(const struct unspool_store *store, const struct unspool_space *space,
		       size_t size)
{
	if (STORE_HAS(store, erase))
		return store_holds_only(store, space, 0, store_size(store), FLASH_ERASED) ||
		       THE_STORE(store)->erase(THE_STORE(store)->context);

	for (size_t at = 0; at < size; at += store_unit_size(store)) {
		if (!store_fill(store, at, 0))
			return false;
		if (!at)
			store_flush(store);
	}
	store_flush(store);
	return true;
}

/* Checks the part of the record that its header covers, and sets @crc to that of its items. */
static enum record_state check_committed(const struct unspool_store *store,
					 const struct unspool_space *space, size_t size,
					 struct record_header *header, uint32_t *crc)
{
	uint8_t chunk[STORE_USES(read) ? 32 : 1];
	size_t at, end, part;

	if (size < sizeof(*header) || !store_read(store, 0, header, sizeof(*header)) ||
	    header->magic != RECORD_MAGIC)
		return RECORD_ABSENT;
	if (header->body < sizeof(*header) || header->body % 4 || header->size > RECORD_MAX_SIZE)
		return RECORD_DAMAGED;
	end = header->body + header->size;
	if (end > size)
		return RECORD_SHORT;

	*crc = 0;
	for (at = header->body; at < end; at += part) {
		part = end - at;
		if (part > sizeof(chunk))
			part = sizeof(chunk);
		if (!((at - header->body) % FEED_BYTES))
			feed_watchdog(space);
		if (!store_read(store, at, chunk, part))
			return RECORD_DAMAGED;
		*crc = record_crc(*crc, chunk, part);
	}
	return record_header_crc(*crc, header) == header->crc ? RECORD_VALID : RECORD_DAMAGED;
}

/* Takes in the items that follow an open record, if they were sealed before the reset. */
static void find_seal(const struct unspool_store *store, size_t size, struct record_header *header,
		      uint32_t crc)
{
	size_t at = header->body + header->size;
	uint32_t word;

	for (; size - at >= sizeof(word) && at < RECORD_MAX_SIZE &&
	       store_read(store, at, &word, sizeof(word));
	     at++) {
		if ((word ^ crc ^ RECORD_SEAL) <= RECORD_CUT) {
			header->flags = (uint8_t)(word ^ crc ^ RECORD_SEAL);
			header->size = (uint32_t)(at - header->body);
			header->crc = record_header_crc(crc, header);
			return;
		}
		crc = record_crc_byte(crc, (uint8_t)word);
	}
}

INTERNAL enum record_state store_find_within(const struct unspool_store *store, size_t size,
					     struct record_header *header)
{
	uint32_t crc;
	enum record_state state = check_committed(store, NULL, size, header, &crc);

	if (state == RECORD_VALID && header->flags & RECORD_OPEN)
		find_seal(store, size, header, crc);
	return state;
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

	if (STORE_HAS(store, erase) && store_size(store) / 8 > size)
		size = store_size(store) / 8 & ~(unit - 1);
	else if (!STORE_HAS(store, write) && unit > 4)
		size = unit; /* RAM tears between words, and a unit has two or more */
	return tally_start(unit) + (size < FLASH_TALLY_BYTES ? size : FLASH_TALLY_BYTES);
}

INTERNAL unsigned store_tally(const struct unspool_store *store, const struct record_header *header)
{
	unsigned tally = 0;
	uint32_t word;

	for (size_t at = sizeof(*header); at < header->body; at += sizeof(word))
		if (store_read_word(store, at, &word) &&
		    (uint16_t)word == (uint16_t)(~word >> 16) && (uint16_t)word > tally)
			tally = (uint16_t)word;
	return tally;
}

/* Some flash erases to zero. */
static bool tally_unit_is_used(const struct unspool_store *store, size_t at, size_t unit)
{
	return !store_holds_only(store, NULL, at, at + unit, FLASH_ERASED) &&
	       !store_holds_only(store, NULL, at, at + unit, 0);
}

static bool count_crash(const struct unspool_store *store, const struct record_header *header)
{
	size_t unit = store_unit_size(store), at = tally_start(unit);
	unsigned tally = store_tally(store, header);
	bool written;

	if (tally++ >= TALLY_COUNT)
		return true;
	if (STORE_HAS(store, erase)) {
		while (at + unit <= header->body && tally_unit_is_used(store, at, unit))
			at += unit;
		if (at + 2 * unit > header->body)
			tally |= TALLY_FULL;
	} else if ((STORE_HAS(store, write) || unit == 4) && tally & 1 &&
		   at + 2 * unit <= header->body) {
		at += unit; /* two units take turns */
	}
	if (at + unit > header->body)
		return true;

	written = store_fill(store, at,
			     tally_word(tally == TALLY_COUNT ? tally | TALLY_FULL : tally));
	store_flush(store);
	return written;
}

/* Writing a record. */

INTERNAL bool sink_open(struct record_sink *sink, const struct unspool_store *store,
			const struct unspool_space *space)
{
	struct record_header header;
	uint32_t crc;

#if !ONE_STORE || !ONE_IMAGE
	sink->store = store;
	sink->space = space;
#endif
	if (check_committed(store, space, store_size(store), &header, &crc) == RECORD_VALID) {
		sink->failed = !count_crash(store, &header);
		return false;
	}
	sink->at = tally_end(store);
	sink->crc = 0;
	sink->cut = false;
	sink->failed =
		store_size(store) < sink->at + MIN_BODY || !store_wipe(store, space, sink->at);
	return !sink->failed;
}

INTERNAL size_t sink_room(const struct record_sink *sink)
{
	size_t end = store_size(SINK_STORE(sink)) - (HAS_CONTINUATION ? sizeof(uint32_t) : 0);

	return HAS_CONTINUATION && sink->at > end ? 0 : end - sink->at;
}

static void sink_write(struct record_sink *sink, size_t offset, const void *unit)
{
	if (!STORE_USES(write))
		store_write(SINK_STORE(sink), offset, unit);
	else if (!sink->failed)
		sink->failed = !store_write(SINK_STORE(sink), offset, unit);
}

INTERNAL APART void sink_byte(struct record_sink *sink, unsigned byte)
{
	size_t unit = store_unit_size(SINK_STORE(sink));

	sink->crc = record_crc_byte(sink->crc, (uint8_t)byte);
	sink->pending.bytes[sink->at++ & (unit - 1)] = (uint8_t)byte;
	if (sink->at & (unit - 1))
		return;
	sink_write(sink, sink->at - unit, &sink->pending);
	if (!(sink->at % FEED_BYTES))
		feed_watchdog(SINK_SPACE(sink));
}

/* Another CPU may be changing @data, so each byte is read once. */
INTERNAL APART void sink_put(struct record_sink *sink, const void *data, size_t size)
{
	for (const volatile uint8_t *from = data; size--; from++)
		sink_byte(sink, *from);
}

static void finish_unit(struct record_sink *sink)
{
	while (sink->at & (store_unit_size(SINK_STORE(sink)) - 1))
		sink_byte(sink, 0);
}

/* Flash takes each unit once, so the items to come must begin in a new one. */
static bool pad_to_unit(struct record_sink *sink)
{
	size_t unit = store_unit_size(SINK_STORE(sink)), size = -(sink->at + 2) & (unit - 1);

	if (sink_room(sink) < 2 + size + MIN_BODY)
		return false;
	sink_byte(sink, ITEM_PADDING);
	sink_byte(sink, (unsigned)size);
	finish_unit(sink);
	return true;
}

INTERNAL void sink_commit(struct record_sink *sink, bool stay_open)
{
	const struct unspool_store *store = SINK_STORE(sink);
	size_t unit = store_unit_size(store);
	union {
		struct record_header header;
		union store_unit unit;
		uint8_t bytes[sizeof(struct record_header)];
	} head;

	if (stay_open && !sink->cut)
		sink->cut = !pad_to_unit(sink);
	for (size_t i = sizeof(head.header); i < sizeof(head); i++)
		((volatile uint8_t *)&head)[i] = 0;
	head.header.magic = RECORD_MAGIC;
	head.header.version = RECORD_VERSION;
	head.header.flags = stay_open ? RECORD_OPEN : 0;
	if ((HAS_WALK || stay_open) && sink->cut)
		head.header.flags = RECORD_CUT;
	head.header.body = (uint16_t)tally_end(store);
	head.header.size = (uint32_t)(sink->at - head.header.body);
	head.header.crc = record_header_crc(sink->crc, &head.header);
	finish_unit(sink);

	/* Backwards, so that the magic number is the last thing to reach the store. */
	for (size_t at = tally_start(unit); at;) {
		at -= unit;
		if (!at)
			store_flush(store);
		sink_write(sink, at, (const uint8_t *)&head + at);
	}
	store_flush(store);
}

INTERNAL void sink_seal(struct record_sink *sink)
{
	uint32_t seal = sink->crc ^ RECORD_SEAL ^ (sink->cut ? RECORD_CUT : 0);

	sink_put(sink, &seal, sizeof(seal));
	finish_unit(sink);
	store_flush(SINK_STORE(sink));
}

UNSPOOL_API unsigned unspool_record_test(const struct unspool_store *store)
{
	struct record_header header;
	uint32_t crc;

	if (check_committed(store, NULL, store_size(store), &header, &crc) != RECORD_VALID)
		return 0;
	return 1 + (store_tally(store, &header) & TALLY_COUNT);
}

UNSPOOL_API bool unspool_record_clear(const struct unspool_store *store)
{
	return store_size(store) && store_wipe(store, NULL, store_size(store));
}
