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

	/* These tell the source file from a namesake. */
	const uint8_t *md5;	 /* of the file, if the compiler gave one */
	const char *declared_as; /* the function's bare name */
	unsigned declared_line;
};

struct code_place {
	const struct symbol *symbol; /* or NULL */
	const char *symbol_name;     /* what an offset from @symbol goes with: "f", or "f.cold" */
	GArray *locations;	     /* inlined calls, innermost first, then the function itself */
	const char *missing_dwo;     /* the file that has the inlined calls, if it was not found */
};

struct places *places_new(const struct image *image);
void places_free(struct places *places);

/* It has at least one location, and lasts as long as @places. */
const struct code_place *places_find(struct places *places, uint64_t address);

#endif
