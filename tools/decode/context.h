/* SPDX-License-Identifier: MIT */
/* The items of a record that say what the device was doing. */
#ifndef TOOLS_DECODE_CONTEXT_H
#define TOOLS_DECODE_CONTEXT_H

#include "crash.h"

/* Adds an item to @crash->context. Those of other kinds, and malformed ones, are passed over. */
void context_read_item(struct crash *crash, unsigned tag, const uint64_t numbers[2],
		       const uint8_t *bytes, size_t size);

#endif
