// SPDX-License-Identifier: MIT
/* Reports as the target prints them. A line may have any prefix, so none is matched from its start.
 */
#include "log.h"

#define ADDRESS "([0-9a-f]{16}|[0-9a-f]{8})"
#define MODULE \
	"(?:(\\S+) +)?build-id *(none|(?:[0-9a-f]{2})+?) *at *" ADDRESS "(?: *bias *" ADDRESS ")?"

#define MAX_WRAPPED_BYTES 256 /* of a line that may be the rest of another */
#define MAX_MODULES	  1024

struct report_reader {
	const struct crash_sink *sink;

	/* A title counts for nothing until a frame follows it: other programs say WARNING too. */
	struct title {
		char *kind, *text;
		int cpu;
		unsigned line, later_crashes;
		bool maybe_more, trapped, has_registers;
	} title;

	struct crash *crash;
	struct crash_task *task; /* whose frames are being read, until their end */
	uint32_t next_number, cut;
	bool interrupted, lines_cut;
	const char *stack;

	char *module_line; /* the last line, if it began to describe a module */
	bool module_taken;
	bool markup_seen;
};

struct line {
	const char *text;
	unsigned number;
	GMatchInfo *match;
};

static uint64_t number_in(const struct line *line, int group, unsigned base)
{
	g_autofree char *digits = g_match_info_fetch(line->match, group);

	return digits ? g_ascii_strtoull(digits, NULL, base) : 0;
}

static int size_of(const struct line *line, int group)
{
	int start = 0, end = 0;

	g_match_info_fetch_pos(line->match, group, &start, &end);
	return end - start;
}

static const char *text_in(struct report_reader *reader, const struct line *line, int group)
{
	g_autofree char *text =
		size_of(line, group) ? g_match_info_fetch(line->match, group) : NULL;

	return crash_string(reader->crash, text ? g_strchomp(text) : NULL);
}

static bool is_panic(const char *kind)
{
	return kind && g_str_has_suffix(kind, "PANIC");
}

static void forget_title(struct report_reader *reader)
{
	g_free(reader->title.kind);
	g_free(reader->title.text);
	reader->title = (struct title){ .cpu = -1 };
}

/* Other programs say PANIC too, but follow it with no registers. */
static void abandon_title(struct report_reader *reader, bool at_end)
{
	if (is_panic(reader->title.kind) && (reader->title.has_registers || at_end))
		sink_problem(reader->sink, reader->title.line,
			     "the report is cut off before its first frame");
	forget_title(reader);
}

static void close_trace(struct report_reader *reader)
{
	if (reader->task)
		crash_remark(reader->crash->faults, "the report is cut off after frame #%u",
			     last_frame(reader->task->frames)->number);
	reader->task = NULL;
}

static void close_crash(struct report_reader *reader)
{
	struct crash *crash = reader->crash;

	close_trace(reader);
	g_clear_pointer(&reader->module_line, g_free);
	reader->crash = NULL;
	if (!crash)
		return;
	if (!crash->modules->len && !crash->faults->len && !g_str_equal(crash->kind, "TRACE"))
		crash_remark(crash->faults, "the report's build ID is missing or damaged");
	reader->sink->crash(reader->sink->context, crash);
}

static void open_trace(struct report_reader *reader, const struct line *line, unsigned digits)
{
	const struct title *title = &reader->title;
	bool is_task = !g_strcmp0(title->kind, "TASK"), is_cpu = !g_strcmp0(title->kind, "STOPPED");
	g_autofree char *name = is_cpu ? g_strdup_printf("cpu%d", title->cpu)
				       : g_strdup(title->text ? title->text : "");
	struct crash *crash;

	close_trace(reader);
	if ((!is_task && !is_cpu) || (reader->crash && reader->crash->address_size != digits / 2))
		close_crash(reader);
	if (!reader->crash) {
		crash = reader->crash = crash_new(FORM_REPORT);
		crash->kind = crash_string(crash, title->kind ? title->kind : "TRACE");
		crash->message = crash_string(crash, title->text);
		crash->cpu = title->cpu;
		crash->line = title->kind ? title->line : line->number;
		crash->later_crashes = title->later_crashes;
		crash->maybe_more = title->maybe_more;
		crash->address_size = digits / 2;
	}
	reader->task = crash_add_task(reader->crash, reader->crash->tasks->len ? name : NULL);
	reader->task->start_unknown = !title->trapped;
	reader->interrupted = title->trapped;
	reader->next_number = reader->cut = 0;
	reader->lines_cut = false;
	reader->stack = NULL;
	forget_title(reader);
}

static bool on_frame(struct report_reader *reader, const struct line *line)
{
	struct crash_frame frame = { .number = (uint32_t)number_in(line, 1, 10),
				     .sure = !size_of(line, 2),
				     .pc = number_in(line, 3, 16) };
	const struct crash_frame *last = reader->task ? last_frame(reader->task->frames) : NULL;

	if (last && last->number == frame.number && last->pc == frame.pc && !reader->title.kind)
		return true; /* a logger wrote it twice */
	if (!frame.number || (!last && reader->title.has_registers))
		open_trace(reader, line, (unsigned)size_of(line, 3));
	if (!reader->task)
		return false;
	if (frame.number != reader->next_number && !reader->lines_cut)
		crash_remark(reader->crash->faults, "frames are missing or damaged before #%u",
			     frame.number);
	if ((unsigned)size_of(line, 3) != 2 * reader->crash->address_size)
		return false;

	if (size_of(line, 4) || size_of(line, 5))
		frame.offset_kind = size_of(line, 4) ? OFFSET_IN_FUNCTION : OFFSET_IN_MODULE;
	frame.offset = number_in(line, size_of(line, 4) ? 4 : 5, 16);
	if (size_of(line, 6)) {
		frame.period = 1;
		frame.hidden = (uint32_t)number_in(line, 6, 10) - 1;
	}
	frame.interrupted = reader->interrupted;
	frame.stack = reader->stack;
	frame.cut = reader->cut;
	g_array_append_val(reader->task->frames, frame);

	reader->next_number = frame.number + frame.hidden + 1;
	reader->interrupted = reader->lines_cut = false;
	reader->stack = NULL;
	reader->cut = 0;
	return true;
}

static bool on_broken_frame(struct report_reader *reader, const struct line *line)
{
	if (!reader->task || number_in(line, 1, 10) != reader->next_number)
		return false;
	crash_remark(reader->crash->faults, "frame #%u is damaged, on line %u of the log",
		     reader->next_number++, line->number);
	return true;
}

static bool on_crossing(struct report_reader *reader, const struct line *line)
{
	if (!reader->task || (!size_of(line, 1) && !size_of(line, 2)))
		return false;
	reader->interrupted = size_of(line, 1);
	reader->stack = text_in(reader, line, 2);
	return true;
}

static bool on_cycle(struct report_reader *reader, const struct line *line)
{
	struct crash_frame *last = reader->task ? last_frame(reader->task->frames) : NULL;

	if (!last)
		return false;
	if (last->hidden && last->period == number_in(line, 1, 10))
		return true; /* a logger wrote it twice */
	last->period = (uint32_t)MIN(number_in(line, 1, 10), reader->task->frames->len);
	last->hidden += (uint32_t)number_in(line, 2, 10);
	reader->next_number = last->number + last->hidden + 1;
	return true;
}

static bool on_cut(struct report_reader *reader, const struct line *line)
{
	reader->cut = (uint32_t)number_in(line, 1, 10);
	reader->lines_cut = true;
	return reader->task;
}

static bool on_end(struct report_reader *reader, const struct line *line)
{
	struct crash_task *task = reader->task;
	const char *reason;

	if (!task) {
		if (reader->title.has_registers && !reader->markup_seen)
			sink_problem(reader->sink, line->number, "the report has no frames");
		if (reader->title.has_registers)
			forget_title(reader);
		return false;
	}
	reason = text_in(reader, line, 1);
	task->end = g_ascii_strcasecmp(reason, "complete") ? reason : "complete";
	task->has_where = size_of(line, 2);
	task->where = number_in(line, 2, 16);
	reader->task = NULL;
	return true;
}

static bool take_module(struct report_reader *reader, const struct line *line)
{
	g_autofree char *id = g_match_info_fetch(line->match, 2);
	struct crash_module module = { .name = text_in(reader, line, 1),
				       .bias = number_in(line, 4, 16) };
	int digits = 2 * (int)reader->crash->address_size;

	if (size_of(line, 3) != digits || (size_of(line, 4) && size_of(line, 4) != digits) ||
	    reader->crash->modules->len == MAX_MODULES)
		return false;
	module.start = module.end = number_in(line, 3, 16);
	for (char *at = id; g_ascii_isxdigit(*at) && module.id_size < IMAGE_ID_MAX; at += 2)
		module.id[module.id_size++] =
			(uint8_t)(g_ascii_xdigit_value(at[0]) << 4 | g_ascii_xdigit_value(at[1]));
	crash_add_module(reader->crash, &module);
	return true;
}

static bool on_module(struct report_reader *reader, const struct line *line)
{
	unsigned before = reader->crash ? reader->crash->modules->len : 0;

	if (!reader->crash)
		return false;
	take_module(reader, line);
	reader->module_taken = reader->crash->modules->len > before;
	return true;
}

static bool on_later_crashes(struct report_reader *reader, const struct line *line)
{
	reader->title.later_crashes = (unsigned)number_in(line, 1, 10);
	reader->title.maybe_more = size_of(line, 2);
	return reader->title.kind;
}

/* Only a trap saves the first argument register. */
static bool on_registers(struct report_reader *reader, const struct line *line)
{
	reader->title.has_registers = true;
	reader->title.trapped |= size_of(line, 1) > 0;
	return reader->title.kind;
}

static bool on_title(struct report_reader *reader, const struct line *line)
{
	g_autofree char *found = g_match_info_fetch(line->match, 1);
	g_autofree char *kind = g_ascii_strup(found, -1);

	if (!g_str_equal(kind, found) || (is_panic(reader->title.kind) && !is_panic(kind)))
		return false;
	abandon_title(reader, false);
	reader->title.kind = g_steal_pointer(&kind);
	reader->title.line = line->number;
	reader->title.cpu = size_of(line, 2) ? (int)number_in(line, 2, 10) : -1;
	if (size_of(line, 3))
		reader->title.text = g_strchomp(g_match_info_fetch(line->match, 3));
	return true;
}

static bool on_markup(struct report_reader *reader, const struct line *line)
{
	if (!reader->markup_seen)
		sink_problem(reader->sink, line->number,
			     "this trace is markup, for llvm-symbolizer --filter-markup");
	reader->markup_seen = true;
	forget_title(reader);
	return true;
}

#define TITLE_END "(?: cpu(\\d{1,6}))?(?:: (.*)| *$)"

/* In order of precedence. Most lines of a log lack every @hint, which costs little to find out. */
static struct pattern {
	const char *hint, *expression;
	bool (*handle)(struct report_reader *reader, const struct line *line);
	GRegex *regex;
} patterns[] = {
	{ "#",
	  "#(\\d{1,10}) +(\\? +)?" ADDRESS "(?![0-9a-z])"
	  "(?:.*?\\+0x([0-9a-f]+)(?=/)|.*?\\+0x([0-9a-f]+)(?=\\]))?(?:.*?\\(x (\\d+)\\))?",
	  on_frame, NULL },
	{ "PANIC", "((?:RECORDED )?PANIC)" TITLE_END, on_title, NULL },
	{ "#", "#(\\d{1,10})\\b", on_broken_frame, NULL },
	{ "build-id", MODULE "(?![0-9a-z]| +b(?:i|ia|ias)?\\b)", on_module, NULL },
	{ "end: ", "(?<![a-z])end: ([a-z][a-z ]*?)(?: at " ADDRESS "| *(?:$|[^a-z ]))", on_end,
	  NULL },
	{ "--", "-- the last (\\d+) repeat for (\\d+) more", on_cycle, NULL },
	{ "--", "-- (\\d+) lines cut", on_cut, NULL },
	{ "--", "-- (?=interrupted|on stack)(interrupted,? ?)?(?:on stack (.*?) ?(?:--|$))?",
	  on_crossing, NULL },
	{ "later crashes", "later crashes: (\\d+)( or more)?", on_later_crashes, NULL },
	{ "{{{bt", "\\{\\{\\{bt:", on_markup, NULL },
	{ NULL, " (rax|r0|x0|a0) " ADDRESS "\\b", on_registers, NULL },
	{ NULL, " ()[a-z][a-z0-9]{1,7} " ADDRESS "(?:  | *$)", on_registers, NULL },
	{ "WARNING", "(WARNING)" TITLE_END, on_title, NULL },
	{ "STOPPED", "(STOPPED)" TITLE_END, on_title, NULL },
	{ "TASK", "\\b(TASK)" TITLE_END, on_title, NULL },
};

static GRegex *whole_module;

static GRegex *compile(const char *expression)
{
	/* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): they are flags */
	return g_regex_new(expression, G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
}

struct report_reader *report_reader_new(const struct crash_sink *sink)
{
	struct report_reader *reader = g_new0(struct report_reader, 1);

	for (size_t n = 0; !whole_module && n < G_N_ELEMENTS(patterns); n++)
		patterns[n].regex = compile(patterns[n].expression);
	if (!whole_module)
		whole_module = compile(MODULE " *$");
	reader->sink = sink;
	forget_title(reader);
	return reader;
}

static bool ends_in_digit(const char *text)
{
	const char *end = text + strlen(text);

	while (end > text && end[-1] == ' ')
		end--;
	return end > text && g_ascii_isxdigit(end[-1]);
}

/* A module's line is long. Where its rest begins in the next is found by trying each place. */
static bool join_module_line(struct report_reader *reader, const char *text)
{
	g_autofree char *first = g_steal_pointer(&reader->module_line);

	if (!first || strlen(first) > MAX_WRAPPED_BYTES || strlen(text) > MAX_WRAPPED_BYTES)
		return false;
	if (!reader->crash || !ends_in_digit(text))
		return false;
	for (; text[strspn(text, " ")]; text++) {
		g_autofree char *joined = g_strconcat(first, text, NULL);
		g_autoptr(GMatchInfo) match = NULL;
		GArray *modules = reader->crash->modules;

		if (!g_regex_match(whole_module, joined, 0, &match))
			continue;
		g_array_set_size(modules, modules->len - reader->module_taken);
		reader->module_taken = false;
		if (take_module(reader, &(struct line){ joined, 0, match }))
			return true;
	}
	return false;
}

bool report_reader_line(struct report_reader *reader, const char *text, unsigned number)
{
	bool is_module = reader->crash && strcasestr(text, "build-id");

	if (!is_module && join_module_line(reader, text))
		return true;
	if (is_module) {
		g_free(reader->module_line);
		reader->module_line = g_strdup(text);
		reader->module_taken = false;
	}
	for (size_t n = 0; n < G_N_ELEMENTS(patterns); n++) {
		const struct pattern *pattern = &patterns[n];
		g_autoptr(GMatchInfo) match = NULL;

		if ((pattern->hint ? !!strcasestr(text, pattern->hint) : !!reader->title.kind) &&
		    g_regex_match(pattern->regex, text, 0, &match) &&
		    pattern->handle(reader, &(struct line){ text, number, match }))
			return true;
	}
	return is_module;
}

bool report_reader_is_whole(const struct report_reader *reader)
{
	return reader->crash && !reader->task && !reader->title.has_registers;
}

void report_reader_flush(struct report_reader *reader)
{
	close_crash(reader);
}

void report_reader_free(struct report_reader *reader)
{
	abandon_title(reader, true);
	g_free(reader);
}
