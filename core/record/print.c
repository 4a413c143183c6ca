/* SPDX-License-Identifier: MIT */
/* Prints a stored record in the form of a live report. */
#include "../report/text.h"
#include "parse.h"

struct stored_report {
	struct listing list;
	const struct unspool_space *space;
	const uint8_t *record;
	struct record_header header;
	bool trace_open; /* frames have had no end yet */
};

static bool find_item(const struct stored_report *report, struct record_parser *parser,
		      enum record_tag tag, unsigned nth)
{
	enum record_tag found;

	parse_start(parser, report->record, &report->header);
	while (nth && (found = parse_next(parser)) != ITEM_NONE)
		if (found == tag && !--nth)
			return true;
	return false;
}

static bool is_same_build(const struct unspool_module *a, const struct unspool_module *b)
{
	const volatile uint8_t *id = a->build_id.start; /* or the loop becomes a call to memcmp */
	size_t size = bytes_size(&a->build_id);

	if (!size || size != bytes_size(&b->build_id))
		return false;
	while (size--)
		if (id[size] != ((const uint8_t *)b->build_id.start)[size])
			return false;
	return true;
}

/* After an update, old addresses would get believable names from the new table. */
static void borrow_names(struct unspool_module *stored, const struct unspool_space *space)
{
	for (size_t i = 0; space && i < space->module_count; i++) {
		const struct unspool_module *live = &space->modules[i];

		if (is_same_build(stored, live)) {
			copy_bytes(&stored->packed, &live->packed, sizeof(live->packed));
			stored->packed.shift += stored->bias - live->bias;
		}
	}
}

static NOINLINE void print_stored_frame(struct stored_report *report, struct unspool_frame *frame,
					unsigned module_number)
{
	struct record_parser parser;
	struct unspool_module module;

	if (find_item(report, &parser, ITEM_MODULE, module_number)) {
		parse_module(&parser.item, &module);
		borrow_names(&module, report->space);
		frame->module = &module;
		frame->module_pc = frame->pc - module.bias;
	}
	list_frame(&report->list, frame, (frame->number && frame->interrupted) || frame->stack);
	frame->module = NULL;
	report->trace_open = true;
}

static NOINLINE void print_stored_modules(const struct stored_report *report)
{
	struct record_parser parser;
	struct unspool_module module;
	enum record_tag tag;

	parse_start(&parser, report->record, &report->header);
	while ((tag = parse_next(&parser)) != ITEM_NONE) {
		if (tag == ITEM_MODULE) {
			parse_module(&parser.item, &module);
			unspool_print_module(report->list.writer, &module);
		}
	}
}

/* False if the record is of another architecture. */
static NOINLINE bool print_stored_title(const struct stored_report *report, unsigned tally)
{
	const struct unspool_writer *writer = report->list.writer;
	struct record_parser parser;
	struct unspool_cause cause;
	struct unspool_regs regs;
	const unspool_addr *numbers = parser.item.numbers;

	if (report->header.version != RECORD_VERSION ||
	    !find_item(report, &parser, ITEM_MACHINE, 1) || numbers[0] != RECORD_MACHINE ||
	    numbers[1] != UNSPOOL_ADDR_SIZE)
		return false;

	unspool_put(writer, "RECORDED PANIC");
	if (numbers[2])
		put_decimal(writer, " cpu", numbers[2]);
	/* A second message is the first as the port's title hook rewrote it. */
	if ((find_item(report, &parser, ITEM_MESSAGE, 2) ||
	     find_item(report, &parser, ITEM_MESSAGE, 1)) &&
	    parse_text(&parser.item.rest))
		put_untrusted(writer, ": ", parse_text(&parser.item.rest));
	if (find_item(report, &parser, ITEM_CAUSE, 1)) {
		parse_cause(&parser.item, &cause);
		unspool_put(writer, ": ");
		unspool_print_cause(writer, &cause);
	}
	if (tally) {
		put_decimal(writer, "\n  later crashes: ", tally & TALLY_COUNT);
		unspool_put(writer, tally & TALLY_FULL ? " or more" : "");
	}
	unspool_put(writer, "\n");

	/* Any registers that follow a task are that task's. */
	parse_start(&parser, report->record, &report->header);
	while (parse_next(&parser) != ITEM_NONE && parser.item.tag != ITEM_TASK) {
		if (parser.item.tag == ITEM_REGS) {
			parse_regs(&parser.item, &regs);
			unspool_print_regs(writer, &regs);
		}
	}
	return true;
}

static void print_stored_end(struct stored_report *report, unsigned why, unspool_addr where)
{
	struct unspool_end end = { where, (uint8_t)why };

	list_close(&report->list);
	if (why)
		unspool_print_end(report->list.writer, end);
	else
		unspool_put(report->list.writer, "  end: " RECORD_FULL_TEXT "\n");
	report->trace_open = false;
}

/* Prints the status that follows a task's name, if any. False if that task need have no trace. */
static NOINLINE bool print_stored_status(const struct unspool_writer *writer,
					 const struct record_parser *parser)
{
	struct unspool_task_status status;
	struct record_parser ahead;

	copy_bytes(&ahead, parser, sizeof(ahead));
	if (parse_next(&ahead) != ITEM_TASK_STATUS)
		return true;
	parse_task_status(&ahead.item, &status);
	put_task_status(writer, &status);
	return status.state != UNSPOOL_TASK_RUNNING && status.state != UNSPOOL_TASK_LOST;
}

static void print_stored_item(struct stored_report *report, struct record_parser *parser)
{
	const struct unspool_writer *writer = report->list.writer;
	const unspool_addr *numbers = parser->item.numbers;
	const char *text = parse_text(&parser->item.rest);

	switch (parser->item.tag) {
	case ITEM_TASK:
		if (!text)
			break;
		put_untrusted(writer, *text ? "TASK: " : "TASK", text);
		report->trace_open = !HAS_RTOS || print_stored_status(writer, parser);
		put_newline(writer);
		break;
	case ITEM_FRAMES:
		print_stored_frame(report, &parser->frame, parser->module);
		break;
	case ITEM_CYCLE:
		list_cycle(&report->list, (unsigned)numbers[0], (uint32_t)numbers[1]);
		break;
	case ITEM_GAP:
		list_cut(&report->list, (uint32_t)numbers[0]);
		break;
	case ITEM_END:
		print_stored_end(report, (unsigned)numbers[0], numbers[1]);
		break;
	}
}

UNSPOOL_API bool unspool_record_print(const struct unspool_writer *writer,
				      const struct unspool_store *store,
				      const struct unspool_space *space)
{
	struct stored_report report;
	struct record_parser parser;

	report.list.writer = writer;
	report.list.space = space;
	report.list.options = NULL;
	report.list.line_open = false;
	report.space = space;
	report.record = store_memory(store);
	report.trace_open = true;
	if (!report.record || store_find(store, &report.header) != RECORD_VALID ||
	    !print_stored_title(&report, store_tally(store, &report.header)))
		return false;

	parse_start(&parser, report.record, &report.header);
	while (parse_next(&parser) != ITEM_NONE)
		print_stored_item(&report, &parser);
	if (report.trace_open)
		print_stored_end(&report, UNSPOOL_STOP_NONE, 0);
	print_stored_modules(&report);
	return true;
}
