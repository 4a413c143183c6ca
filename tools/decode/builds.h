/* SPDX-License-Identifier: MIT */
/* The ELF files that the user offers. Each is opened only once a crash asks for it. */
#ifndef TOOLS_DECODE_BUILDS_H
#define TOOLS_DECODE_BUILDS_H

#include "../image/image.h"

/* One build: the files that share an ID. */
struct build {
	char *id;	  /* in hex; NULL until a file with no build ID is opened */
	char *path;	  /* the file with the code */
	char *debug_path; /* the one with the DWARF, if that is another */
	bool has_code, has_dwarf;

	/* Set by build_open(). */
	struct image *image;
	GError *error;

	/* Private. */
	GBytes *table;
	GError *table_error;
	struct places *places;
};

struct builds {
	GPtrArray *all; /* struct build */
	GHashTable *by_id;
};

struct builds *builds_new(void);
void builds_free(struct builds *builds);

/* Is this a linked ELF file, as opposed to a crash? */
bool is_image_file(const char *path);

/* Adds a file, which must be usable, or whatever is usable in a folder and those below it. */
bool builds_add(struct builds *builds, const char *path, GError **error);

/* NULL if none has that ID. The build may still fail to open. */
struct build *builds_find(struct builds *builds, const uint8_t *id, size_t size);

/* The build, if there is exactly one. */
struct build *builds_sole(struct builds *builds);

/* "a.elf is 3fa9...", for a few of them. To free. */
char *builds_describe(struct builds *builds);

bool build_open(struct build *build);

/* The rest need an open build. */

/* Reads code or constants at a link-time address. */
bool build_read(const struct build *build, uint64_t address, void *to, size_t size);
bool build_holds_code(const struct build *build, uint64_t address);

/* Its packed table, with repairs. NULL if it cannot have one; @why_not may be NULL. */
GBytes *build_table(struct build *build, const char **why_not);

const struct code_place *build_place(struct build *build, uint64_t address);

/* Calls @visit for each file in @folder and those below it, in order of name. */
bool visit_folder(const char *folder, void (*visit)(const char *path, void *context), void *context,
		  GError **error);

#endif
