// SPDX-License-Identifier: MIT
#include "scan.h"

#include "../decode/record.h"

#define PIECE_SIZE     65536
#define MAX_SIZE_BYTES 3 /* of the number that gives an item's size */

/* Each false start costs a checksum of up to a megabyte, so their total is held to the input's. */
#define FREE_WASTE     (64U << 20)
#define WASTE_PER_BYTE 16

struct scanner {
	const struct crash_sink *sink;
	void (*other)(void *context, const uint8_t *bytes, size_t size);
	GByteArray *held; /* what may yet turn out to be a record */
	uint64_t offset;  /* of that, in the dump */
	uint64_t wasted;
	bool found, gave_up;

	/* How far the first record in @held has been searched for a seal, and the CRC up to there.
	 */
	size_t searched;
	uint32_t crc;
};

static const uint32_t magic = RECORD_MAGIC;

struct scanner *scanner_new(const struct crash_sink *sink,
			    void (*other)(void *context, const uint8_t *bytes, size_t size))
{
	struct scanner *scanner = g_new0(struct scanner, 1);

	scanner->sink = sink;
	scanner->other = other;
	scanner->held = g_byte_array_new();
	return scanner;
}

void scanner_free(struct scanner *scanner)
{
	g_byte_array_unref(scanner->held);
	g_free(scanner);
}

bool starts_with_record_magic(const uint8_t *bytes, size_t size)
{
	return size >= sizeof(magic) && !memcmp(bytes, &magic, sizeof(magic));
}

const uint8_t *find_record_magic(const uint8_t *bytes, size_t size)
{
	const uint8_t *end = bytes + size;

	for (; (bytes = memchr(bytes, (uint8_t)magic, (size_t)(end - bytes))); bytes++)
		if (!memcmp(bytes, &magic, MIN(sizeof(magic), (size_t)(end - bytes))))
			return bytes;
	return end;
}

/* How many bytes it takes to judge what follows a magic number. */
static size_t claimed_size(const uint8_t *at, size_t size)
{
	struct record_header header;

	if (size < sizeof(header))
		return sizeof(header);
	memcpy(&header, at, sizeof(header));
	if (header.size > RECORD_MAX_SIZE || header.body < sizeof(header) || header.body % 4)
		return sizeof(header);
	return header.body + (size_t)header.size;
}

/* The size of the item at @at, 0 if there is none, or more than @left if that does not tell. */
static size_t item_size(const uint8_t *at, size_t left)
{
	size_t size = 0;

	if (!(*at & ((1U << ITEM_TAG_BITS) - 1)) || starts_with_record_magic(at, left))
		return 0;
	for (size_t n = 1; n <= MAX_SIZE_BYTES; n++) {
		if (n >= left)
			return left + 1;
		size |= (size_t)(at[n] & 0x7f) << 7 * (n - 1);
		if (!(at[n] & 0x80))
			return 1 + n + size;
	}
	return 0;
}

/*
 * Items and a seal may follow the @size bytes that the header of an open record counts. Returns the
 * size with those, @size if a reset left no seal, or more than @left if it is too early to say.
 */
static size_t sealed_size(struct scanner *scanner, const uint8_t *at, size_t size, size_t left)
{
	struct record_header header;
	uint32_t word;

	memcpy(&header, at, sizeof(header));
	if (!(header.flags & RECORD_OPEN) || size == sizeof(header))
		return size;
	if (!scanner->searched) {
		scanner->searched = size;
		scanner->crc = record_crc(0, at + header.body, header.size);
	}
	while (left - scanner->searched >= sizeof(word)) {
		const uint8_t *item = at + scanner->searched;
		size_t step = item_size(item, left - scanner->searched);

		memcpy(&word, item, sizeof(word));
		if ((word ^ scanner->crc ^ RECORD_SEAL) <= RECORD_CUT)
			return scanner->searched + sizeof(word);
		if (!step || scanner->searched + step > RECORD_MAX_SIZE)
			return size;
		if (step > left - scanner->searched)
			break;
		scanner->crc = record_crc(scanner->crc, item, step);
		scanner->searched += step;
	}
	return left + 1;
}

/* Firmware that holds the magic number does not follow it with a version and a size. */
static bool looks_like_record(const uint8_t *at, size_t size)
{
	const size_t version = offsetof(struct record_header, version);

	return size > version && at[version] == RECORD_VERSION &&
	       (size < sizeof(struct record_header) ||
		claimed_size(at, size) > sizeof(struct record_header));
}

static bool can_afford(struct scanner *scanner, uint64_t offset)
{
	if (!scanner->gave_up && scanner->wasted > FREE_WASTE + WASTE_PER_BYTE * offset) {
		sink_problem(scanner->sink, 0, "too many damaged records; the rest are not read");
		scanner->gave_up = scanner->found = true;
	}
	return !scanner->gave_up;
}

static bool deliver(struct scanner *scanner, const uint8_t *at, size_t size)
{
	uint64_t offset = scanner->offset + (size_t)(at - scanner->held->data);
	g_autoptr(GError) error = NULL;
	g_autoptr(GBytes) bytes = NULL;
	struct crash *crash;

	if (!starts_with_record_magic(at, size) || !can_afford(scanner, offset))
		return false;
	bytes = g_bytes_new(at, size);
	crash = record_read(bytes, size, &error);
	scanner->wasted += crash ? 0 : size;
	if (crash)
		scanner->sink->crash(scanner->sink->context, crash);
	else if (!offset)
		sink_problem(scanner->sink, 0, "%s", error->message);
	else if (looks_like_record(at, size))
		sink_problem(scanner->sink, 0, "at byte %" G_GUINT64_FORMAT ", %s", offset,
			     error->message);
	else
		return false;
	scanner->found = true;
	return crash;
}

static void pass_on(const struct scanner *scanner, const uint8_t *from, const uint8_t *to)
{
	if (scanner->other && to > from)
		scanner->other(scanner->sink->context, from, (size_t)(to - from));
}

static void scan(struct scanner *scanner, bool is_last)
{
	const uint8_t *at = scanner->held->data, *end = at + scanner->held->len;

	while (at < end) {
		const uint8_t *start = find_record_magic(at, (size_t)(end - at));
		size_t left = (size_t)(end - start), size = claimed_size(start, left), whole = size;

		pass_on(scanner, at, start);
		at = start;
		if (size <= left && !scanner->gave_up)
			whole = sealed_size(scanner, start, size, left);
		if (!left || (whole > left && !is_last))
			break;
		if (whole <= left)
			size = whole;
		scanner->wasted += MAX(scanner->searched, size) - size;
		scanner->searched = 0;
		if (deliver(scanner, start, MIN(size, left))) {
			at += size;
			continue;
		}
		/* One that was cut off may have another inside what it claims. */
		pass_on(scanner, start, ++at);
	}
	scanner->offset += (size_t)(at - scanner->held->data);
	g_byte_array_remove_range(scanner->held, 0, (unsigned)(at - scanner->held->data));
}

void scanner_feed(struct scanner *scanner, const uint8_t *bytes, size_t size)
{
	for (size_t done = 0; done < size; done += PIECE_SIZE) {
		g_byte_array_append(scanner->held, bytes + done,
				    (unsigned)MIN(size - done, PIECE_SIZE));
		scan(scanner, false);
	}
}

bool scanner_is_in_record(const struct scanner *scanner)
{
	return starts_with_record_magic(scanner->held->data, scanner->held->len);
}

bool scanner_has_found(const struct scanner *scanner)
{
	return scanner->found;
}

void scanner_flush(struct scanner *scanner)
{
	if (scanner->held->len)
		scan(scanner, true);
	scanner->offset = 0;
}
