// SPDX-License-Identifier: MIT
#include "context.h"

#include <inttypes.h>

#include "../../core/record/format.h"
#include "../base/escapes.h"

#define ROW_SIZE 16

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
	if (size)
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

static void add_fact(GPtrArray *facts, const char *name, char *value)
{
	if (value) {
		g_ptr_array_add(facts, g_strdup(name));
		g_ptr_array_add(facts, value);
	}
}

static char *describe_uptime(uint64_t milliseconds)
{
	uint64_t seconds = milliseconds / 1000, days = seconds / 86400;
	g_autofree char *time = g_strdup_printf(
		"%u:%02u:%02u.%03u", (unsigned)(seconds / 3600 % 24), (unsigned)(seconds / 60 % 60),
		(unsigned)(seconds % 60), (unsigned)(milliseconds % 1000));

	return days ? g_strdup_printf("%" PRIu64 " d %s", days, time) : g_steal_pointer(&time);
}

static char *describe_number(uint64_t number)
{
	if (number < 10)
		return g_strdup_printf("%" PRIu64, number);
	return g_strdup_printf("%" PRIu64 " (0x%" PRIx64 ")", number, number);
}

GPtrArray *context_facts(const struct crash_context *context)
{
	GPtrArray *facts = g_ptr_array_new_with_free_func(g_free);

	add_fact(facts, "version", g_strdup(context->version));
	add_fact(facts, "device", g_strdup(context->device));
	add_fact(facts, "uptime", context->has_uptime ? describe_uptime(context->uptime) : NULL);
	for_each_in(struct crash_key, key, context->keys)
		add_fact(facts, key->name,
			 key->text ? g_strdup(key->text) : describe_number(key->number));
	return facts;
}

char *context_log(const struct crash_context *context)
{
	GString *log;

	if (!context->log || !context->log->len)
		return NULL;
	log = g_string_new(context->log->str);
	strip_sequences(log);
	g_string_replace(log, "\r\n", "\n", 0);
	return g_strchomp(g_strdelimit(g_string_free(log, false), "\t", ' '));
}

static bool is_number(const struct crash_region *region)
{
	return region->size == 1 || region->size == 2 || region->size == 4 || region->size == 8;
}

char *region_title(const struct crash *crash, const struct crash_region *region)
{
	g_autofree char *value =
		is_number(region) ? describe_number(elf_number(region->bytes, region->size))
		: region->size	  ? g_strdup_printf("%u bytes", (unsigned)region->size)
				  : g_strdup("no room in the record");

	return g_strdup_printf("%s at %0*" PRIx64 ": %s", region->name,
			       2 * (int)crash->address_size, region->address, value);
}

char *region_rows(const struct crash_region *region)
{
	GString *rows;

	if (is_number(region) || !region->size)
		return NULL;
	rows = g_string_new(NULL);
	for (size_t start = 0; start < region->size; start += ROW_SIZE) {
		size_t size = MIN(ROW_SIZE, region->size - start);
		const uint8_t *row = region->bytes + start;

		g_string_append_printf(rows, "%s%04x ", start ? "\n" : "", (unsigned)start);
		for (size_t n = 0; n < size; n++)
			g_string_append_printf(rows, " %02x", row[n]);
		g_string_append_printf(rows, "%*s", (int)(3 * (ROW_SIZE - size) + 2), "");
		for (size_t n = 0; n < size; n++)
			g_string_append_c(rows, g_ascii_isprint(row[n]) ? (char)row[n] : '.');
	}
	return g_string_free(rows, false);
}
