/* SPDX-License-Identifier: MIT */
/* The generated functions. Each calls the next on a list, so any stack can be built. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <stddef.h>

struct hop;
typedef long hop_function(const struct hop *);

struct hop {
	hop_function *next;
	unsigned choice; /* picks the call site */
};

extern hop_function *const functions[];
extern const size_t function_count;

#endif
