// SPDX-License-Identifier: MIT
/* Encodes the items of a record's body. */
#include "save.h"

#include "../base/arith.h"

#define ID_MAX_BYTES 64
#define MAX_NUMBERS  (HAS_RTOS ? TASK_STATUS_NUMBERS : 5)

INTERNAL APART uint8_t *encode_number(uint8_t *to, unspool_addr value)
{
	for (; value >= 0x80; value >>= 7)
		*to++ = (uint8_t)(value | 0x80);
	*to++ = (uint8_t)value;
	return to;
}

INTERNAL bool item_begin(struct recorder *recorder, unsigned head, const unspool_addr *numbers,
			 size_t rest)
{
	uint8_t bytes[(MAX_NUMBERS + 1) * NUMBER_MAX_BYTES], *size = bytes, *end;
	struct record_sink *sink = &recorder->sink;

	/* The size comes before the numbers, but is encoded after them. */
	for (unsigned count = head >> ITEM_TAG_BITS; count; count--)
		size = encode_number(size, *numbers++);
	end = encode_number(size, (unspool_addr)((size_t)(size - bytes) + rest));
	if ((size_t)(end - bytes) + rest >= sink_room(sink))
		return false;
	sink_byte(sink, head);
	sink_put(sink, size, (size_t)(end - size));
	sink_put(sink, bytes, (size_t)(size - bytes));
	return true;
}

INTERNAL size_t item_text_size(const char *text, size_t limit)
{
	const volatile char *at = text; /* or the loop becomes a call to strnlen */
	size_t size = 0;

	while (text && size++ < limit && *at++)
		continue;
	return size;
}

INTERNAL void item_text(struct record_sink *sink, const char *text, size_t size)
{
	if (!size)
		return;
	sink_put(sink, text, size - 1);
	sink_byte(sink, 0);
}

INTERNAL bool item_write(struct recorder *recorder, unsigned head, const unspool_addr *numbers,
			 const char *text, size_t limit)
{
	size_t size = item_text_size(text, limit);

	if (!item_begin(recorder, head, numbers, size))
		return false;
	item_text(&recorder->sink, text, size);
	return true;
}

/* Each run of consecutive registers is its first DWARF number, its length and its values. */
INTERNAL NOINLINE bool item_regs(struct recorder *recorder, const struct unspool_regs *regs)
{
	unspool_addr flags = (regs->interrupted ? TRACE_INTERRUPTED : 0) |
			     (regs->unsure ? TRACE_UNSURE : 0) |
			     (regs->held & REGS_OVERFLOWED ? TRACE_OVERFLOWED : 0);
	uint8_t bytes[UNSPOOL_COLUMNS * (UNSPOOL_ADDR_SIZE + 2)], *end = bytes, *length = NULL;

	for (unsigned column = 0; column < UNSPOOL_COLUMNS; column++) {
		if (!has_value(regs, column)) {
			length = NULL;
			continue;
		}
		if (!length || column >= UNSPOOL_GENERAL_REGS) {
			length = encode_number(end, dwarf_number_of(column));
			*length = 0;
			end = length + 1;
		}
		++*length;
		copy_bytes(end, &regs->value[column], UNSPOOL_ADDR_SIZE);
		end += UNSPOOL_ADDR_SIZE;
	}
	if (!item_begin(recorder, ITEM_HEAD(ITEM_REGS, 1), &flags, (size_t)(end - bytes)))
		return false;
	sink_put(&recorder->sink, bytes, (size_t)(end - bytes));
	return true;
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
		feed_watchdog(space);
		if (!unspool_read(space, at, window, sizeof(window)))
			return false;
		*crc = record_crc(*crc, window, sizeof(window));
		if (text->end - at < stride + sizeof(window))
			return true;
	}
}

static bool item_new_module(struct recorder *recorder, const struct unspool_module *module)
{
	const uint8_t *id = THE_MODULE(module).build_id.start,
		      *id_end = THE_MODULE(module).build_id.end;
	size_t name_size = item_text_size(THE_MODULE(module).name, NAME_MAX_BYTES);
	size_t id_size = ONE_IMAGE || id_end > id ? (uintptr_t)id_end - (uintptr_t)id : 0;
	unspool_addr numbers[5];
	uint32_t sample;

	numbers[0] = (THE_MODULE(module).frame_pointers ? MODULE_FRAME_POINTERS : 0) |
		     (THE_MODULE(module).red_zone ? MODULE_RED_ZONE : 0);
	/* The link gives the one image an ID, in its table or as a note. */
	if (!ONE_IMAGE && !id_size && module_sample(RECORDER_SPACE(recorder), module, &sample)) {
		numbers[0] |= MODULE_SAMPLED;
		id = (const uint8_t *)&sample;
		id_size = sizeof(sample);
	}
	if (!ONE_IMAGE && id_size > ID_MAX_BYTES)
		id_size = ID_MAX_BYTES;
	numbers[1] = THE_MODULE(module).bias;
	numbers[2] = THE_MODULE(module).text.start;
	numbers[3] = THE_MODULE(module).text.end - THE_MODULE(module).text.start;
	numbers[4] = (unspool_addr)id_size;

	if (!item_begin(recorder, ITEM_HEAD(ITEM_MODULE, 5), numbers, id_size + name_size))
		return false;
	sink_put(&recorder->sink, id, id_size);
	item_text(&recorder->sink, THE_MODULE(module).name, name_size);
	return true;
}

#if HAS_OTHER_MODULES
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
#else /* the image is the only module, and comes first in the record */
INTERNAL unsigned known_module(const struct recorder *recorder, const struct unspool_module *module)
{
	(void)recorder;
	return module != NULL;
}

INTERNAL unsigned item_module(struct recorder *recorder, const struct unspool_module *module)
{
	return item_new_module(recorder, module);
}
#endif
