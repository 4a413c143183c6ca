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
	const char *doubt; /* why this may not be the line that was compiled, or NULL */
	unsigned indent;   /* the columns that were stripped from the left of @text */
};

/* source.c. @roots ends in NULL, or is NULL: folders that may hold sources that have moved. */
struct source_line find_source_line(const struct crash *crash, char *const *roots);

/* The same, for one of the locations of a frame. */
struct source_line frame_source_line(const struct crash_frame *frame,
				     const struct location *location, char *const *roots);

/* text.c */
void show_crash(const struct crash *crash, char *const *roots);

/* The message and the cause, or else the kind. To free. */
char *crash_headline(const struct crash *crash);

/* json.c */
json_t *crash_json(const struct crash *crash, char *const *roots);

#endif
