/* SPDX-License-Identifier: MIT */
/* Memory that makes repeated walks faster. It never changes their result. */
#ifndef UNSPOOL_CACHE_H
#define UNSPOOL_CACHE_H

#include <unspool/api.h>

struct unspool_space;

#define UNSPOOL_CACHE_SETS 1024
#define UNSPOOL_CACHE_WAYS 8
#define UNSPOOL_CACHE_PATH 512

/*
 * Zeroed to start, and private. Give one to each CPU or thread: walks that share it may nest, as
 * when an NMI arrives, but not run side by side. It empties itself for another space or generation.
 */
struct unspool_cache {
	const struct unspool_space *space;
	uint32_t generation;
	uint8_t victim;
	bool busy;
	uint16_t path[UNSPOOL_CACHE_PATH];
	int16_t ra[UNSPOOL_CACHE_SETS + UNSPOOL_CACHE_WAYS];
	int16_t cfa[UNSPOOL_CACHE_SETS + UNSPOOL_CACHE_WAYS];
	int16_t fp[UNSPOOL_CACHE_SETS + UNSPOOL_CACHE_WAYS];
	unspool_addr pc[UNSPOOL_CACHE_SETS + UNSPOOL_CACHE_WAYS];
};

#endif
