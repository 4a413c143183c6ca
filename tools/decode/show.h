/* SPDX-License-Identifier: MIT */
/* A resolved crash, as text and as JSON. */
#ifndef TOOLS_DECODE_SHOW_H
#define TOOLS_DECODE_SHOW_H

#include "../base/output.h"
#include "crash.h"
#include "places.h"

/* The innermost line of the crashed task whose source is at hand. */
struct source_line {
	const struct location *location; /* NULL if there is none */
	char *text;			 /* to free */
	bool stale;			 /* the file is newer than the ELF file */
};

/* source.c. @roots ends in NULL, or is NULL: folders that may hold sources that have moved. */
struct source_line find_source_line(const struct crash *crash, char *const *roots);

/* text.c */
void show_crash(const struct crash *crash, char *const *roots);

/* json.c */
json_t *crash_json(const struct crash *crash, char *const *roots);

#endif
