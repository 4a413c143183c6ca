/* SPDX-License-Identifier: MIT */
/* Work for real libraries to do. Each returns true if its results are right. */
#ifndef STEP_WORKLOAD_H
#define STEP_WORKLOAD_H

#include <stdbool.h>

bool use_libc(void);
bool use_libm(void);
bool use_zlib(void);

/* Calls a function that never returns, as its own last instruction. That one jumps out. */
bool end_in_a_call(void);

#endif
