/* SPDX-License-Identifier: MIT */
/* Makes a crash of the lines that one device printed. */
#ifndef TOOLS_INPUT_REPORT_H
#define TOOLS_INPUT_REPORT_H

#include "../decode/crash.h"
#include "line.h"

#define RECORDED_PANIC "RECORDED PANIC"

/* A heading counts for nothing until more follows it: other programs say WARNING too. */
struct heading {
	char *kind, *text;
	bool is_quoted; /* so the end of @text is known */
	int cpu;
	unsigned line;
};

struct heading heading_of(const struct line *line);
void heading_clear(struct heading *heading);
bool heading_is_panic(const struct heading *heading);

/* Does it begin a crash, as opposed to one more task or CPU of the same? */
bool heading_is_title(const struct heading *heading);

struct report_reader *report_reader_new(const struct crash_sink *sink);

/* Empties @heading into the reader. */
void report_reader_heading(struct report_reader *reader, struct heading *heading);

/* Is this a line that was to come next? */
bool report_reader_expects(const struct report_reader *reader, const struct line *line);

/* False if the line has no place in the report. */
bool report_reader_line(struct report_reader *reader, const struct line *line);

/* Tries a line of no known kind as the rest of the last, which a terminal may have wrapped. */
bool report_reader_rest(struct report_reader *reader, const char *text);

/* Could the report end here? */
bool report_reader_is_whole(const struct report_reader *reader);

/* Another report that looks the same was unfinished as this began, so its lines may yet come. */
void report_reader_beware(struct report_reader *reader);

/* Gives the report up, since lines of another are among its own. */
void report_reader_spoil(struct report_reader *reader, unsigned line);

/* Delivers the crash, and frees the reader. */
void report_reader_close(struct report_reader *reader);

#endif
