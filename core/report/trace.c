// SPDX-License-Identifier: MIT
/*
 * A whole trace. Each frame is written as soon as it is found, up to half of the line limit. The
 * walk then only counts lines, and a second walk writes the last of them, so that a long trace
 * shows both where it is and how it began.
 */
#include "text.h"

#define DEFAULT_MAX_LINES 128

struct listing {
	const struct unspool_writer *writer;
	uint32_t from, to; /* the lines that this walk writes */
	uint32_t lines;	   /* frames so far that are not folded */
	uint32_t folded;   /* frames hidden by the current cycle */
	uint8_t period;	   /* of that cycle */
	bool writing;	   /* the latest line is one of those written */
	bool line_open;	   /* and still lacks its newline */
};

static void close_line(struct listing *list)
{
	if (list->line_open)
		unspool_put(list->writer, "\n");
	list->line_open = false;
}

static void end_cycle(struct listing *list)
{
	const struct unspool_writer *writer = list->writer;
	uint32_t folded = list->folded;

	list->folded = 0;
	if (!CONFIG_UNSPOOL_FOLDING || !folded || !list->writing)
		return;
	if (list->period == 1 && list->line_open) {
		unspool_put(writer, "  (x ");
		unspool_put_decimal(writer, folded + 1);
		unspool_put(writer, ")");
		close_line(list);
		return;
	}
	close_line(list);
	unspool_put(writer, ASIDE "the last ");
	unspool_put_decimal(writer, list->period);
	unspool_put(writer, " repeat for ");
	unspool_put_decimal(writer, folded);
	unspool_put(writer, " more --\n");
}

/* Says how the walk got to a frame that its callee did not simply return to. */
static void put_crossing(const struct unspool_writer *writer, const struct unspool_frame *frame)
{
	unspool_put(writer, ASIDE);
	if (frame->interrupted)
		unspool_put(writer, frame->stack ? "interrupted, " : "interrupted");
	if (frame->stack) {
		unspool_put(writer, "on stack ");
		unspool_put_untrusted(writer, frame->stack);
	}
	unspool_put(writer, " --\n");
}

static void add_line(struct listing *list, const struct unspool_frame *frame, bool crossed,
		     const struct unspool_options *options)
{
	close_line(list);
	list->writing = list->lines >= list->from && list->lines < list->to;
	list->lines++;
	if (!list->writing)
		return;
	if (crossed)
		put_crossing(list->writer, frame);
	put_frame(list->writer, frame, options);
	list->line_open = true;
	if (!CONFIG_UNSPOOL_FOLDING)
		close_line(list);
}

static void list_frames(struct listing *list, struct unspool_cursor *cursor)
{
	struct unspool_frame frame;
	struct folder folder;
	const char *stack = NULL;
	bool sure = true;

	list->lines = list->folded = 0;
	list->line_open = false;
	fold_reset(&folder);
	while (unspool_next(cursor, &frame)) {
		bool crossed = frame.number &&
			       (frame.interrupted || (frame.stack && frame.stack != stack));
		unsigned period = 0;

		if (CONFIG_UNSPOOL_FOLDING) {
			if (crossed || frame.sure != sure || frame.label)
				fold_reset(&folder);
			if (!frame.interrupted && !frame.label)
				period = fold_frame(&folder, frame.pc);
			if (period != list->period)
				end_cycle(list);
			list->period = (uint8_t)period;
		}
		if (period)
			list->folded++;
		else
			add_line(list, &frame, crossed, cursor->options);
		stack = frame.stack;
		sure = frame.sure;
	}
	end_cycle(list);
	close_line(list);
}

UNSPOOL_API struct unspool_end unspool_print(const struct unspool_writer *writer,
					     const struct unspool_space *space,
					     const struct unspool_regs *regs,
					     const struct unspool_options *options)
{
	uint32_t max = options && options->max_lines ? options->max_lines : DEFAULT_MAX_LINES;
	struct unspool_cursor cursor;
	struct listing list;

	list.writer = writer;
	list.from = 0;
	list.to = max - max / 2;
	list.period = 0;
	for (;;) {
		unspool_start(&cursor, space, regs, options);
		list_frames(&list, &cursor);
		if (list.from || list.lines <= list.to)
			break;

		list.from = list.to;
		if (list.lines > max) {
			unspool_put(writer, ASIDE);
			unspool_put_decimal(writer, list.lines - max);
			unspool_put(writer, " lines cut --\n");
			list.from += list.lines - max;
		}
		list.to = list.lines;
	}
	unspool_print_end(writer, unspool_why(&cursor));
	return unspool_why(&cursor);
}
