// SPDX-License-Identifier: MIT
#include "trace.h"

#include "rows.h"

#define MAX_WRAPPED_BYTES 256 /* of a line that may be the rest of another */
#define MAX_MODULES	  1024

void trace_reader_clear(struct trace_reader *reader)
{
	g_free(reader->module_line);
	*reader = (struct trace_reader){ 0 };
}

void trace_open(struct trace_reader *reader, struct crash *crash, const char *name)
{
	trace_reader_clear(reader);
	reader->crash = crash;
	reader->task = crash_add_task(crash, name);
	reader->task->start_unknown = true;
}

void trace_close(struct trace_reader *reader)
{
	const struct crash_frame *last = last_frame(reader->task->frames);

	if (!reader->task->end && last)
		crash_remark(reader->crash->faults, "the report is cut off after frame #%u",
			     last->number);
	reader->task = NULL;
}

static const char *text_in(struct trace_reader *reader, const struct line *line, int group)
{
	g_autofree char *text = group_text(line, group);

	return crash_string(reader->crash, text);
}

bool trace_has_just_read(const struct trace_reader *reader, const struct line *line)
{
	const struct crash_frame *last = reader->task ? last_frame(reader->task->frames) : NULL;

	return last && last->number == group_number(line, 1, 10) &&
	       last->pc == group_number(line, 3, 16);
}

static bool on_frame(struct trace_reader *reader, const struct line *line)
{
	struct crash_frame frame = {
		.number = (uint32_t)group_number(line, 1, 10),
		.sure = !group_size(line, 2),
		.pc = group_number(line, 3, 16),
		.interrupted = reader->interrupted,
		.stack = reader->stack,
		.cut = reader->cut,
	};

	if (frame.number != reader->next_number && !reader->lines_cut)
		crash_remark(reader->crash->faults, "frames are missing or damaged before #%u",
			     frame.number);
	if (group_size(line, 3) != 2 * reader->crash->address_size)
		return false;

	if (group_size(line, 4) || group_size(line, 5))
		frame.offset_kind = group_size(line, 4) ? OFFSET_IN_FUNCTION : OFFSET_IN_MODULE;
	frame.offset = group_number(line, group_size(line, 4) ? 4 : 5, 16);
	if (group_size(line, 6)) {
		frame.period = 1;
		frame.hidden = (uint32_t)group_number(line, 6, 10) - 1;
	}
	g_array_append_val(reader->task->frames, frame);

	reader->next_number = frame.number + frame.hidden + 1;
	reader->interrupted = reader->lines_cut = false;
	reader->stack = NULL;
	reader->cut = 0;
	return true;
}

static bool on_broken_frame(struct trace_reader *reader, const struct line *line)
{
	if (group_number(line, 1, 10) != reader->next_number)
		return false;
	crash_remark(reader->crash->faults, "frame #%u is damaged, on line %u of the log",
		     reader->next_number++, line->number);
	return true;
}

static bool on_cycle(struct trace_reader *reader, const struct line *line)
{
	struct crash_frame *last = last_frame(reader->task->frames);

	if (!last)
		return false;
	if (last->hidden && last->period == group_number(line, 1, 10))
		return true; /* a logger wrote it twice */
	last->period = (uint32_t)MIN(group_number(line, 1, 10), reader->task->frames->len);
	last->hidden += (uint32_t)group_number(line, 2, 10);
	reader->next_number = last->number + last->hidden + 1;
	return true;
}

static void on_end(struct trace_reader *reader, const struct line *line)
{
	struct crash_task *task = reader->task;
	const char *reason = text_in(reader, line, 1);

	task->end = g_ascii_strcasecmp(reason, "complete") ? reason : "complete";
	task->has_where = group_size(line, 2);
	task->where = group_number(line, 2, 16);
}

static bool read_module(struct trace_reader *reader, const struct line *line,
			struct crash_module *module)
{
	g_autoptr(GByteArray) id = g_byte_array_new();
	const char *id_digits = line->text + group_start(line, 2);
	size_t digits = 2 * (size_t)reader->crash->address_size;

	if (group_size(line, 3) != digits || (group_size(line, 4) && group_size(line, 4) != digits))
		return false;
	*module = (struct crash_module){ .name = text_in(reader, line, 1),
					 .bias = group_number(line, 4, 16) };
	module->start = module->end = group_number(line, 3, 16);
	if (g_ascii_isxdigit(*id_digits)) {
		append_hex(id, id_digits, group_size(line, 2));
		module->id_size = MIN(id->len, IMAGE_ID_MAX);
		memcpy(module->id, id->data, module->id_size);
	}
	return true;
}

static void begin_module(struct trace_reader *reader, const char *text)
{
	g_free(reader->module_line);
	reader->module_line = g_strdup(text);
	reader->module_taken = false;
}

static void on_module(struct trace_reader *reader, const struct line *line)
{
	unsigned before = reader->crash->modules->len;
	struct crash_module module;

	begin_module(reader, line->text);
	if (before < MAX_MODULES && read_module(reader, line, &module))
		crash_add_module(reader->crash, &module);
	reader->module_taken = reader->crash->modules->len > before;
}

bool trace_line(struct trace_reader *reader, const struct line *line)
{
	if (line->kind == LINE_MODULE && reader->crash) {
		on_module(reader, line);
		return true;
	}
	if (!reader->task)
		return false;
	switch (line->kind) {
	case LINE_FRAME:
		return on_frame(reader, line);
	case LINE_BROKEN_FRAME:
		return on_broken_frame(reader, line);
	case LINE_CYCLE:
		return on_cycle(reader, line);
	case LINE_TRACE_END:
		on_end(reader, line);
		return true;
	case LINE_CUT:
		reader->cut = (uint32_t)group_number(line, 1, 10);
		reader->lines_cut = true;
		return true;
	case LINE_CROSSING:
		reader->interrupted = group_size(line, 1);
		reader->stack = text_in(reader, line, 2);
		return true;
	default:
		return false;
	}
}

/* A module that was read already can have lost only its bias. */
static bool take_joined(struct trace_reader *reader, const char *joined)
{
	g_auto(Line) line = { .text = joined };
	GArray *modules = reader->crash->modules;
	struct crash_module module;

	if (!line_match(&line, LINE_MODULE, 0) ||
	    joined[line.end + strspn(joined + line.end, " ")] ||
	    !read_module(reader, &line, &module) || (reader->module_taken && !module.bias))
		return false;
	g_array_set_size(modules, modules->len - reader->module_taken);
	if (modules->len < MAX_MODULES)
		crash_add_module(reader->crash, &module);
	return true;
}

bool trace_rest(struct trace_reader *reader, const char *text)
{
	g_autofree char *first = g_steal_pointer(&reader->module_line);

	if (reader->crash && !reader->task && !first && find_caseless(text, "build-id")) {
		begin_module(reader, text);
		return true;
	}
	if (!first || !reader->crash || strlen(first) > MAX_WRAPPED_BYTES ||
	    strlen(text) > MAX_WRAPPED_BYTES)
		return false;
	/* The rest has a prefix too. Where that ends is found by trying each place. */
	for (; text[strspn(text, " ")]; text++) {
		g_autofree char *joined = g_strconcat(first, text, NULL);

		if (take_joined(reader, joined))
			return true;
	}
	return false;
}
