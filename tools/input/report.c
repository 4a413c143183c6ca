// SPDX-License-Identifier: MIT
#include "report.h"

#include "envelope.h"
#include "trace.h"

#define MAX_REGISTERS 256

struct report_reader {
	const struct crash_sink *sink;

	/* What has come since the last trace. */
	struct heading heading;
	GArray *registers; /* struct printed_register */
	unsigned later_crashes;
	bool maybe_more;

	struct crash *crash;
	struct trace_reader trace;
	bool name_is_quoted;
	char *suffix; /* what the logger adds to each line, once a line has shown that */

	unsigned stray_line; /* of a frame that came with no trace to belong to */
	bool is_markup, is_wary, is_spoilt;
};

struct heading heading_of(const struct line *line)
{
	struct heading heading = {
		.kind = group_text(line, 1),
		.cpu = group_size(line, 2) ? (int)group_number(line, 2, 10) : -1,
		.line = line->number,
	};

	if (group_size(line, 3))
		heading.text = quoted_rest(line->text, group_start(line, 3));
	heading.is_quoted = heading.text;
	heading.text = heading.text ? g_strchomp(heading.text) : group_text(line, 3);
	return heading;
}

void heading_clear(struct heading *heading)
{
	g_free(heading->kind);
	g_free(heading->text);
	*heading = (struct heading){ .cpu = -1 };
}

bool heading_is_panic(const struct heading *heading)
{
	return heading->kind && g_str_has_suffix(heading->kind, "PANIC");
}

bool heading_is_title(const struct heading *heading)
{
	return heading_is_panic(heading) || !g_strcmp0(heading->kind, "WARNING");
}

struct report_reader *report_reader_new(const struct crash_sink *sink)
{
	struct report_reader *reader = g_new0(struct report_reader, 1);

	reader->sink = sink;
	reader->heading.cpu = -1;
	reader->registers = array_of(struct printed_register);
	return reader;
}

static void forget_heading(struct report_reader *reader)
{
	heading_clear(&reader->heading);
	g_array_set_size(reader->registers, 0);
	reader->later_crashes = 0;
	reader->maybe_more = false;
}

static const char *without_suffix(struct report_reader *reader, const char *text);

/* A line that gives a task's status says something even if no frame follows it. */
static bool has_task_status(const struct report_reader *reader)
{
	return reader->crash && !reader->trace.task && !g_strcmp0(reader->heading.kind, "TASK") &&
	       task_status(&(struct crash_task){ .name = reader->heading.text });
}

static void keep_task_status(struct report_reader *reader)
{
	if (!has_task_status(reader))
		return;
	reader->name_is_quoted = reader->heading.is_quoted;
	crash_add_task(reader->crash, without_suffix(reader, reader->heading.text));
}

void report_reader_heading(struct report_reader *reader, struct heading *heading)
{
	if (!heading_is_panic(&reader->heading)) {
		keep_task_status(reader);
		forget_heading(reader);
		reader->heading = *heading;
		*heading = (struct heading){ 0 };
	}
	heading_clear(heading);
}

/* Registers and the end of a trace have nothing in common but what the logger has added. */
static void learn_suffix(struct report_reader *reader, const struct line *line)
{
	const char *rest = line->text + line->end;
	g_autofree char *known = g_steal_pointer(&reader->suffix);

	if (known)
		reader->suffix = g_strdup(known + strlen(known) - shared_end(known, rest));
	else if (line_ends_exactly(line))
		reader->suffix = g_strdup(rest);
}

static const char *without_suffix(struct report_reader *reader, const char *text)
{
	g_autofree char *own = NULL;

	if (!text || !reader->suffix || reader->name_is_quoted)
		return text;
	own = g_strndup(text, strlen(text) - shared_end(text, reader->suffix));
	return crash_string(reader->crash, g_strchomp(own));
}

static void close_trace(struct report_reader *reader)
{
	struct crash_task *task = reader->trace.task;

	if (!task)
		return;
	if (task->name)
		task->name = without_suffix(reader, task->name);
	else
		reader->crash->message = without_suffix(reader, reader->crash->message);
	trace_close(&reader->trace);
}

static void close_crash(struct report_reader *reader)
{
	struct crash *crash = reader->crash;

	close_trace(reader);
	trace_reader_clear(&reader->trace);
	reader->crash = NULL;
	if (!crash)
		return;
	if (!crash->modules->len && !crash->faults->len && !g_str_equal(crash->kind, "TRACE"))
		crash_remark(crash->faults, "the report's build ID is missing or damaged");
	reader->sink->crash(reader->sink->context, crash);
}

static void open_crash(struct report_reader *reader, unsigned line, unsigned address_size)
{
	const struct heading *heading = &reader->heading;
	struct crash *crash = reader->crash = crash_new(FORM_REPORT);

	crash->kind = crash_string(crash, heading->kind ? heading->kind : "TRACE");
	crash->message = crash_string(crash, heading->text);
	crash->cpu = heading->cpu;
	crash->line = heading->kind ? heading->line : line;
	crash->later_crashes = reader->later_crashes;
	crash->maybe_more = reader->maybe_more;
	crash->address_size = address_size;
	for_each_in(struct printed_register, reg, reader->registers)
		if (reg->size == address_size)
			g_array_append_val(crash->printed_registers, *reg);
}

static void open_trace(struct report_reader *reader, unsigned line, size_t digits)
{
	const struct heading *heading = &reader->heading;
	g_autofree char *name = !g_strcmp0(heading->kind, "STOPPED")
					? g_strdup_printf("cpu%d", heading->cpu)
					: g_strdup(heading->text ? heading->text : "");

	close_trace(reader);
	if (!heading->kind || heading_is_title(heading) ||
	    (reader->crash && reader->crash->address_size != digits / 2))
		close_crash(reader);
	if (!reader->crash)
		open_crash(reader, line, (unsigned)digits / 2);
	trace_open(&reader->trace, reader->crash, reader->crash->tasks->len ? name : NULL);
	reader->name_is_quoted = heading->is_quoted || !heading->text;
	forget_heading(reader);
}

void report_reader_spoil(struct report_reader *reader, unsigned line)
{
	if (!reader->is_spoilt)
		sink_problem(reader->sink, line,
			     "the lines of two reports are mixed, and no prefix tells them apart");
	reader->is_spoilt = true;
	trace_reader_clear(&reader->trace);
	g_clear_pointer(&reader->crash, crash_free);
	forget_heading(reader);
}

static bool on_frame(struct report_reader *reader, const struct line *line)
{
	uint64_t number = group_number(line, 1, 10);

	if (!reader->heading.kind && trace_has_just_read(&reader->trace, line))
		return true; /* a logger wrote it twice */
	if (reader->is_wary && reader->trace.task && !reader->heading.kind &&
	    number < reader->trace.next_number) {
		report_reader_spoil(reader, line->number);
		return true;
	}
	if (!number || (!reader->trace.task && reader->registers->len))
		open_trace(reader, line->number, group_size(line, 3));
	if (!reader->trace.task && !reader->stray_line)
		reader->stray_line = line->number;
	return !reader->trace.task || trace_line(&reader->trace, line);
}

static bool on_end(struct report_reader *reader, const struct line *line)
{
	bool has_heading = reader->registers->len || heading_is_panic(&reader->heading) ||
			   has_task_status(reader);

	/* After a stack overflow there may be no frame at all. */
	if (!reader->trace.task && has_heading && group_size(line, 2))
		open_trace(reader, line->number, group_size(line, 2));
	if (!reader->trace.task) {
		if (reader->stray_line)
			sink_problem(reader->sink, reader->stray_line,
				     "the beginning of this report is missing");
		reader->stray_line = 0;
		return false;
	}
	learn_suffix(reader, line);
	trace_line(&reader->trace, line);
	close_trace(reader);
	return true;
}

static bool on_registers(struct report_reader *reader, const struct line *line)
{
	g_auto(Line) each = { .text = line->text };

	if (!reader->heading.kind)
		return false;
	if (!reader->suffix)
		learn_suffix(reader, line);
	for (size_t at = line->start; at < line->end && line_match(&each, LINE_REGISTER, at);
	     at = each.end) {
		struct printed_register reg = { .value = group_number(&each, 2, 16),
						.size = (unsigned)group_size(&each, 2) / 2 };

		memcpy(reg.name, each.text + each.start, group_size(&each, 1));
		if (reader->registers->len < MAX_REGISTERS)
			g_array_append_val(reader->registers, reg);
	}
	return true;
}

static bool on_markup(struct report_reader *reader, const struct line *line)
{
	if (!reader->is_markup)
		sink_problem(reader->sink, line->number,
			     "this trace is markup, for llvm-symbolizer --filter-markup");
	reader->is_markup = true;
	forget_heading(reader);
	return true;
}

bool report_reader_line(struct report_reader *reader, const struct line *line)
{
	if (reader->is_spoilt)
		return true;
	switch (line->kind) {
	case LINE_FRAME:
		return on_frame(reader, line);
	case LINE_TRACE_END:
		return on_end(reader, line);
	case LINE_REGISTERS:
		return on_registers(reader, line);
	case LINE_MARKUP:
		return on_markup(reader, line);
	case LINE_LATER:
		reader->later_crashes = (unsigned)group_number(line, 1, 10);
		reader->maybe_more = group_size(line, 2);
		return reader->heading.kind;
	default:
		return trace_line(&reader->trace, line);
	}
}

bool report_reader_expects(const struct report_reader *reader, const struct line *line)
{
	bool is_between_traces = reader->crash && !reader->trace.task;
	uint64_t number;

	switch (line->kind) {
	case LINE_FRAME:
	case LINE_BROKEN_FRAME:
		number = group_number(line, 1, 10);
		if (!number)
			return reader->heading.kind;
		return reader->trace.task &&
		       (number == reader->trace.next_number || reader->trace.lines_cut);
	case LINE_TRACE_END:
		return reader->trace.task || reader->registers->len || has_task_status(reader);
	case LINE_MODULE:
	case LINE_HEADING:
		return is_between_traces;
	case LINE_REGISTERS:
	case LINE_LATER:
	case LINE_MARKUP:
		return reader->heading.kind;
	default:
		return reader->trace.task;
	}
}

bool report_reader_rest(struct report_reader *reader, const char *text)
{
	return trace_rest(&reader->trace, text);
}

bool report_reader_is_whole(const struct report_reader *reader)
{
	return !reader->trace.task && !reader->registers->len &&
	       !heading_is_panic(&reader->heading);
}

void report_reader_beware(struct report_reader *reader)
{
	reader->is_wary = true;
}

void report_reader_close(struct report_reader *reader)
{
	keep_task_status(reader);
	close_crash(reader);
	if (heading_is_panic(&reader->heading))
		sink_problem(reader->sink, reader->heading.line,
			     "the report is cut off before its first frame");
	heading_clear(&reader->heading);
	g_array_unref(reader->registers);
	g_free(reader->suffix);
	g_free(reader);
}
