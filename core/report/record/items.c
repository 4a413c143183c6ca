/* SPDX-License-Identifier: MIT */
/* Encodes the items of a record's body. */
#include "save.h"

#include "../../base/arith.h"

#define ID_MAX_BYTES 64

INTERNAL size_t encode_number(uint8_t to[NUMBER_MAX_BYTES], unspool_addr value)
{
	size_t size = 0;

	for (; value >= 0x80; value >>= 7)
		to[size++] = (uint8_t)(value | 0x80);
	to[size++] = (uint8_t)value;
	return size;
}

/* Returns its size. With no @sink it is only measured. */
static size_t emit_number(struct record_sink *sink, unspool_addr value)
{
	uint8_t bytes[NUMBER_MAX_BYTES];
	size_t size = encode_number(bytes, value);

	if (sink)
		sink_put(sink, bytes, size);
	return size;
}

INTERNAL bool item_begin(struct recorder *recorder, enum record_tag tag,
			 const unspool_addr *numbers, size_t count, size_t rest)
{
	struct record_sink *sink = &recorder->sink;
	uint8_t head = (uint8_t)(tag | count << ITEM_TAG_BITS);
	size_t size = rest;

	for (size_t i = 0; i < count; i++)
		size += emit_number(NULL, numbers[i]);
	if (sizeof(head) + emit_number(NULL, (unspool_addr)size) + size > sink_room(sink))
		return false;

	sink_put(sink, &head, sizeof(head));
	emit_number(sink, (unspool_addr)size);
	for (size_t i = 0; i < count; i++)
		emit_number(sink, numbers[i]);
	return true;
}

/* With its terminator. Zero for NULL. */
static size_t item_text_size(const char *text, size_t limit)
{
	const volatile char *at = text; /* or the loop becomes a call to strnlen */
	size_t size = 0;

	if (!text)
		return 0;
	while (size < limit && at[size])
		size++;
	return size + 1;
}

static void emit_text(struct record_sink *sink, const char *text, size_t size)
{
	if (!size)
		return;
	sink_put(sink, text, size - 1);
	sink_put(sink, "", 1);
}

INTERNAL bool item_write(struct recorder *recorder, enum record_tag tag,
			 const unspool_addr *numbers, size_t count, const char *text, size_t limit)
{
	size_t size = item_text_size(text, limit);

	if (!item_begin(recorder, tag, numbers, count, size))
		return false;
	emit_text(&recorder->sink, text, size);
	return true;
}

/* Each run of consecutive registers is its first DWARF number, its length and its values. */
static size_t emit_regs(struct record_sink *sink, const struct unspool_regs *regs)
{
	unsigned column = 0, end;
	size_t size = 0;

	for (; column<UNSPOOL_COLUMNS; column = end> column ? end : column + 1) {
		unsigned first = dwarf_number_of(column);

		for (end = column; end < UNSPOOL_COLUMNS; end++)
			if (column_how(regs, end) != HOW_VALUE ||
			    dwarf_number_of(end) != first + (end - column))
				break;
		if (end == column)
			continue;
		size += emit_number(sink, first);
		size += emit_number(sink, end - column) + (end - column) * UNSPOOL_ADDR_SIZE;
		if (sink)
			sink_put(sink, &regs->value[column], (end - column) * UNSPOOL_ADDR_SIZE);
	}
	return size;
}

INTERNAL bool item_regs(struct recorder *recorder, const struct unspool_regs *regs)
{
	unspool_addr flags =
		(regs->interrupted ? TRACE_INTERRUPTED : 0) | (regs->unsure ? TRACE_UNSURE : 0);

	return item_begin(recorder, ITEM_REGS, &flags, 1, emit_regs(NULL, regs)) &&
	       emit_regs(&recorder->sink, regs);
}

INTERNAL bool module_sample(const struct unspool_space *space, const struct unspool_module *module,
			    uint32_t *crc)
{
	const struct unspool_range *text = &module->text;
	unspool_addr size = text->end - text->start, stride = size / SAMPLE_WINDOWS;
	uint8_t window[SAMPLE_WINDOW_SIZE];

	if (text->end < text->start || size < sizeof(window))
		return false;
	if (stride < sizeof(window))
		stride = sizeof(window);
	*crc = 0;
	for (unspool_addr at = text->start;; at += stride) {
		if (!unspool_read(space, at, window, sizeof(window)))
			return false;
		*crc = record_crc(*crc, window, sizeof(window));
		if (text->end - at < stride + sizeof(window))
			return true;
	}
}

static bool item_new_module(struct recorder *recorder, const struct unspool_module *module)
{
	size_t id_size = bytes_size(&module->build_id);
	size_t name_size = item_text_size(module->name, NAME_MAX_BYTES);
	const void *id = module->build_id.start;
	unspool_addr numbers[5];
	uint32_t sample;

	numbers[0] = (module->frame_pointers ? MODULE_FRAME_POINTERS : 0) |
		     (module->red_zone ? MODULE_RED_ZONE : 0);
	if (!id_size && module_sample(recorder->space, module, &sample)) {
		numbers[0] |= MODULE_SAMPLED;
		id = &sample;
		id_size = sizeof(sample);
	}
	if (id_size > ID_MAX_BYTES)
		id_size = ID_MAX_BYTES;
	numbers[1] = module->bias;
	numbers[2] = module->text.start;
	numbers[3] = module->text.end - module->text.start;
	numbers[4] = (unspool_addr)id_size;

	if (!item_begin(recorder, ITEM_MODULE, numbers, COUNT_OF(numbers), id_size + name_size))
		return false;
	sink_put(&recorder->sink, id, id_size);
	emit_text(&recorder->sink, module->name, name_size);
	return true;
}

INTERNAL unsigned known_module(const struct recorder *recorder, const struct unspool_module *module)
{
	for (unsigned n = recorder->modules; n && recorder->modules - n < RECENT_MODULES; n--)
		if (recorder->recent[n % RECENT_MODULES] == module)
			return n;
	return 0;
}

INTERNAL unsigned item_module(struct recorder *recorder, const struct unspool_module *module)
{
	unsigned number = known_module(recorder, module);

	if (number || !item_new_module(recorder, module))
		return number;
	recorder->recent[++recorder->modules % RECENT_MODULES] = module;
	return recorder->modules;
}
