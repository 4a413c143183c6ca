/* SPDX-License-Identifier: MIT */
/* Finds records that are spelt as text: in hex, as a debugger prints memory, or in base64. */
#ifndef TOOLS_INPUT_DUMP_H
#define TOOLS_INPUT_DUMP_H

#include "../decode/crash.h"

struct dump_reader *dump_reader_new(const struct crash_sink *sink);
void dump_reader_line(struct dump_reader *reader, const char *text, unsigned line);
void dump_reader_close(struct dump_reader *reader);

#endif
