// SPDX-License-Identifier: MIT
/*
 * A whole trace. Each frame is written as soon as it is found, up to half of the line limit. The
 * walk then only counts lines, and a second walk writes the last of them, so that a long trace
 * shows both where it is and how it began.
 */
#include "text.h"

#define DEFAULT_MAX_LINES 128

/* What the lines between frames begin with. */
#define ASIDE "        -- "

INTERNAL void list_close(struct listing *list)
{
	if (list->line_open)
		unspool_put(list->writer, "\n");
	list->line_open = false;
}

INTERNAL void list_cycle(struct listing *list, unsigned period, uint32_t hidden)
{
	const struct unspool_writer *writer = list->writer;

	if (period == 1 && list->line_open) {
		unspool_put(writer, "  (x ");
		unspool_put_decimal(writer, hidden + 1);
		unspool_put(writer, ")");
		list_close(list);
		return;
	}
	list_close(list);
	unspool_put(writer, ASIDE "the last ");
	unspool_put_decimal(writer, period);
	unspool_put(writer, " repeat for ");
	unspool_put_decimal(writer, hidden);
	unspool_put(writer, " more --\n");
}

INTERNAL void list_cut(struct listing *list, uint32_t lines)
{
	list_close(list);
	unspool_put(list->writer, ASIDE);
	unspool_put_decimal(list->writer, lines);
	unspool_put(list->writer, " lines cut --\n");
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

INTERNAL void list_frame(struct listing *list, const struct unspool_frame *frame, bool crossed,
			 const struct unspool_options *options)
{
	list_close(list);
	if (crossed)
		put_crossing(list->writer, frame);
	put_frame(list->writer, frame, options);
	list->line_open = true;
	if (!CONFIG_UNSPOOL_FOLDING)
		list_close(list);
}

/* Writes the lines after the first @from, up to @to. Returns how many there are in all. */
static uint32_t list_walk(struct listing *list, struct folded_walk *walk, uint32_t from,
			  uint32_t to)
{
	enum trace_line line;
	uint32_t lines = 0;

	while ((line = fold_next(walk)) != TRACE_END) {
		lines += line == TRACE_FRAME;
		if (lines <= from || lines > to)
			list_close(list);
		else if (line == TRACE_FRAME)
			list_frame(list, &walk->frame, walk->crossed, walk->cursor.options);
		else if (CONFIG_UNSPOOL_FOLDING)
			list_cycle(list, walk->period, walk->hidden);
	}
	list_close(list);
	return lines;
}

UNSPOOL_API struct unspool_end unspool_print(const struct unspool_writer *writer,
					     const struct unspool_space *space,
					     const struct unspool_regs *regs,
					     const struct unspool_options *options)
{
	uint32_t max = options && options->max_lines ? options->max_lines : DEFAULT_MAX_LINES;
	uint32_t from = 0, to = max - max / 2, lines;
	struct listing list = { writer, false };
	struct folded_walk walk;

	for (;;) {
		fold_start(&walk, space, regs, options);
		lines = list_walk(&list, &walk, from, to);
		if (from || lines <= to)
			break;

		from = to;
		if (lines > max) {
			list_cut(&list, lines - max);
			from += lines - max;
		}
		to = lines;
	}
	unspool_print_end(writer, unspool_why(&walk.cursor));
	return unspool_why(&walk.cursor);
}
