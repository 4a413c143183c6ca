/* SPDX-License-Identifier: MIT */
/* The items of a record that say what the device was doing. */
#ifndef TOOLS_DECODE_CONTEXT_H
#define TOOLS_DECODE_CONTEXT_H

#include "crash.h"

/* Adds an item to @crash->context. Those of other kinds, and malformed ones, are passed over. */
void context_read_item(struct crash *crash, unsigned tag, const uint64_t numbers[2],
		       const uint8_t *bytes, size_t size);

/* The rest are for people to read, and are to free. */

/* Names and values in turn: the version, the device, the uptime and the user's keys. */
GPtrArray *context_facts(const struct crash_context *context);

/* With plain newlines and none at the end. NULL if there is no log. */
char *context_log(const struct crash_context *context);

/* A region of a number's size has its value in the title, and NULL for its rows of hex. */
char *region_title(const struct crash *crash, const struct crash_region *region);
char *region_rows(const struct crash_region *region);

#endif
