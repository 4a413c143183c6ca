// SPDX-License-Identifier: MIT
/* Finds a frame's source file, and tells it from other files of the same name. */
#include <glib/gstdio.h>

#include "../base/file.h"
#include "../base/path.h"
#include "../dwarf/dwarf.h"
#include "builds.h"
#include "show.h"

#define MAX_SHOWN_BYTES 200
#define TAB_WIDTH	4
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* How well a file fits, from worst to best. */
enum fit {
	FIT_NONE,
	FIT_NAME,     /* only the end of its path */
	FIT_EDITED,   /* it is the file, but not as it was compiled */
	FIT_PLACE,    /* all of its path within the project, or where the function is in it */
	FIT_CHECKSUM, /* its contents */
};

struct candidate {
	enum fit fit;
	char *text;
	bool stale;
};

struct search {
	const struct location *location;
	const char *image_path;
	struct candidate best;
};

/* A copy to free, or NULL. */
static char *line_of(const GString *file, unsigned number)
{
	const char *at = file->str, *end = at + file->len;

	if (g_str_has_prefix(at, BYTE_ORDER_MARK))
		at += strlen(BYTE_ORDER_MARK);
	while (at && --number) {
		at = memchr(at, '\n', (size_t)(end - at));
		at = at ? at + 1 : NULL;
	}
	return at && at < end ? g_strndup(at, strcspn(at, "\n")) : NULL;
}

static bool has_md5(const GString *file, const uint8_t *md5)
{
	g_autofree char *wanted = hex_string(md5, DWARF_MD5_SIZE);
	g_autofree char *found =
		g_compute_checksum_for_string(G_CHECKSUM_MD5, file->str, (gssize)file->len);

	return g_str_equal(found, wanted);
}

/* Git may have checked the file out with other line endings than the compiler saw. */
static bool has_md5_with_any_line_endings(const GString *file, const uint8_t *md5)
{
	g_autoptr(GString) bare = g_string_new(NULL), with_cr = g_string_new(NULL);

	for (const char *at = file->str; at < file->str + file->len; at++) {
		if (at[0] == '\r' && at[1] == '\n')
			continue;
		if (*at == '\n')
			g_string_append_c(with_cr, '\r');
		g_string_append_c(with_cr, *at);
		g_string_append_c(bare, *at);
	}
	return has_md5(file, md5) || has_md5(bare, md5) || has_md5(with_cr, md5);
}

static bool declares_function(const GString *file, const struct location *location)
{
	const char *full = location->declared_as ? location->declared_as : "";
	/* The name of a template's instance ends in its arguments. */
	g_autofree char *name = g_strndup(full, strcspn(full, "<"));
	g_autofree char *line =
		location->declared_line ? line_of(file, location->declared_line) : NULL;

	return *name && line && strstr(line, name);
}

static enum fit fit_of(const GString *file, const struct location *location, bool has_whole_path)
{
	if (location->md5 && has_md5_with_any_line_endings(file, location->md5))
		return FIT_CHECKSUM;
	if (!has_whole_path && !declares_function(file, location))
		return FIT_NAME;
	return location->md5 ? FIT_EDITED : FIT_PLACE;
}

static bool is_newer(const char *path, const char *than)
{
	GStatBuf a, b;

	return !g_stat(path, &a) && !g_stat(than, &b) && a.st_mtime > b.st_mtime;
}

static void consider(struct search *search, const char *path, bool has_whole_path)
{
	g_autoptr(GBytes) bytes = file_map(path, NULL);
	g_autoptr(GString) file = NULL;
	g_autofree char *text = NULL;
	enum fit fit;

	if (!bytes)
		return;
	file = g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
	text = line_of(file, search->location->line);
	fit = text ? fit_of(file, search->location, has_whole_path) : FIT_NONE;
	if (fit <= search->best.fit)
		return;
	g_free(search->best.text);
	search->best.fit = fit;
	search->best.text = g_strndup(text, MAX_SHOWN_BYTES);
	search->best.stale = fit != FIT_CHECKSUM && is_newer(path, search->image_path);
}

/* Among files that fit equally well, the first root wins, and under it the longest path. */
static struct candidate find_file(const struct location *location, const char *image_path,
				  char *const *roots)
{
	g_autofree char *spelled = path_join(location->directory, location->file);
	g_autofree char *built = path_for_host(spelled);
	struct search search = { .location = location, .image_path = image_path };

	for (; roots && *roots; roots++) {
		const char *tail = built;

		do {
			g_autofree char *path = g_build_filename(*roots, tail, NULL);

			/* A bare "main.c" is in many projects. */
			consider(&search, path,
				 strlen(tail) >= strlen(location->file) && path_tail(tail));
		} while ((tail = path_tail(tail)));
	}
	consider(&search, built, true);
	return search.best;
}

static const char *doubt_about(const struct candidate *found)
{
	if (found->fit == FIT_NAME)
		return "only a namesake: this may be another file";
	if (found->stale)
		return "this file is newer than the ELF file";
	return found->fit == FIT_EDITED ? "this file differs from the one that was compiled" : NULL;
}

struct source_line frame_source_line(const struct crash_frame *frame,
				     const struct location *location, char *const *roots)
{
	struct candidate found = { 0 };
	unsigned indent = 0;

	if (location->line)
		found = find_file(location, frame->module->build->path, roots);
	if (!found.text)
		return (struct source_line){ 0 };
	for (const char *at = found.text; *at == ' ' || *at == '\t'; at++)
		indent += *at == '\t' ? TAB_WIDTH : 1;
	g_strstrip(g_strdelimit(found.text, "\t", ' '));
	return (struct source_line){ location, found.text, found.stale, doubt_about(&found),
				     indent };
}

struct source_line find_source_line(const struct crash *crash, char *const *roots)
{
	for_each_in(struct crash_frame, frame, crash_task(crash, 0)->frames) {
		if (!frame->place)
			continue;
		for_each_in(struct location, location, frame->place->locations) {
			struct source_line found = frame_source_line(frame, location, roots);

			if (found.text)
				return found;
		}
	}
	return (struct source_line){ 0 };
}
