/* SPDX-License-Identifier: MIT */
/* Files, alike on every host. Paths are in GLib's encoding, which on Windows is UTF-8. */
#ifndef TOOLS_BASE_FILE_H
#define TOOLS_BASE_FILE_H

#include "error.h"

/* The mode of a new file that is no program, before the umask. */
#define FILE_MODE_PLAIN 0666

/* A regular file's bytes, mapped. No descriptor stays open. The error does not name the file. */
GBytes *file_map(const char *path, GError **error);

/* The same, for a file that may be replaced while its bytes are in use. */
GBytes *file_load(const char *path, GError **error);

/* Replaces a file whole or not at all. A link is followed, and a device or pipe is written to. */
bool file_write(const char *path, const void *bytes, size_t size, int mode, GError **error);

/* The permissions of a file, to give to file_write() for a copy of it. */
int file_mode(const char *path);

/* Do both paths exist, and lead to one file? */
bool file_is_same(const char *a, const char *b);

/* Where @path leads once its links are followed, to free. */
char *file_real_path(const char *path);

#endif
