/* SPDX-License-Identifier: MIT */
#ifndef STEP_PACKED_H
#define STEP_PACKED_H

#include <unspool/unspool.h>

/* A copy of @space in which each module that has a file has only the table that @pack makes. */
const struct unspool_space *packed_space(const struct unspool_space *space, const char *pack);

#endif
