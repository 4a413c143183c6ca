// SPDX-License-Identifier: MIT
/* Cuts a log into lines, and removes what terminals and bad cables add to them. */
#include "log.h"

#define MAX_LINE_BYTES 65536
#define MAX_STRANGERS  8  /* other lines in a row, after which nothing more is waited for */
#define MAX_LOOK_BACK  64 /* crashes between a report and its record */
#define ESCAPE	       '\033'
#define NO_BREAK_SPACE "\xc2\xa0"

struct log {
	struct crash_sink sink, own_sink;
	void (*echo)(const char *line);
	struct block_reader *blocks;
	struct report_reader *reports;
	GPtrArray *held;

	GString *raw, *clean;
	unsigned line, strangers;
	enum {
		TEXT,
		AFTER_ESCAPE,
		IN_SEQUENCE
	} state;
	bool after_return;
};

static bool same_trace(const struct crash *a, const struct crash *b)
{
	GArray *ours = crash_task(a, 0)->frames, *theirs = crash_task(b, 0)->frames;

	if (!ours->len || ours->len != theirs->len)
		return false;
	for (unsigned n = 0; n < ours->len; n++)
		if (g_array_index(ours, struct crash_frame, n).pc !=
		    g_array_index(theirs, struct crash_frame, n).pc)
			return false;
	return true;
}

static bool drop_report_of(struct log *log, const struct crash *crash, const char *kind)
{
	for (unsigned back = 1; back <= MIN(log->held->len, MAX_LOOK_BACK); back++) {
		struct crash *earlier = log->held->pdata[log->held->len - back];

		if (earlier->form == FORM_REPORT && g_str_equal(earlier->kind, kind) &&
		    same_trace(earlier, crash)) {
			crash_free(g_ptr_array_remove_index(log->held, log->held->len - back));
			return true;
		}
	}
	return false;
}

/* One crash may be printed as it happens, printed on the next boot, and then exported. */
static void hold_crash(void *context, struct crash *crash)
{
	struct log *log = context;

	/* The report that precedes a record has ended. */
	if (crash->form == FORM_RECORD)
		report_reader_flush(log->reports);
	if (log->echo) {
		log->sink.crash(log->sink.context, crash);
		return;
	}
	if (crash->form == FORM_RECORD ? !drop_report_of(log, crash, RECORDED_PANIC)
				       : g_str_equal(crash->kind, RECORDED_PANIC))
		drop_report_of(log, crash, "PANIC");
	g_ptr_array_add(log->held, crash);
}

static void pass_problem(void *context, unsigned line, const char *message)
{
	const struct log *log = context;

	log->sink.problem(log->sink.context, line, message);
}

struct log *log_open(const struct crash_sink *sink, void (*echo)(const char *line))
{
	struct log *log = g_new0(struct log, 1);

	log->sink = *sink;
	log->own_sink = (struct crash_sink){ hold_crash, pass_problem, log };
	log->echo = echo;
	log->blocks = block_reader_new(&log->own_sink);
	log->reports = report_reader_new(&log->own_sink);
	log->held = g_ptr_array_new();
	log->raw = g_string_new(NULL);
	log->clean = g_string_new(NULL);
	return log;
}

static void clean_line(struct log *log)
{
	g_string_truncate(log->clean, 0);
	for (const char *at = log->raw->str; *at; at++) {
		if (g_ascii_isprint(*at))
			g_string_append_c(log->clean, *at);
		else if (*at == '\t' || g_str_has_prefix(at, NO_BREAK_SPACE))
			g_string_append_c(log->clean, ' ');
	}
}

static void flush_readers(struct log *log)
{
	report_reader_flush(log->reports);
	block_reader_flush(log->blocks);
}

static void end_line(struct log *log)
{
	const char *text;
	bool known;

	log->line++;
	clean_line(log);
	text = log->clean->str;
	if (text[strspn(text, " ")]) {
		known = report_reader_line(log->reports, text, log->line);
		if (!known && log->echo && report_reader_is_whole(log->reports))
			report_reader_flush(log->reports);
		if (log->echo)
			log->echo(log->raw->str);
		known |= block_reader_line(log->blocks, text, log->line);
		log->strangers = known ? 0 : log->strangers + 1;
	} else if (log->echo) {
		log->echo(log->raw->str);
	}
	if (log->strangers == MAX_STRANGERS && log->echo)
		flush_readers(log);
	else if (log->strangers == MAX_STRANGERS && report_reader_is_whole(log->reports))
		report_reader_flush(log->reports);
	g_string_truncate(log->raw, 0);
}

/* ECMA-48, 5.4. A stray escape takes nothing with it. */
static bool is_in_sequence(struct log *log, uint8_t byte)
{
	if (byte == ESCAPE) {
		log->state = AFTER_ESCAPE;
		return true;
	}
	if (log->state == AFTER_ESCAPE && byte == '[') {
		log->state = IN_SEQUENCE;
		return true;
	}
	if (log->state == IN_SEQUENCE && byte >= '0' && byte <= '?')
		return true;
	if (log->state == IN_SEQUENCE && g_ascii_isalpha(byte)) {
		log->state = TEXT;
		return true;
	}
	log->state = TEXT;
	return false;
}

void log_feed(struct log *log, const uint8_t *bytes, size_t size)
{
	for (; size; bytes++, size--) {
		uint8_t byte = *bytes;

		if (!byte || is_in_sequence(log, byte))
			continue;
		if (byte != '\n' && byte != '\r')
			g_string_append_c(log->raw, (char)byte);
		else if (!log->after_return)
			end_line(log);
		if (log->raw->len == MAX_LINE_BYTES)
			end_line(log);
		log->after_return = byte == '\r';
	}
}

void log_idle(struct log *log)
{
	if (report_reader_is_whole(log->reports))
		report_reader_flush(log->reports);
}

void log_close(struct log *log)
{
	if (log->raw->len)
		end_line(log);
	flush_readers(log);
	for (unsigned n = 0; n < log->held->len; n++)
		log->sink.crash(log->sink.context, log->held->pdata[n]);

	block_reader_free(log->blocks);
	report_reader_free(log->reports);
	g_ptr_array_unref(log->held);
	g_string_free(log->raw, true);
	g_string_free(log->clean, true);
	g_free(log);
}
