/* SPDX-License-Identifier: MIT */
/* Reads one input, whichever kind it is. "-" is standard input. */
#ifndef TOOLS_DECODE_INPUT_H
#define TOOLS_DECODE_INPUT_H

#include "builds.h"
#include "crash.h"

struct input_options {
	struct builds *builds; /* a core cannot be read without them */
	bool force;
	bool live; /* copy a log to standard output, and deliver crashes as they end */
};

void input_read_bytes(GBytes *bytes, const struct input_options *options,
		      const struct crash_sink *sink);

/* False only if it cannot be read. What is wrong within it goes to @sink. */
bool input_read(const char *path, const struct input_options *options,
		const struct crash_sink *sink, GError **error);

#endif
