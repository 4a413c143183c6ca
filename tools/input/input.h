/* SPDX-License-Identifier: MIT */
/* Reads one input, whichever kind it is. */
#ifndef TOOLS_INPUT_INPUT_H
#define TOOLS_INPUT_INPUT_H

#include "../decode/builds.h"
#include "../decode/crash.h"

struct input {
	const char *path;      /* "-" is standard input */
	struct builds *builds; /* a core cannot be read without them */
	bool force;

	/* Copy a log to standard output, and preview its crashes. Cleared if it is no log. */
	bool live;
};

/* False only if it cannot be read. What is wrong within it goes to @sink. */
bool input_read(struct input *input, const struct crash_sink *sink, GError **error);

/* The same, for an input that is in memory and is not compressed. */
void input_read_bytes(const struct input *input, GBytes *bytes, const struct crash_sink *sink);

#endif
