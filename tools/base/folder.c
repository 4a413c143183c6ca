// SPDX-License-Identifier: MIT
#include "folder.h"

#include <glib/gstdio.h>

#define SORTED_AT_ONCE 16384 /* names, so that memory does not grow with the folder */

struct visit {
	void (*visit)(const char *path, void *context);
	void *context;
	GQueue waiting;	  /* paths of folders */
	GHashTable *seen; /* folders, by device and inode, since a link may lead in a circle */
};

static int compare_paths(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Windows gives no inode numbers. */
static void add_folder(struct visit *visit, const char *path, const GStatBuf *status)
{
	if (!status->st_ino ||
	    g_hash_table_add(visit->seen,
			     g_strdup_printf("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT,
					     (guint64)status->st_dev, (guint64)status->st_ino)))
		g_queue_push_tail(&visit->waiting, g_strdup(path));
}

static void visit_batch(struct visit *visit, GPtrArray *paths)
{
	g_ptr_array_sort(paths, compare_paths);
	for (unsigned n = 0; n < paths->len; n++) {
		GStatBuf status;

		if (g_stat(paths->pdata[n], &status) || S_ISREG(status.st_mode))
			visit->visit(paths->pdata[n], visit->context);
		else if (S_ISDIR(status.st_mode))
			add_folder(visit, paths->pdata[n], &status);
	}
	g_ptr_array_set_size(paths, 0);
}

static bool visit_next(struct visit *visit, GError **error)
{
	g_autofree char *folder = g_queue_pop_head(&visit->waiting);
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
	const char *name;

	if (!dir)
		return false;
	while ((name = g_dir_read_name(dir))) {
		g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
		if (paths->len == SORTED_AT_ONCE)
			visit_batch(visit, paths);
	}
	visit_batch(visit, paths);
	return true;
}

bool visit_folder(const char *folder, void (*visitor)(const char *path, void *context),
		  void *context, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct visit visit = { visitor, context, G_QUEUE_INIT, seen };
	GStatBuf status = { 0 };
	bool is_read = true;

	g_stat(folder, &status);
	add_folder(&visit, folder, &status);
	while (is_read && visit.waiting.length)
		is_read = visit_next(&visit, error);
	g_queue_clear_full(&visit.waiting, g_free);
	return is_read;
}
