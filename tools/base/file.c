// SPDX-License-Identifier: MIT
#include "file.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <glib/gstdio.h>

#ifdef G_OS_WIN32
#include <io.h>
#include <windows.h>
#endif

#define PERMISSION_BITS 0777

GBytes *file_map(const char *path, GError **error)
{
	g_autoptr(GMappedFile) mapping = NULL;
	GStatBuf status;
	FILE *file;

	/* To open a pipe may block, and to open a serial port may reset the device behind it. */
	if (!g_stat(path, &status) && !S_ISREG(status.st_mode)) {
		fail(error, "not a regular file");
		return NULL;
	}
	file = g_fopen(path, "rb");
	if (!file) {
		fail(error, "%s", g_strerror(errno));
		return NULL;
	}
	mapping = g_mapped_file_new_from_fd(fileno(file), false, error);
	fclose(file);
	return mapping ? g_mapped_file_get_bytes(mapping) : NULL;
}

static bool write_in_place(const char *path, const void *bytes, size_t size, GError **error)
{
	FILE *file = g_fopen(path, "wb");
	bool written = file && fwrite(bytes, 1, size, file) == size;

	if (file && fclose(file))
		written = false;
	return written || fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

bool file_write(const char *path, const void *bytes, size_t size, int mode, GError **error)
{
	g_autofree char *real = file_real_path(path);
	GStatBuf existing;

	if (!g_stat(path, &existing) && !S_ISREG(existing.st_mode))
		return write_in_place(path, bytes, size, error);
	if (g_file_set_contents_full(real, bytes, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT,
				     mode, error))
		return true;
	g_prefix_error(error, "cannot write %s: ", path);
	return false;
}

int file_mode(const char *path)
{
	GStatBuf status;

	return g_stat(path, &status) ? FILE_MODE_PLAIN : (int)(status.st_mode & PERMISSION_BITS);
}

struct file_identity {
	uint64_t device, number;
};

#ifdef G_OS_WIN32

/* Windows refuses to replace a file that is mapped. */
GBytes *file_load(const char *path, GError **error)
{
	g_autoptr(GBytes) mapped = file_map(path, error);

	return mapped ? g_bytes_new(g_bytes_get_data(mapped, NULL), g_bytes_get_size(mapped))
		      : NULL;
}

/* There, stat() gives every file the same number. */
static bool identify(const char *path, struct file_identity *identity)
{
	FILE *file = g_fopen(path, "rb");
	BY_HANDLE_FILE_INFORMATION about;
	bool known =
		file && GetFileInformationByHandle((HANDLE)_get_osfhandle(fileno(file)), &about);

	if (file)
		fclose(file);
	if (!known)
		return false;
	identity->device = about.dwVolumeSerialNumber;
	identity->number = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow;
	return true;
}

char *file_real_path(const char *path)
{
	return g_canonicalize_filename(path, NULL);
}

#else

GBytes *file_load(const char *path, GError **error)
{
	return file_map(path, error);
}

static bool identify(const char *path, struct file_identity *identity)
{
	GStatBuf status;

	if (g_stat(path, &status))
		return false;
	*identity = (struct file_identity){ status.st_dev, status.st_ino };
	return true;
}

char *file_real_path(const char *path)
{
	char *real = realpath(path, NULL);

	return real ? real : g_strdup(path);
}

#endif

bool file_is_same(const char *a, const char *b)
{
	struct file_identity first, second;

	return identify(a, &first) && identify(b, &second) && first.device == second.device &&
	       first.number == second.number;
}
