/* SPDX-License-Identifier: MIT */
/* Reads the lines of one printed trace, and those of the modules that follow it. */
#ifndef TOOLS_INPUT_TRACE_H
#define TOOLS_INPUT_TRACE_H

#include "../decode/crash.h"
#include "line.h"

/* Zeroed, it has no crash. */
struct trace_reader {
	struct crash *crash;
	struct crash_task *task; /* whose frames are being read, or NULL */
	uint32_t next_number;

	/* What the lines since the last frame say of the next. */
	uint32_t cut;
	bool interrupted, lines_cut;
	const char *stack;

	char *module_line; /* the last line, if it began to describe a module */
	bool module_taken;
};

/* Adds a task to @crash, and reads on into that. */
void trace_open(struct trace_reader *reader, struct crash *crash, const char *name);
void trace_close(struct trace_reader *reader);
void trace_reader_clear(struct trace_reader *reader);

/* Is this frame the one that it read last? */
bool trace_has_just_read(const struct trace_reader *reader, const struct line *line);

/* False if the line has no place here. */
bool trace_line(struct trace_reader *reader, const struct line *line);

/* Tries a line of no known kind as the first part or the rest of a module's, which is long. */
bool trace_rest(struct trace_reader *reader, const char *text);

#endif
