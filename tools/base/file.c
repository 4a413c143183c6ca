// SPDX-License-Identifier: MIT
#include "file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool write_in_place(const char *path, const void *bytes, size_t size, GError **error)
{
	FILE *file = fopen(path, "wb");
	bool written = file && fwrite(bytes, 1, size, file) == size;

	if (file && fclose(file))
		written = false;
	return written || fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

bool file_write(const char *path, const void *bytes, size_t size, int mode, GError **error)
{
	g_autofree char *real = realpath(path, NULL);
	struct stat existing;

	if (!stat(path, &existing) && !S_ISREG(existing.st_mode))
		return write_in_place(path, bytes, size, error);
	if (g_file_set_contents_full(real ? real : path, bytes, (gssize)size,
				     G_FILE_SET_CONTENTS_CONSISTENT, mode, error))
		return true;
	g_prefix_error(error, "cannot write %s: ", path);
	return false;
}

bool file_is_same(const char *a, const char *b)
{
	struct stat first, second;

	return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
	       first.st_ino == second.st_ino;
}
