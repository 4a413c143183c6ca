// SPDX-License-Identifier: MIT
/* The target's own parser, run on the host: the items of a record become a struct crash. */
#include TARGET_CORE

#include "context.h"
#include "machine-take.h"
#include "machine.h"

/* More than a target writes. Each list is searched for each frame. */
#define MAX_LISTED 4096

static enum record_state parser_find(const uint8_t *bytes, size_t size,
				     struct record_header *header)
{
	struct unspool_store store = { .memory = (void *)bytes, .unit = 1 };

	return store_find_within(&store, size, header);
}

static bool parser_identify(const uint8_t *record, const struct record_header *header,
			    unsigned *elf_machine, unsigned *address_size)
{
	struct record_parser parser;

	parse_start(&parser, record, header);
	if (parse_next(&parser) != ITEM_MACHINE)
		return false;
	*elf_machine = (unsigned)parser.item.numbers[0];
	*address_size = (unsigned)parser.item.numbers[1];
	return true;
}

static void append_to_string(void *string, const char *text, size_t size)
{
	g_string_append_len(string, text, (gssize)size);
}

static void read_cause(struct crash *crash, const struct record_item *item)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct unspool_writer writer = { append_to_string, text };
	struct unspool_cause cause;

	parse_cause(item, &cause);
	unspool_print_cause(&writer, &cause);
	crash->cause = crash_string(crash, text->str);
}

static void read_module(struct crash *crash, const struct record_item *item)
{
	struct unspool_module from;
	struct crash_module to;

	parse_module(item, &from);
	to = (struct crash_module){
		.name = from.name,
		.id_size = MIN(item->numbers[4], MIN(reader_left(&item->rest), IMAGE_ID_MAX)),
		.sampled = item->numbers[0] & MODULE_SAMPLED,
		.frame_pointers = from.frame_pointers,
		.red_zone = from.red_zone,
		.bias = from.bias,
		.start = from.text.start,
		.end = from.text.end,
	};
	memcpy(to.id, item->rest.at, to.id_size);
	crash_add_module(crash, &to);
}

static void read_registers(struct crash_task *task, const struct record_item *item)
{
	struct unspool_cursor cursor = { 0 };

	parse_regs(item, &cursor.regs);
	cursor.overflowed = cursor.regs.held & REGS_OVERFLOWED;
	take_registers(task, &cursor);
}

/* A task's frames come first, under its name. Its registers come later, under its number alone. */
static struct crash_task *read_task(struct crash *crash, const struct record_item *item)
{
	const char *name = parse_text(&item->rest);
	struct crash_task *added;

	for_each_task(task, crash)
		if (task->id == item->numbers[0])
			return task;
	added = crash_add_task(crash, name ? name : "");
	added->id = (unsigned)item->numbers[0];
	return added;
}

/* It follows the name, as it does in a report. */
static void read_task_status(struct crash *crash, struct crash_task *task,
			     const struct record_item *item)
{
	g_autoptr(GString) text = g_string_new(task->name);
	struct unspool_writer writer = { append_to_string, text };
	struct unspool_task_status status;

	if (!task->name || task_status(task))
		return;
	parse_task_status(item, &status);
	put_task_status(&writer, &status);
	task->name = crash_string(crash, text->str);
}

static void read_space_item(struct crash *crash, const struct record_item *item)
{
	uint64_t first = item->numbers[0], second = item->numbers[1];
	struct crash_memory memory = { first, first + reader_left(&item->rest), item->rest.at };
	struct crash_stack stack = { first, first + second, parse_text(&item->rest) };
	struct range entry = { first, first + second };

	if (item->tag == ITEM_MEMORY)
		g_array_append_val(crash->memory, memory);
	if (item->tag == ITEM_STACK && crash->stacks->len < MAX_LISTED)
		g_array_append_val(crash->stacks, stack);
	if (item->tag == ITEM_ENTRY && crash->entries->len < MAX_LISTED)
		g_array_append_val(crash->entries, entry);
	if (item->tag == ITEM_SENTINEL && crash->sentinels->len < MAX_LISTED)
		g_array_append_val(crash->sentinels, first);
	if (item->tag == ITEM_SPACE) {
		crash->signature_mask = first;
		crash->user_mode = second;
		crash->vector_length = (unsigned)item->numbers[2];
	}
}

/* These are of no use to the walk, and are the same on every architecture. */
static void read_context_item(struct crash *crash, const struct record_item *item)
{
	const uint64_t numbers[] = { item->numbers[0], item->numbers[1] };

	context_read_item(crash, item->tag, numbers, item->rest.at, reader_left(&item->rest));
}

struct reading {
	struct record_parser parser;
	struct crash *crash;
	struct crash_task *task;
	uint32_t cut;
};

static void read_item(struct reading *reading)
{
	const struct record_item *item = &reading->parser.item;
	const unspool_addr *numbers = item->numbers;
	struct crash *crash = reading->crash;

	switch (item->tag) {
	case ITEM_MACHINE:
		crash->cpu = numbers[2] ? (int)(numbers[2] & INT_MAX) : -1;
		break;
	case ITEM_CAUSE:
		read_cause(crash, item);
		break;
	case ITEM_MESSAGE:
		crash->message = parse_text(&item->rest);
		break;
	case ITEM_MODULE:
		read_module(crash, item);
		break;
	case ITEM_TASK:
		reading->task = read_task(crash, item);
		break;
	case ITEM_TASK_STATUS:
		read_task_status(crash, reading->task, item);
		break;
	case ITEM_REGS:
		read_registers(reading->task, item);
		break;
	case ITEM_FRAMES:
		take_frame_into(reading->task, &reading->parser.frame)->cut = reading->cut;
		reading->cut = 0;
		break;
	case ITEM_CYCLE:
		take_cycle(reading->task, (uint32_t)numbers[0], (uint32_t)numbers[1]);
		break;
	case ITEM_GAP:
		reading->cut = (uint32_t)numbers[0];
		break;
	case ITEM_END:
		take_end(reading->task, (unsigned)numbers[0], numbers[1]);
		break;
	default:
		read_space_item(crash, item);
		read_context_item(crash, item);
	}
}

__attribute__((__nonnull__)) static bool parser_parse(struct crash *crash, const uint8_t *record,
						      const struct record_header *header,
						      size_t intact)
{
	struct unspool_store store = { .memory = (void *)record, .unit = 1 };
	struct reading reading = { .crash = crash, .task = crash_add_task(crash, NULL) };
	struct reader *rest = &reading.parser.item.rest;
	const uint8_t *limit = record + intact;
	unsigned tally = store_tally(&store, header);
	enum record_tag tag;

	crash->later_crashes = tally & TALLY_COUNT;
	crash->maybe_more = tally & TALLY_FULL;

	parse_start(&reading.parser, record, header);
	while ((tag = parse_next(&reading.parser)) != ITEM_NONE) {
		/* The first bytes of a stack are worth having even without the others. */
		if (tag == ITEM_MEMORY && rest->at < limit && rest->end > limit)
			rest->end = limit;
		if ((tag == ITEM_FRAMES ? rest->at : rest->end) > limit)
			break;
		if (crash->tasks->len > MAX_LISTED || crash->modules->len > MAX_LISTED)
			return false;
		read_item(&reading);
	}
	return parse_succeeded(&reading.parser) || intact < header->body + header->size;
}

extern const struct parser_ops TARGET_SYMBOL(parser);
const struct parser_ops TARGET_SYMBOL(parser) = {
	.find = parser_find,
	.identify = parser_identify,
	.parse = parser_parse,
};
