// SPDX-License-Identifier: MIT
/* A whole trace as text. */
#include "text.h"

/* Begins a line that stands between frames, and so is no frame that a cycle could repeat. */
static void begin_aside(struct listing *list)
{
	list_close(list);
	unspool_put(list->writer, "        -- ");
}

INTERNAL void list_close(struct listing *list)
{
	if (list->line_open)
		put_newline(list->writer);
	list->line_open = false;
}

INTERNAL void list_cycle(struct listing *list, unsigned period, uint32_t hidden)
{
	if (period == 1 && list->line_open) {
		put_decimal(list->writer, "  (x ", hidden + 1);
		unspool_put(list->writer, ")");
		list_close(list);
		return;
	}
	begin_aside(list);
	put_decimal(list->writer, "the last ", period);
	put_decimal(list->writer, " repeat for ", hidden);
	unspool_put(list->writer, " more --\n");
}

INTERNAL void list_cut(struct listing *list, uint32_t lines)
{
	begin_aside(list);
	put_decimal(list->writer, "", lines);
	unspool_put(list->writer, " lines cut --\n");
}

/* Says how the walk got to a frame that its callee did not simply return to. */
static void list_crossing(struct listing *list, const struct unspool_frame *frame)
{
	static const char on_stack[] = ", on stack ";
	bool interrupted = frame->interrupted && frame->number;

	begin_aside(list);
	if (interrupted)
		unspool_put(list->writer, "interrupted");
	if (frame->stack)
		put_untrusted(list->writer, interrupted ? on_stack : on_stack + 2, frame->stack);
	unspool_put(list->writer, " --\n");
}

INTERNAL void list_frame(struct listing *list, const struct unspool_frame *frame, bool crossed)
{
	if (crossed)
		list_crossing(list, frame);
	list_close(list);
	put_frame(list, frame);
	list->line_open = true;
}

INTERNAL void list_line(void *context, const struct trace *trace, enum trace_line line)
{
	struct listing *list = context;

	if (line == TRACE_FRAME) {
		list_frame(list, &trace->frame, trace->crossed);
	} else if (line == TRACE_CYCLE) {
		list_cycle(list, trace->period, trace->count);
	} else if (line == TRACE_CUT) {
		list_cut(list, trace->count);
	} else {
		list_close(list);
		unspool_print_end(list->writer, unspool_why(&trace->cursor));
	}
}

UNSPOOL_API struct unspool_end unspool_print(const struct unspool_writer *writer,
					     const struct unspool_space *space,
					     const struct unspool_regs *regs,
					     const struct unspool_options *options)
{
	struct listing list;

	if (!ONE_WRITER)
		list.writer = writer;
	if (!ONE_IMAGE)
		list.space = space;
	if (HAS_OPTIONS)
		list.options = options;
	list.line_open = false;
	return walk_trace(space, regs, options, line_limit(options), list_line, &list);
}
