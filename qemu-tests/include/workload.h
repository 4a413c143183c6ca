/* SPDX-License-Identifier: MIT */
/* Code to step through. It computes nothing of use, but has every kind of prologue and exit. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include <stdint.h>

void workload_shapes(uintptr_t seed);
void workload_libc(void); /* does nothing on a board that links none */

/* For the long run. */
void workload_variants(uintptr_t seed);
void workload_unwinder(void);

#endif
