/* SPDX-License-Identifier: MIT */
/* Finds crashes of every form in a log or a dump, which arrives in pieces of any size. */
#ifndef TOOLS_INPUT_LOG_H
#define TOOLS_INPUT_LOG_H

#include "../decode/crash.h"

/* With @echo the log is live: each line goes to that, and each crash to the sink's preview. */
struct log *log_open(const struct crash_sink *sink, void (*echo)(const char *line));
void log_feed(struct log *log, const uint8_t *bytes, size_t size);
void log_idle(struct log *log); /* nothing has come for a while */
void log_close(struct log *log);

#endif
