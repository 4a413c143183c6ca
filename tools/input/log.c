// SPDX-License-Identifier: MIT
/*
 *	bytes -> binary records
 *	      -> the rest, as lines -> printed reports
 *				    -> exported records
 *				    -> the rest, as hex or base64 -> binary records
 */
#include "log.h"

#include "../base/escapes.h"
#include "blocks.h"
#include "copies.h"
#include "dump.h"
#include "reports.h"
#include "scan.h"

#define MAX_LINE_BYTES (4U << 20) /* the largest record in hex, with room for spaces */
#define MAX_STRANGERS  8	  /* other lines in a row, after which a live report has ended */

struct log {
	struct crash_sink sink, own_sink;
	void (*echo)(const char *line);
	struct scanner *scanner;
	struct reports *reports;
	struct blocks *blocks;
	struct dump_reader *dumps;
	struct copies *copies;

	GString *text;
	unsigned line, strangers;
	bool after_return;
};

static void on_crash(void *context, struct crash *crash)
{
	struct log *log = context;

	/* Someone who is watching should see a report before the record that followed it. */
	if (log->echo && crash->form == FORM_RECORD)
		log_idle(log);
	copies_add(log->copies, crash, crash->line ? crash->line : log->line + 1, log->echo);
}

static void on_problem(void *context, unsigned line, const char *message)
{
	const struct log *log = context;

	log->sink.problem(log->sink.context, line, message);
}

static void read_line(struct log *log, const char *text)
{
	bool is_known;

	if (!text[strspn(text, " ")])
		return;
	is_known = reports_line(log->reports, text, log->line);
	is_known |= blocks_line(log->blocks, text, log->line);
	if (!is_known)
		dump_reader_line(log->dumps, text, log->line);
	log->strangers = is_known ? 0 : log->strangers + 1;
	if (log->echo && log->strangers == MAX_STRANGERS)
		log_idle(log);
}

static void end_line(struct log *log)
{
	log->line++;
	strip_sequences(log->text);
	if (log->echo)
		log->echo(log->text->str);
	undo_escapes(log->text);
	strip_sequences(log->text);
	strip_noise(log->text);
	for (char *at = log->text->str, *end; at; at = end ? end + 1 : NULL) {
		end = strchr(at, '\n');
		if (end)
			*end = '\0';
		read_line(log, at);
	}
	g_string_truncate(log->text, 0);
}

/* Zeros are noise from a serial line, or the high halves of UTF-16. */
static void on_text(void *context, const uint8_t *bytes, size_t size)
{
	struct log *log = context;

	for (; size; bytes++, size--) {
		if (!*bytes)
			continue;
		if (*bytes != '\n' && *bytes != '\r')
			g_string_append_c(log->text, (char)*bytes);
		else if (!log->after_return)
			end_line(log);
		if (log->text->len == MAX_LINE_BYTES)
			end_line(log);
		log->after_return = *bytes == '\r';
	}
}

struct log *log_open(const struct crash_sink *sink, void (*echo)(const char *line))
{
	struct log *log = g_new0(struct log, 1);

	log->sink = *sink;
	log->own_sink =
		(struct crash_sink){ .crash = on_crash, .problem = on_problem, .context = log };
	log->echo = echo;
	log->scanner = scanner_new(&log->own_sink, on_text);
	log->reports = reports_new(&log->own_sink);
	log->blocks = blocks_new(&log->own_sink);
	log->dumps = dump_reader_new(&log->own_sink);
	log->copies = copies_new(&log->sink);
	log->text = g_string_new(NULL);
	return log;
}

void log_feed(struct log *log, const uint8_t *bytes, size_t size)
{
	scanner_feed(log->scanner, bytes, size);
}

void log_idle(struct log *log)
{
	if (log->reports)
		reports_flush_whole(log->reports);
}

void log_close(struct log *log)
{
	bool is_binary;

	scanner_flush(log->scanner);
	if (log->text->len)
		end_line(log);
	is_binary = scanner_has_found(log->scanner);
	reports_close(g_steal_pointer(&log->reports), is_binary);
	blocks_close(log->blocks, is_binary);
	dump_reader_close(log->dumps);
	copies_close(log->copies);

	scanner_free(log->scanner);
	g_string_free(log->text, true);
	g_free(log);
}
