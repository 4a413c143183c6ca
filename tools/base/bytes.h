/* SPDX-License-Identifier: MIT */
#ifndef TOOLS_BASE_BYTES_H
#define TOOLS_BASE_BYTES_H

#include <stddef.h>

/* memmem(), which Windows lacks. @wanted_size is not 0. */
const void *bytes_find(const void *bytes, size_t size, const void *wanted, size_t wanted_size);

#endif
