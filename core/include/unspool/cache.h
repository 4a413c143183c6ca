/* SPDX-License-Identifier: MIT */
/* Memory that makes repeated walks faster. It never changes their result. */
#ifndef UNSPOOL_CACHE_H
#define UNSPOOL_CACHE_H

#include <unspool/api.h>

struct unspool_cache {
	int x;
};

#endif
