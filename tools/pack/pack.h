/* SPDX-License-Identifier: MIT */
/* Makes the table that docs/packed-format.md specifies. */
#ifndef TOOLS_PACK_PACK_H
#define TOOLS_PACK_PACK_H

#include "../rows/cfi.h"

struct pack_options {
	bool no_names;
	bool fast;     /* add the map from return addresses to heads */
	bool as_is;    /* no repairs */
	bool force;    /* even if most of the code has no CFI */
	bool embedded; /* it goes into the image's reserved space */
};

/* What the library must be able to read. */
struct pack_features {
	bool expressions, traps, calls_only, unproven;
	bool rich_steps; /* a STEP_SET that is neither undefined nor lost */
};

struct pack_report {
	struct pack_features features;
	size_t unwind_bytes, name_bytes, map_bytes; /* the first counts the header too */
	unsigned functions, rows, rules;
	unsigned filled, corrected; /* runs of instructions that had no CFI, or false CFI */
};

/* Fails, naming the cause, if most of the image's code has no CFI. */
bool pack_require_cfi(const struct image *image, const struct image_cfi *cfi, GError **error);

/* Packs an array of struct row as it is. @report may be NULL. */
GBytes *pack_rows(const struct image *image, GArray *rows, const struct pack_options *options,
		  struct pack_report *report, GError **error);

/* Loads the image's CFI, repairs it, and packs that. */
GBytes *pack_image(const struct image *image, const struct pack_options *options,
		   struct pack_report *report, GError **error);

/* command.c: these obey the options of "unspool pack" that have been parsed. */
struct pack_options pack_given_options(void);

/* Patches the table into the image's file or, if it does not fit, raises @room to enough. */
bool pack_embed(const struct image *image, struct pack_report *report, size_t *room,
		GError **error);

#endif
