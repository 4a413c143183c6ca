/* SPDX-License-Identifier: MIT */
/* A dash: a run of ordinary steps, each by the head of a rule, that stores the PCs it passes. */
#ifndef UNSPOOL_WALK_HURRY_DASH_H
#define UNSPOOL_WALK_HURRY_DASH_H

#include "stretch.h"
#include "trail.h"

enum dash_state {
	DASH_ON,	/* its PC is neither checked nor stored yet */
	DASH_STUCK,	/* its PC is stored, but takes more than an ordinary step to leave */
	DASH_OUTERMOST, /* its PC is stored, and is the last */
};

struct dash {
	struct trail at;
	unspool_addr *first, *out, *full;
	unspool_addr top;
	enum dash_state state;
	unsigned lessons;		 /* how many more heads the map may teach the cache */
	const struct unspool_regs *from; /* of the first frame */
	struct unspool_cursor *cursor;	 /* its module is that of the stretch */
	struct unspool_cache *cache;
	struct stretch stretch; /* of the latest PC that was not in the cache */
};

/* runs.c: each goes on for as long as it finds heads. All but the first keep to the stretch. */
INTERNAL void run_cached(struct dash *dash);
INTERNAL void run_records(struct dash *dash);
INTERNAL void run_mapped(struct dash *dash);
INTERNAL void run_packed(struct dash *dash);

/* One step by any means. Unlike the runs, it obeys entries and stubs if any are @declared. */
INTERNAL void dash_step(struct dash *dash, bool declared);

/*
 * warm.c: asks for what the frames to come will need from the tables of the stretch.
 * Returns the SP at which to ask again.
 */
INTERNAL unspool_addr dash_warm(const struct dash *dash);

/*
 * hurry.c: stores the PC of the frame @at, whose registers are @from, then those of its callers
 * while their rules are simple, up to @room, and returns their number. Leaves the cursor on the
 * last of them, or before the next, or ended; LOST_REGISTER asks for the walk to be made in full.
 */
INTERNAL size_t hurry(struct unspool_cursor *cursor, struct unspool_cache *cache,
		      const struct unspool_regs *from, const struct trail *at, unspool_addr *pcs,
		      size_t room);

#endif
