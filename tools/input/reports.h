/* SPDX-License-Identifier: MIT */
/* Sorts the lines of a log into printed reports, which several devices may write at once. */
#ifndef TOOLS_INPUT_REPORTS_H
#define TOOLS_INPUT_REPORTS_H

#include "../decode/crash.h"

struct reports *reports_new(const struct crash_sink *sink);

/* False if it is no line of a report. */
bool reports_line(struct reports *reports, const char *text, unsigned number);

/* Delivers those that could end where they are. */
void reports_flush_whole(struct reports *reports);

/* A dump of firmware holds the words of a title, so with @is_binary one alone is no loss. */
void reports_close(struct reports *reports, bool is_binary);

#endif
