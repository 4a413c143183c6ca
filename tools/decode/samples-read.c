// SPDX-License-Identifier: MIT
/* Reading a depot's export out of a log, or else a list of addresses with a trace on each line. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>

#include <glib/gstdio.h>

#include "../input/line.h"
#include "../input/stream.h"
#include "samples.h"

#define TITLE	  "unspool depot "
#define UTF8_MARK "\xef\xbb\xbf"

struct sample_reader {
	struct samples *samples;
	const char *source;
	struct line line;
	GRegex *trace, *end;
};

static void problem(struct sample_reader *reader, const char *message)
{
	complain("%s:%u: %s", reader->source, reader->line.number, message);
	reader->samples->problems++;
}

static bool matches(struct line *line, const GRegex *pattern)
{
	line_clear(line);
	return g_regex_match(pattern, line->text, 0, &line->match);
}

static bool read_module(struct sample_reader *reader)
{
	GArray *modules = reader->samples->modules;
	struct sample_module module;

	if (!line_match(&reader->line, LINE_MODULE, 0))
		return false;
	module = (struct sample_module){ group_text(&reader->line, 1), group_text(&reader->line, 2),
					 group_number(&reader->line, 4, 16), NULL };
	if (!g_strcmp0(module.id, "none"))
		g_clear_pointer(&module.id, g_free);
	for (unsigned n = 0; n < modules->len; n++) {
		const struct sample_module *known =
			&g_array_index(modules, struct sample_module, n);

		if (known->bias == module.bias && !g_strcmp0(known->id, module.id) &&
		    !g_strcmp0(known->name, module.name)) {
			g_free(module.name);
			g_free(module.id);
			return true;
		}
	}
	g_array_append_val(modules, module);
	return true;
}

/* False unless each word of @text is an address in hex. */
static bool read_addresses(const char *text, GArray *pcs)
{
	g_auto(GStrv) words = g_strsplit_set(text, " \t,", -1);

	for (char **word = words; *word; word++) {
		const char *digits = *word + (g_ascii_strncasecmp(*word, "0x", 2) ? 0 : 2);
		guint64 pc;

		if (!**word)
			continue;
		if (!g_ascii_string_to_unsigned(digits, 16, 0, G_MAXUINT64, &pc, NULL))
			return false;
		g_array_append_val(pcs, pc);
	}
	return true;
}

static void add_trace(struct sample_reader *reader, uint64_t handle, uint64_t count,
		      const char *text)
{
	struct sample sample = { handle, count, g_array_new(false, false, sizeof(uint64_t)) };

	if (read_addresses(text, sample.pcs)) {
		g_array_append_val(reader->samples->traces, sample);
		return;
	}
	problem(reader, "this line is not a list of addresses in hex");
	g_array_unref(sample.pcs);
}

static void read_list(struct sample_reader *reader, char **lines)
{
	for (unsigned n = 0; lines[n]; n++) {
		reader->line.text = g_strstrip(lines[n]);
		reader->line.number = n + 1;
		if (*reader->line.text && !read_module(reader))
			add_trace(reader, 0, 1, reader->line.text);
	}
}

static void read_end(struct sample_reader *reader)
{
	uint64_t written = group_number(&reader->line, 1, 10);
	uint64_t dropped = group_number(&reader->line, 2, 10);
	g_autofree char *lost =
		g_strdup_printf("the export had %" PRIu64 " traces, but %u are whole in this log",
				written, reader->samples->traces->len);
	g_autofree char *full = g_strdup_printf(
		"the depot was full, so %" PRIu64 " saves are not counted", dropped);

	if (written != reader->samples->traces->len)
		problem(reader, lost);
	if (dropped)
		problem(reader, full);
}

/* Lines may have a logger's prefix, and other output may come between them. */
static void read_export(struct sample_reader *reader, char **lines, unsigned title)
{
	const char *version = strstr(lines[title], TITLE) + strlen(TITLE);
	struct line *line = &reader->line;

	line->number = title + 1;
	if (g_ascii_strtoull(version, NULL, 10) != 1) {
		problem(reader, "this export needs a newer unspool");
		return;
	}
	reader->samples->interrupted = strstr(version, "interrupted");
	while (lines[line->number]) {
		line->text = g_strchomp(lines[line->number++]);
		if (matches(line, reader->trace)) {
			g_autofree char *text = group_text(line, 3);

			add_trace(reader, group_number(line, 1, 10), group_number(line, 2, 10),
				  text ? text : "");
		} else if (matches(line, reader->end)) {
			read_end(reader);
			return;
		} else {
			read_module(reader);
		}
	}
	problem(reader, "the export is cut off");
}

static bool is_title(const char *line)
{
	const char *title = strstr(line, TITLE);

	return title && g_ascii_isdigit(title[strlen(TITLE)]);
}

/* A depot's counts only grow, so to add up its exports would count the same samples again. */
static void read_lines(struct sample_reader *reader, char **lines)
{
	unsigned exports = 0, last = 0;

	for (unsigned n = 0; lines[n]; n++) {
		if (is_title(lines[n])) {
			exports++;
			last = n;
		}
	}
	if (exports > 1)
		complain("%s: there are %u exports, and only the last is read", reader->source,
			 exports);
	if (exports)
		read_export(reader, lines, last);
	else
		read_list(reader, lines);
}

/* The whole input as UTF-8, to free. */
static char *read_text(const char *path, GError **error)
{
	bool is_stdin = g_str_equal(path, "-");
	int fd = is_stdin ? fileno(stdin) : g_open(path, O_RDONLY, 0);
	g_autoptr(GString) all = g_string_new(NULL);
	struct stream *stream;

	if (fd < 0) {
		fail(error, "%s", g_strerror(errno));
		return NULL;
	}
	stream = stream_from_file(fd);
	for (GBytes *piece; (piece = stream->next(stream, error)); g_bytes_unref(piece))
		g_string_append_len(all, g_bytes_get_data(piece, NULL),
				    (gssize)g_bytes_get_size(piece));
	stream->close(stream);
	if (!is_stdin)
		g_close(fd, NULL);
	return *error ? NULL : g_utf8_make_valid(all->str, (gssize)all->len);
}

bool samples_read(struct samples *samples, const char *path, GError **error)
{
	g_autoptr(GRegex) trace = g_regex_new("trace (\\d+) x (\\d+):([ 0-9a-f]*);", 0, 0, NULL);
	g_autoptr(GRegex) end =
		g_regex_new("depot end: (\\d+) traces, (\\d+) dropped;", 0, 0, NULL);
	struct sample_reader reader = {
		samples, g_str_equal(path, "-") ? "stdin" : path, { 0 }, trace, end
	};
	g_autofree char *text = read_text(path, error);
	g_auto(GStrv) lines = NULL;

	*samples = (struct samples){
		.modules = g_array_new(false, false, sizeof(struct sample_module)),
		.traces = g_array_new(false, false, sizeof(struct sample)),
	};
	if (text) {
		lines = g_strsplit_set(text + (g_str_has_prefix(text, UTF8_MARK) ? 3 : 0), "\n",
				       -1);
		read_lines(&reader, lines);
		line_clear(&reader.line);
	}
	if (text && !samples->traces->len)
		fail(error, "no trace in it: no depot's export, and no list of addresses");
	g_prefix_error(error, "%s: ", reader.source);
	return !*error;
}

void samples_clear(struct samples *samples)
{
	for (unsigned n = 0; n < samples->modules->len; n++) {
		g_free(g_array_index(samples->modules, struct sample_module, n).name);
		g_free(g_array_index(samples->modules, struct sample_module, n).id);
	}
	for (unsigned n = 0; n < samples->traces->len; n++)
		g_array_unref(g_array_index(samples->traces, struct sample, n).pcs);
	g_array_unref(samples->modules);
	g_array_unref(samples->traces);
}
