/* SPDX-License-Identifier: MIT */
/* Makes the table that docs/packed-format.md specifies. */
#ifndef TOOLS_PACK_PACK_H
#define TOOLS_PACK_PACK_H

#include "../rows/cfi.h"

struct pack_options {
	bool no_names;
	bool fast;  /* add the map from return addresses to heads */
	bool as_is; /* no repairs */
};

struct pack_report {
	size_t unwind_bytes, name_bytes, map_bytes; /* the first counts the header too */
	unsigned functions, rows, rules;
};

/* @report may be NULL. */
GBytes *pack_image(const struct image *image, const struct pack_options *options,
		   struct pack_report *report, GError **error);

#endif
