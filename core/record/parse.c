/* SPDX-License-Identifier: MIT */
#include "parse.h"

#include "../base/rule.h"

INTERNAL void parse_start(struct record_parser *parser, const uint8_t *record,
			  const struct record_header *header)
{
	parser->body.at = record + header->body;
	parser->body.end = parser->body.at + header->size;
	parser->item.tag = ITEM_NONE;
	parser->frame.pc = parser->frame.sp = 0;
	parser->next_number = 0;
}

static bool parse_item(struct reader *body, struct record_item *item)
{
	unsigned head, count;

	item->tag = ITEM_NONE;
	if (!reader_left(body))
		return false;
	head = read_u8(body);
	count = head >> ITEM_TAG_BITS;
	reader_split(body, read_uleb(body), &item->rest);
	for (unsigned i = 0; i < ITEM_MAX_NUMBERS; i++)
		item->numbers[i] = i < count ? read_uleb(&item->rest) : 0;

	head &= (1U << ITEM_TAG_BITS) - 1;
	if (!head || !reader_ok(&item->rest)) {
		reader_fail(body);
		return false;
	}
	item->tag = (uint8_t)head;
	return true;
}

static enum record_tag parse_frame(struct record_parser *parser)
{
	struct unspool_frame *frame = &parser->frame;
	unspool_addr flags = parser->item.numbers[0], delta = read_uleb(&parser->item.rest);

	if (!reader_ok(&parser->item.rest)) {
		reader_fail(&parser->body);
		return ITEM_NONE;
	}
	frame->pc += delta & 1 ? ~(delta >> 1) : delta >> 1;
	frame->interrupted = flags & TRACE_INTERRUPTED;
	frame->sure = !(flags & TRACE_UNSURE);
	frame->source = (uint8_t)(flags >> TRACE_SOURCE_SHIFT);
	frame->call_site = frame->pc - !frame->interrupted;
	frame->module_pc = frame->pc;
	frame->module = NULL;
	frame->number = parser->next_number++;
	parser->module = (unsigned)parser->item.numbers[1];
	return ITEM_FRAMES;
}

INTERNAL enum record_tag parse_next(struct record_parser *parser)
{
	struct record_item *item = &parser->item;

	parser->frame.stack = parser->frame.label = NULL;
	while (item->tag != ITEM_FRAMES || !reader_left(&item->rest)) {
		if (!parse_item(&parser->body, item))
			return ITEM_NONE;
		switch (item->tag) {
		case ITEM_FRAMES:
			continue;
		case ITEM_STACK_NAME:
			parser->frame.stack = parse_text(&item->rest);
			continue;
		case ITEM_LABEL:
			parser->frame.label = parse_text(&item->rest);
			continue;
		case ITEM_TASK:
			parser->frame.pc = parser->next_number = 0;
			break;
		case ITEM_CYCLE:
			parser->next_number += (uint32_t)item->numbers[1];
			break;
		case ITEM_GAP:
			parser->next_number = (uint32_t)item->numbers[1];
			break;
		}
		return (enum record_tag)item->tag;
	}
	return parse_frame(parser);
}

INTERNAL const char *parse_text(const struct reader *rest)
{
	return reader_left(rest) && !rest->end[-1] ? (const char *)rest->at : NULL;
}

INTERNAL void parse_task_status(const struct record_item *item, struct unspool_task_status *status)
{
	copy_bytes(status, item->numbers, TASK_STATUS_NUMBERS * sizeof(item->numbers[0]));
	status->owner = parse_text(&item->rest);
}

INTERNAL void parse_regs(const struct record_item *item, struct unspool_regs *regs)
{
	struct reader rest = { item->rest.at, item->rest.end };

	unspool_regs_clear(regs);
	while (reader_left(&rest)) {
		unsigned number = (unsigned)read_uleb(&rest);

		for (unspool_addr count = read_uleb(&rest); count; count--) {
			unspool_addr value = read_fixed(&rest, UNSPOOL_ADDR_SIZE);

			if (!reader_ok(&rest))
				break;
			unspool_regs_set(regs, number++, value);
		}
	}
	regs->interrupted = item->numbers[0] & TRACE_INTERRUPTED;
	regs->unsure = item->numbers[0] & TRACE_UNSURE;
	if (item->numbers[0] & TRACE_OVERFLOWED)
		unspool_regs_set_overflowed(regs);
}

INTERNAL void parse_cause(const struct record_item *item, struct unspool_cause *cause)
{
	cause->code = item->numbers[0];
	cause->detail = item->numbers[1];
	cause->address = item->numbers[2];
	cause->extra = item->numbers[3];
}

INTERNAL void parse_module(const struct record_item *item, struct unspool_module *module)
{
	struct reader rest = { item->rest.at, item->rest.end }, id;

	for (size_t i = 0; i < sizeof(*module); i++)
		((volatile uint8_t *)module)[i] = 0;
	module->frame_pointers = item->numbers[0] & MODULE_FRAME_POINTERS;
	module->red_zone = item->numbers[0] & MODULE_RED_ZONE;
	module->bias = item->numbers[1];
	module->text.start = item->numbers[2];
	module->text.end = item->numbers[2] + item->numbers[3];

	reader_split(&rest, item->numbers[4], &id);
	if (!(item->numbers[0] & MODULE_SAMPLED)) {
		module->build_id.start = id.at;
		module->build_id.end = id.end;
	}
	module->name = parse_text(&rest);
}
