/* SPDX-License-Identifier: MIT */
/*
 * A stack depot: it stores each distinct trace once, and counts how often it was saved. Every call
 * is safe from any interrupt and any CPU at once, and none waits for another. It exists only on
 * processors that can compare and swap a word, which Armv6-M and RISC-V without "A" cannot.
 */
#ifndef UNSPOOL_DEPOT_H
#define UNSPOOL_DEPOT_H

#include <unspool/print.h>

struct unspool_depot {
	unspool_addr
		*memory;  /* zeroed to start; zero it again, while nobody uses it, to empty it */
	size_t size;	  /* in bytes; at most 1 GiB is used */
	bool interrupted; /* each trace begins at an interrupted PC, as a profiler's does */
};

/* A saved trace, which never moves. @pcs is NULL if there is none. */
struct unspool_saved {
	const unspool_addr *pcs;
	size_t depth;
	uint32_t count; /* the times it was saved, which stops at UINT32_MAX */
};

/* In place of a handle: the trace is new and there is no room for it. The export counts these. */
#define UNSPOOL_DEPOT_FULL 0U

/* Returns a handle, which is the same for equal traces. */
UNSPOOL_API uint32_t unspool_depot_save(const struct unspool_depot *depot, const unspool_addr *pcs,
					size_t depth);

UNSPOOL_API struct unspool_saved unspool_depot_get(const struct unspool_depot *depot,
						   uint32_t handle);

/* A line for each frame. False, with nothing printed, if @handle is not one of this depot's. */
UNSPOOL_API bool unspool_depot_print(const struct unspool_writer *writer,
				     const struct unspool_depot *depot, uint32_t handle,
				     const struct unspool_space *space);

/* Every trace with its count, and the modules of @space that they meet, for "unspool decode". */
UNSPOOL_API void unspool_depot_export(const struct unspool_writer *writer,
				      const struct unspool_depot *depot,
				      const struct unspool_space *space);

#endif
