/* SPDX-License-Identifier: MIT */
/* Numbers distinct strings of bytes from 0, in the order in which they are first met. */
#ifndef TOOLS_BASE_NUMBERING_H
#define TOOLS_BASE_NUMBERING_H

#include <glib.h>

/* Zeroed, it is empty. */
struct numbering {
	GHashTable *numbers;
	GPtrArray *strings;
	unsigned count;
};

unsigned number_of(struct numbering *numbering, const void *bytes, size_t size);

/* @size may be NULL. */
const void *numbered(const struct numbering *numbering, unsigned number, size_t *size);

void numbering_clear(struct numbering *numbering);

#endif
