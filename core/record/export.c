/* SPDX-License-Identifier: MIT */
/* A record as text. Each line has its own number and check, so damage to one costs only the rest.
 */
#include "store.h"

/* However many words the store's tally has, the text needs one. */
union export_line {
	struct {
		struct record_header header;
		uint32_t tally;
	} first;
	uint8_t bytes[LINE_BYTES];
};

static void export_line(const struct unspool_writer *writer, uint32_t number, const uint8_t *bytes,
			size_t size)
{
	static const char start[] = { ' ', ' ', LINE_START, 0 }, end[] = { LINE_END, '\n', 0 };

	unspool_put(writer, start);
	unspool_put_hex(writer, number, LINE_FIELD_DIGITS);
	for (size_t i = 0; i < size; i++)
		unspool_put_hex(writer, bytes[i], 2);
	unspool_put_hex(writer, record_line_check(number, bytes, size), LINE_FIELD_DIGITS);
	unspool_put(writer, end);
}

UNSPOOL_API bool unspool_record_export(const struct unspool_writer *writer,
				       const struct unspool_store *store)
{
	union export_line line;
	struct record_header *header = &line.first.header;
	size_t at, end, used = sizeof(line.first);

	if (store_find(store, header) != RECORD_VALID)
		return false;
	line.first.tally = tally_word(store_tally(store, header));
	at = header->body;
	end = at + header->size;
	header->body = sizeof(line.first);

	unspool_put(writer, LINE_TITLE "\n");
	for (uint32_t number = 0; used || at < end; number++, used = 0) {
		size_t size = end - at < LINE_BYTES - used ? end - at : LINE_BYTES - used;

		if (size && !store_read(store, at, line.bytes + used, size))
			return false;
		export_line(writer, number, line.bytes, used + size);
		at += size;
	}
	return true;
}
