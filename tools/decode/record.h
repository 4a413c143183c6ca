/* SPDX-License-Identifier: MIT */
/* Binary records. */
#ifndef TOOLS_DECODE_RECORD_H
#define TOOLS_DECODE_RECORD_H

#include "machine.h"

/*
 * Reads the record at the start of @bytes. If only its first @intact bytes are known, it is not
 * checked, and yields what those hold.
 */
struct crash *record_read(GBytes *bytes, size_t intact, GError **error);

/* Delivers each record in a dump of memory or flash. False if there is nothing like one. */
bool records_scan(GBytes *dump, const struct crash_sink *sink);

#endif
