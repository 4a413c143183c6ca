/* SPDX-License-Identifier: MIT */
/* The fast walk: ordinary steps, each by the head of a rule, that store the PCs they pass. */
#ifndef UNSPOOL_FAST_WALK_H
#define UNSPOOL_FAST_WALK_H

#include "range.h"
#include "step.h"

enum fast_state {
	FAST_RUNNING,	/* its PC is neither checked nor stored yet */
	FAST_BLOCKED,	/* its PC is stored, but takes more than an ordinary step to leave */
	FAST_OUTERMOST, /* its PC is stored, and is the last */
};

struct fast_walk {
	struct fast_regs at;
	unspool_addr *first, *out, *full;
	unspool_addr top;
	enum fast_state state;
	unsigned fill_budget; /* how many more heads may be copied from the map to the cache */
	const struct unspool_regs *from; /* of the first frame */
	struct unspool_cursor *cursor;	 /* its module is that of the range */
	struct unspool_cache *cache;
	struct code_range range; /* of the latest PC that was not in the cache */
};

/* loops.c: each goes on for as long as it finds heads. All but the first keep to the range. */
INTERNAL void run_cached(struct fast_walk *walk);
INTERNAL void run_records(struct fast_walk *walk);
INTERNAL void run_mapped(struct fast_walk *walk);
INTERNAL void run_packed(struct fast_walk *walk);

/* One step by any means. Unlike the runs, it obeys entries and stubs if any are @declared. */
INTERNAL void fast_step(struct fast_walk *walk, bool declared);

/*
 * prefetch.c: asks for what the frames to come will need from the tables of the range.
 * Returns the SP at which to ask again.
 */
INTERNAL unspool_addr prefetch_tables(const struct fast_walk *walk);

/* The same for the slots of the cache, over as much stack as the last walk crossed. */
INTERNAL void prefetch_slots(const struct fast_walk *walk);

/*
 * walk.c: stores the PC of the frame @at, whose registers are @from, then those of its callers
 * while their rules are simple, up to @room, and returns their number. Leaves the cursor on the
 * last of them, or before the next, or ended; LOST_REGISTER asks for the walk to be made in full.
 */
INTERNAL size_t walk_fast(struct unspool_cursor *cursor, struct unspool_cache *cache,
			  const struct unspool_regs *from, const struct fast_regs *at,
			  unspool_addr *pcs, size_t room);

#endif
