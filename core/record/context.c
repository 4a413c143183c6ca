// SPDX-License-Identifier: MIT
/* The items that the user's describe hook asks for. */
#include <unspool/context.h>

#include "../base/arith.h"
#include "save.h"

#define TEXT_MAX_BYTES 64
#define FEED_PERIOD    256 /* bytes */

_Static_assert((int)UNSPOOL_FACT_VERSION == ITEM_VERSION && (int)UNSPOOL_FACT_REGION == ITEM_REGION,
	       "a fact is its item's tag");

static void save_bytes(struct recorder *recorder, unspool_addr start, size_t size)
{
	const volatile uint8_t *bytes = (const volatile uint8_t *)(uintptr_t)start;

	for (size_t n = 0; n < size; n++) {
		if (!(n % FEED_PERIOD))
			feed_watchdog(RECORDER_SPACE(recorder));
		sink_byte(&recorder->sink, bytes[n]);
	}
}

static bool save_log(struct recorder *recorder, unspool_addr ring, size_t size, size_t written)
{
	size_t kept = written < size ? written : size, room = sink_room(&recorder->sink) / 2,
	       wrapped;
	unspool_addr end = written;

	if (!kept)
		return true;
	if (kept > room)
		kept = room;
	divide(&end, size); /* leaves the remainder */
	wrapped = kept > end ? kept - end : 0;
	if (!kept || !item_begin(recorder, ITEM_LOG, NULL, kept))
		return false;
	save_bytes(recorder, ring + size - wrapped, wrapped);
	save_bytes(recorder, ring + end - (kept - wrapped), kept - wrapped);
	return true;
}

static bool save_region(struct recorder *recorder, const char *name, unspool_addr start,
			size_t size)
{
	size_t name_size = item_text_size(name, NAME_MAX_BYTES);

	if (size > sink_room(&recorder->sink) ||
	    !item_begin(recorder, ITEM_HEAD(ITEM_REGION, 1), &start, name_size + size)) {
		item_write(recorder, ITEM_HEAD(ITEM_REGION, 1), &start, name, NAME_MAX_BYTES);
		return false;
	}
	item_text(&recorder->sink, name, name_size);
	save_bytes(recorder, start, size);
	return true;
}

UNSPOOL_API bool unspool_save_fact(struct unspool_context *context, enum unspool_fact fact,
				   const char *name, const void *data, unspool_addr first,
				   unspool_addr second)
{
	struct recorder *recorder = (struct recorder *)context;
	unspool_addr numbers[2] = { first, second };
	size_t name_size, text_size;

	if (fact == UNSPOOL_FACT_LOG)
		return save_log(recorder, (uintptr_t)data, first, second);
	if (fact == UNSPOOL_FACT_REGION)
		return save_region(recorder, name ? name : "", first, second);
	name_size = item_text_size(name, NAME_MAX_BYTES);
	text_size = item_text_size(data, TEXT_MAX_BYTES);
	if (!item_begin(recorder, ITEM_HEAD(fact, second ? 2 : first != 0), numbers,
			name_size + text_size))
		return false;
	item_text(&recorder->sink, name, name_size);
	item_text(&recorder->sink, data, text_size);
	return true;
}
