/* SPDX-License-Identifier: MIT */
#ifndef TOOLS_BASE_FILE_H
#define TOOLS_BASE_FILE_H

#include "error.h"

/* Replaces a file whole or not at all. A link is followed, and a device or pipe is written to. */
bool file_write(const char *path, const void *bytes, size_t size, int mode, GError **error);

/* Do both paths exist, and lead to one file? */
bool file_is_same(const char *a, const char *b);

#endif
