/* SPDX-License-Identifier: MIT */
/* From a link-time address to functions, files and lines. */
#ifndef TOOLS_DECODE_PLACES_H
#define TOOLS_DECODE_PLACES_H

#include "../image/image.h"

/* Each string is NULL, and the line 0, if it is not known. */
struct location {
	const char *function;
	const char *file;      /* relative to @directory, if it is below it */
	const char *directory; /* where it was compiled */
	unsigned line;
};

struct code_place {
	const struct symbol *symbol; /* or NULL */
	GArray *locations;	     /* inlined calls, innermost first, then the function itself */
};

struct places *places_new(const struct image *image);
void places_free(struct places *places);

/* It has at least one location, and lasts as long as @places. */
const struct code_place *places_find(struct places *places, uint64_t address);

/* lines.c */

struct line_row {
	uint64_t start, end;
	unsigned file, line;
};

/* Linkers leave the debug data of discarded functions at address 0, where real code may be. */
bool is_discarded(const struct image *image, uint64_t start, uint64_t end);

/* The sorted rows of the line program at the start of @program. */
GArray *line_rows(const struct image *image, const uint8_t *program, size_t size);

#endif
