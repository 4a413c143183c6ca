/* SPDX-License-Identifier: MIT */
/* The ELF files that the user offers. Each is opened only once a crash asks for it. */
#ifndef TOOLS_DECODE_BUILDS_H
#define TOOLS_DECODE_BUILDS_H

#include "../image/image.h"

/* Between crashes. An open build may take hundreds of megabytes. */
#define BUILDS_KEPT_OPEN 32

/* One build: the files that share an ID. */
struct build {
	char *id;	  /* in hex; NULL until a file with no build ID is opened */
	char *path;	  /* the file with the code */
	char *debug_path; /* the one with the DWARF, if that is another */
	bool has_code, has_dwarf;
	const struct target *target; /* NULL if it is for no known architecture */
	GArray *extent;		     /* struct range: its executable sections, sorted */

	/* Set by build_open(). */
	struct image *image;
	GError *error;

	/* Private. */
	struct builds *owner;
	GList link; /* in the queue of those that are open */
	GBytes *table;
	GError *table_error;
	struct places *places;
};

struct builds {
	GPtrArray *all;	       /* struct build */
	size_t offered;	       /* files, of which several may make one build */
	GHashTable *by_sample; /* what match.c has found out, by its own keys */

	/* Private. */
	GHashTable *by_id;
	unsigned identified; /* so many of @all are in @by_id, if they can be */
	GQueue open;	     /* the most recently used first */
};

struct builds *builds_new(void);
void builds_free(struct builds *builds);

/* False unless this is a linked ELF file, as opposed to a crash. */
bool builds_add_if_image(struct builds *builds, const char *path);

/* Adds a file, which must be usable, or whatever is usable in a folder and those below it. */
bool builds_add(struct builds *builds, const char *path, GError **error);

/* NULL if none has that ID. The build may still fail to open. */
struct build *builds_find(struct builds *builds, const uint8_t *id, size_t size);

/* The build, if there is exactly one. */
struct build *builds_sole(struct builds *builds);

/* "a.elf is 3fa9...", for a few of them. To free. */
char *builds_describe(struct builds *builds);

bool build_open(struct build *build);

/* These end the life of whatever points into an image, places included. */
void build_close(struct build *build);
void builds_trim(struct builds *builds); /* closes all but those that were used last */

/* The rest need an open build. */

/* Reads code or constants at a link-time address. */
bool build_read(const struct build *build, uint64_t address, void *to, size_t size);
bool build_holds_code(const struct build *build, uint64_t address);

/* Its packed table, with repairs. NULL if it cannot have one; @why_not may be NULL. */
GBytes *build_table(struct build *build, const char **why_not);

const struct code_place *build_place(struct build *build, uint64_t address);

#endif
