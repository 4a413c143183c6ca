/* SPDX-License-Identifier: MIT */
/* Finds crashes in a serial log, which arrives in pieces of any size. */
#ifndef TOOLS_DECODE_LOG_H
#define TOOLS_DECODE_LOG_H

#include "crash.h"

struct log;

/*
 * With @echo the log is live: each line is passed to that, and each crash is delivered as soon as
 * it ends. Otherwise all are delivered by log_close(), and one that appears twice counts once.
 */
struct log *log_open(const struct crash_sink *sink, void (*echo)(const char *line));
void log_feed(struct log *log, const uint8_t *bytes, size_t size);
void log_idle(struct log *log); /* nothing has come for a while */
void log_close(struct log *log);

/* Its two readers. Each is given lines of printable ASCII, and says whether it knew the line. */

struct block_reader *block_reader_new(const struct crash_sink *sink);
bool block_reader_line(struct block_reader *reader, const char *text, unsigned line);
void block_reader_flush(struct block_reader *reader);
void block_reader_free(struct block_reader *reader);

struct report_reader *report_reader_new(const struct crash_sink *sink);
bool report_reader_line(struct report_reader *reader, const char *text, unsigned line);
bool report_reader_is_whole(const struct report_reader *reader); /* it could end here */
void report_reader_flush(struct report_reader *reader);
void report_reader_free(struct report_reader *reader);

#define RECORDED_PANIC "RECORDED PANIC"

#endif
