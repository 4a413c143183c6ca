/* SPDX-License-Identifier: MIT */
/* Resolved crashes, grouped by fingerprint and counted by release. One of each group is kept. */
#ifndef TOOLS_FLEET_FLEET_H
#define TOOLS_FLEET_FLEET_H

#include "../decode/builds.h"
#include "releases.h"
#include "spill.h"

/* Telling devices apart takes memory for each, so a count stops here. */
#define MAX_DEVICES 10000

struct release_count {
	const struct release *release;
	unsigned count;
};

struct group {
	struct crash *example; /* whole, with a stack, and of a late release, if there is such */
	unsigned count;
	GHashTable *devices; /* digests of their names; NULL if no crash named one */

	struct spill_list sources; /* the names of the inputs that they came from */
	unsigned source_count;

	/* Of the example's culprit. A text is NULL, and the line 0, if it is not known. */
	char *function, *file, *caller;
	unsigned line;

	/* Set by fleet_settle(). */
	GArray *releases;			   /* struct release_count, oldest first */
	const struct release *new_in, *gone_since; /* the first with it, and the first without */
	bool needs_caller; /* to tell it from a group in the same function */

	/* Private. */
	const struct origin *origin; /* of the example */
	GHashTable *by_origin;	     /* counts */
	char *last_source;
};

struct fleet {
	GPtrArray *groups; /* once settled, the commonest first */
	struct releases releases;
	unsigned count;
	GHashTable *devices;

	struct spill *spill;
	struct spill_list errors; /* each as JSON */
	unsigned error_count;

	struct builds *builds;
	GHashTable *by_fingerprint; /* NULL if each crash is a group */
};

struct fleet *fleet_new(struct builds *builds, struct spill *spill, bool each);
void fleet_free(struct fleet *fleet);

/* Takes the crash over. */
void fleet_add(struct fleet *fleet, struct crash *crash, const char *source);
void fleet_add_error(struct fleet *fleet, const char *source, unsigned line, const char *message);

/* Call it after the last crash. */
void fleet_settle(struct fleet *fleet);

/* Keeps only the groups whose fingerprints begin with one of @wanted. False if one has none. */
bool fleet_choose(struct fleet *fleet, char *const *wanted, GError **error);

/* The example with its names and lines, which last until the next call. */
const struct crash *group_example(struct fleet *fleet, const struct group *group);

/* The crashes of a group in the releases numbered from @first up to @end. */
unsigned group_count_in(const struct group *group, unsigned first, unsigned end);

/* describe.c: texts to free. A @limit is the most releases or sources to name. */
char *describe_devices(GHashTable *devices);			  /* "12", "10000+" or "-" */
char *describe_trend(const struct group *group);		  /* "new in 2.0", or "" */
char *describe_culprit(const struct group *group);		  /* "send_byte at uart.c:60" */
char *describe_spread(const struct group *group, unsigned limit); /* "3 in 1.0, 5 in 1.1" */
char *describe_sources(struct fleet *fleet, const struct group *group, unsigned limit);
char *describe_fleet(const struct fleet *fleet); /* "200 crashes, 12 groups" */

/* summary.c: a line for each group, or each group's trace. */
void fleet_print_summary(const struct fleet *fleet, bool with_hint);
void fleet_print_traces(struct fleet *fleet, bool with_sources, char *const *roots);

/* json.c */
void fleet_print_json(struct fleet *fleet, char *const *roots);

/* html.c */
bool fleet_write_html(struct fleet *fleet, const char *path, char *const *roots, GError **error);
bool is_fleet_page(const char *path);

#endif
