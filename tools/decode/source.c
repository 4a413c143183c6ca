// SPDX-License-Identifier: MIT
#include <sys/stat.h>

#include "builds.h"
#include "show.h"

#define MAX_SHOWN_BYTES 200

/* Under a root, the longest tail of the path that exists there. */
static char *find_file(const struct location *location, char *const *roots)
{
	g_autofree char *built =
		location->directory && !g_path_is_absolute(location->file)
			? g_build_filename(location->directory, location->file, NULL)
			: g_strdup(location->file);

	for (; roots && *roots; roots++) {
		for (const char *tail = built; tail; tail = strchr(tail + 1, '/')) {
			g_autofree char *path = g_build_filename(*roots, tail, NULL);

			if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
				return g_steal_pointer(&path);
			if (!*tail)
				break;
		}
	}
	return g_file_test(built, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&built) : NULL;
}

static char *read_line(const char *path, unsigned number)
{
	g_autofree char *contents = NULL;
	const char *at;

	if (!g_file_get_contents(path, &contents, NULL, NULL))
		return NULL;
	for (at = contents; at && --number;) {
		at = strchr(at, '\n');
		at = at ? at + 1 : NULL;
	}
	if (!at || !*at)
		return NULL;
	return g_strstrip(
		g_strdelimit(g_strndup(at, MIN(strcspn(at, "\n"), MAX_SHOWN_BYTES)), "\t", ' '));
}

static bool is_newer(const char *path, const char *than)
{
	struct stat a, b;

	return !stat(path, &a) && !stat(than, &b) && a.st_mtime > b.st_mtime;
}

struct source_line find_source_line(const struct crash *crash, char *const *roots)
{
	for_each_in(struct crash_frame, frame, crash_task(crash, 0)->frames) {
		if (!frame->place)
			continue;
		for_each_in(struct location, location, frame->place->locations) {
			g_autofree char *path = location->line ? find_file(location, roots) : NULL;
			char *text = path ? read_line(path, location->line) : NULL;

			if (text)
				return (struct source_line){
					location, text, is_newer(path, frame->module->build->path)
				};
		}
	}
	return (struct source_line){ 0 };
}
