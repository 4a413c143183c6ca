/* SPDX-License-Identifier: MIT */
/* What turns a crash's addresses into a story. */
#ifndef TOOLS_DECODE_RESOLVE_H
#define TOOLS_DECODE_RESOLVE_H

#include "builds.h"
#include "crash.h"

struct resolve_options {
	bool as_is; /* keep the target's own frames */
	bool force; /* take the one ELF file, whatever its ID */
};

/* match.c: finds each module's ELF file. False if no file is known to fit, or likely to. */
bool crash_match(struct crash *crash, struct builds *builds, bool force, GError **error);

/* Gives each frame its module, as far as they are known. */
void crash_assign_modules(struct crash *crash);

/* Once the frames are final: false if they cannot have come from a file that is unverified. */
bool crash_check_frames(struct crash *crash, bool force, GError **error);

/* resolve.c: all of the above, the walk, names, lines and the fingerprint. */
bool crash_resolve(struct crash *crash, struct builds *builds,
		   const struct resolve_options *options, GError **error);

/* fingerprint.c */
void crash_fingerprint(struct crash *crash);

#endif
