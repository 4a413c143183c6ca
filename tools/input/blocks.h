/* SPDX-License-Identifier: MIT */
/* Sorts the lines of a log into exported records, which several devices may write at once. */
#ifndef TOOLS_INPUT_BLOCKS_H
#define TOOLS_INPUT_BLOCKS_H

#include "../decode/crash.h"

struct blocks *blocks_new(const struct crash_sink *sink);

/* False if it is no line of an export. */
bool blocks_line(struct blocks *blocks, const char *text, unsigned line);

/* A dump of firmware holds the words of the title, so with @is_binary that alone is no loss. */
void blocks_close(struct blocks *blocks, bool is_binary);

#endif
