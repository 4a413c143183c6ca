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

#endif
