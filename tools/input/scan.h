/* SPDX-License-Identifier: MIT */
/* Finds binary records in a dump of memory or flash, which arrives in pieces of any size. */
#ifndef TOOLS_INPUT_SCAN_H
#define TOOLS_INPUT_SCAN_H

#include "../decode/crash.h"

struct scanner;

/* The bytes that are in no record go to @other, unless that is NULL, with the sink's context. */
struct scanner *scanner_new(const struct crash_sink *sink,
			    void (*other)(void *context, const uint8_t *bytes, size_t size));
void scanner_feed(struct scanner *scanner, const uint8_t *bytes, size_t size);

/* Has it met the start of a record, and not yet the end? */
bool scanner_is_in_record(const struct scanner *scanner);

/* Has it met anything like a record? */
bool scanner_has_found(const struct scanner *scanner);

/* Ends the dump. What is fed next begins another. */
void scanner_flush(struct scanner *scanner);
void scanner_free(struct scanner *scanner);

bool starts_with_record_magic(const uint8_t *bytes, size_t size);

/* The first magic number, or a part of one at the very end, or else the end. */
const uint8_t *find_record_magic(const uint8_t *bytes, size_t size);

#endif
