/* SPDX-License-Identifier: MIT */
/* Names the releases that crashes came from, and puts them in order. */
#ifndef TOOLS_FLEET_RELEASES_H
#define TOOLS_FLEET_RELEASES_H

#include "../decode/builds.h"
#include "../decode/crash.h"

/* The builds that share a version, such as those for several boards. */
struct release {
	char *name;
	unsigned index; /* oldest first */
	unsigned count; /* of crashes */
};

/* A build, with the version that a crash gave for it, if any. */
struct origin {
	struct build *build;
	char *version;
	struct release *release; /* set by releases_settle() */
};

struct releases {
	GHashTable *origins; /* struct origin, as a set */

	/* Set by releases_settle(). */
	GPtrArray *all;	   /* struct release, oldest first */
	bool are_versions; /* so their order is that of time */
};

void releases_init(struct releases *releases);
void releases_clear(struct releases *releases);

/* Of a resolved crash. It lasts as long as @releases. */
const struct origin *releases_origin(struct releases *releases, const struct crash *crash);

/* Call it once every crash has been seen. */
void releases_settle(struct releases *releases, const struct builds *builds);

/* Is @a likely to be of a later release than @b? This does not need them settled. */
bool origin_is_newer(const struct origin *a, const struct origin *b);

#endif
