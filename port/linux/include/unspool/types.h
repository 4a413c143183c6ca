/* SPDX-License-Identifier: MIT */
/* In place of the standard headers, which the kernel does not have. */
#ifndef UNSPOOL_TYPES_H
#define UNSPOOL_TYPES_H

#include <linux/stddef.h>
#include <linux/types.h>

#endif
