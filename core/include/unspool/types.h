/* SPDX-License-Identifier: MIT */
/*
 * The only file that includes standard headers. A system without them puts its own
 * <unspool/types.h> earlier on the include path, with the same types, bool, NULL and offsetof.
 */
#ifndef UNSPOOL_TYPES_H
#define UNSPOOL_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#endif
