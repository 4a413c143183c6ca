/* SPDX-License-Identifier: MIT */
/* Memory that makes repeated walks faster. It never changes their result. */
#ifndef UNSPOOL_CACHE_H
#define UNSPOOL_CACHE_H

#include <unspool/api.h>

struct unspool_space;

#define UNSPOOL_CACHE_SLOTS 1024

/*
 * Zeroed to start, and private. Give one to each CPU or thread: walks that share it may nest, as
 * when an NMI arrives, but not run side by side. It empties itself for another space or generation.
 */
struct unspool_cache {
	uint16_t caller[UNSPOOL_CACHE_SLOTS + 1];
	uint8_t victim;
	bool busy;
	uint32_t generation;
	const struct unspool_space *space;
	unspool_addr budget_end;
	uint32_t head[UNSPOOL_CACHE_SLOTS];
	unspool_addr pc[UNSPOOL_CACHE_SLOTS];
};

#endif
