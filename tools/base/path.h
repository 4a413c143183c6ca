/* SPDX-License-Identifier: MIT */
/*
 * Paths as debug information spells them. The machine that built an image need not be like the one
 * that reads it, so both kinds of slash and a drive letter are understood on every host.
 */
#ifndef TOOLS_BASE_PATH_H
#define TOOLS_BASE_PATH_H

#include <stdbool.h>

#include <glib.h>

bool path_is_absolute(const char *path);

/* @path itself if it is absolute or @folder is NULL or empty. To free. */
char *path_join(const char *folder, const char *path);

/* What follows @folder in @path, or all of @path if it is not below that. @folder may be NULL. */
const char *path_below(const char *folder, const char *path);

/* With forward slashes, which every host takes. To free. */
char *path_for_host(const char *path);

/* What follows the first folder of a path from path_for_host(), or NULL if it has none. */
const char *path_tail(const char *path);

#endif
