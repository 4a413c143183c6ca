/* SPDX-License-Identifier: MIT */
/* From a crash's addresses to its ELF files, frames, functions and lines. */
#ifndef TOOLS_DECODE_RESOLVE_H
#define TOOLS_DECODE_RESOLVE_H

#include "builds.h"
#include "crash.h"
#include "places.h"

struct resolve_options {
	bool as_is;	    /* keep the target's own frames */
	bool force;	    /* take the one ELF file, whatever its ID */
	const char *source; /* the input's name, which tells apart crashes that nothing else does */
};

/* match.c: finds each module's ELF file. False if no file is known to fit, or likely to. */
bool crash_match(struct crash *crash, struct builds *builds, bool force, GError **error);

/* Gives each frame its module, as far as they are known. */
void crash_assign_modules(struct crash *crash);

/* "image is build 3fa9...", to free. */
char *describe_module(const struct crash_module *module);

/* neighbours.c: gives a module with no ID the only ELF file that has code at its address. */
bool crash_match_by_address(struct crash *crash, struct crash_module *module,
			    struct builds *builds);

/* Adds a module, if a trace leads out of those that are known and into an ELF file. */
bool crash_add_neighbour(struct crash *crash, struct builds *builds);

/* verify.c: false if the final frames cannot have come from a file that is unverified. */
bool crash_check_frames(struct crash *crash, bool force, GError **error);

/* resolve.c: all of the above, the walk, names, lines and the fingerprint. */
bool crash_resolve(struct crash *crash, struct builds *builds,
		   const struct resolve_options *options, GError **error);

/* Finds the frames' places again, which are lost when a build is closed. */
void crash_locate(struct crash *crash);

/* fingerprint.c */
void crash_fingerprint(struct crash *crash, const char *source);

/* Where to look first for the bug. @caller gets the function that called that one, or NULL. */
struct location crash_culprit(const struct crash *crash, const char **caller);

#endif
