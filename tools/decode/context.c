// SPDX-License-Identifier: MIT
#include "context.h"

#include "../../core/report/record/format.h"

enum {
	ITEM_VERSION = 18,
	ITEM_DEVICE,
	ITEM_UPTIME,
	ITEM_KEY,
	ITEM_LOG,
	ITEM_REGION,
};

/* Consumes a text from the start of what is left. NULL if there is none. */
static const char *take_text(const uint8_t **bytes, size_t *size)
{
	const uint8_t *text = *bytes, *end = *size ? memchr(text, 0, *size) : NULL;

	if (!end)
		return NULL;
	*size -= (size_t)(end + 1 - text);
	*bytes = end + 1;
	return (const char *)text;
}

static void read_key(struct crash *crash, uint64_t number, const uint8_t *bytes, size_t size)
{
	struct crash_key key = { .number = number };

	key.name = take_text(&bytes, &size);
	key.text = take_text(&bytes, &size);
	if (key.name)
		g_array_append_val(crash->context.keys, key);
}

/* The part of a ring buffer that was never written holds zeros. */
static void read_log(struct crash *crash, const uint8_t *bytes, size_t size)
{
	GString *log = crash->context.log;

	if (!log)
		log = crash->context.log = g_string_new(NULL);
	for (size_t n = 0; n < size; n++)
		if (bytes[n])
			g_string_append_c(log, (char)bytes[n]);
}

static void read_region(struct crash *crash, uint64_t address, const uint8_t *bytes, size_t size)
{
	const char *name = take_text(&bytes, &size);
	struct crash_region region = { name, address, bytes, size };
	struct crash_memory memory = { address, address + size, bytes };

	if (!name)
		return;
	g_array_append_val(crash->context.regions, region);
	g_array_append_val(crash->memory, memory);
}

void context_read_item(struct crash *crash, unsigned tag, const uint64_t numbers[2],
		       const uint8_t *bytes, size_t size)
{
	switch (tag) {
	case ITEM_VERSION:
		crash->context.version = take_text(&bytes, &size);
		break;
	case ITEM_DEVICE:
		crash->context.device = take_text(&bytes, &size);
		break;
	case ITEM_UPTIME:
		crash->context.has_uptime = true;
		crash->context.uptime = numbers[0] * 1000 + numbers[1];
		break;
	case ITEM_KEY:
		read_key(crash, numbers[0], bytes, size);
		break;
	case ITEM_LOG:
		read_log(crash, bytes, size);
		break;
	case ITEM_REGION:
		read_region(crash, numbers[0], bytes, size);
		break;
	default:
		break;
	}
}
