// SPDX-License-Identifier: MIT
#include "releases.h"

#define VERSION_IN_PATH \
	"(?<![0-9])(?:\\d+(?:\\.\\d+)+|(?<![a-z])v\\d+(?:\\.\\d+)*)(?:-(?:rc|alpha|beta|pre)\\.?\\d*)?"

static guint hash_origin(const void *pointer)
{
	const struct origin *origin = pointer;

	return g_direct_hash(origin->build) ^ (origin->version ? g_str_hash(origin->version) : 0);
}

static gboolean is_same_origin(const void *a, const void *b)
{
	const struct origin *ours = a, *theirs = b;

	return ours->build == theirs->build && !g_strcmp0(ours->version, theirs->version);
}

static void origin_free(void *origin)
{
	g_free(((struct origin *)origin)->version);
	g_free(origin);
}

static void release_free(void *release)
{
	g_free(((struct release *)release)->name);
	g_free(release);
}

void releases_init(struct releases *releases)
{
	releases->origins = g_hash_table_new_full(hash_origin, is_same_origin, origin_free, NULL);
	releases->all = g_ptr_array_new_with_free_func(release_free);
}

void releases_clear(struct releases *releases)
{
	g_hash_table_unref(releases->origins);
	g_ptr_array_unref(releases->all);
}

const struct origin *releases_origin(struct releases *releases, const struct crash *crash)
{
	const char *version = crash->context.version;
	struct origin wanted = { crash_main_module(crash)->build,
				 version && *version ? (char *)version : NULL, NULL };
	struct origin *origin = g_hash_table_lookup(releases->origins, &wanted);

	if (!origin) {
		origin = g_memdup2(&wanted, sizeof(wanted));
		origin->version = g_strdup(wanted.version);
		g_hash_table_add(releases->origins, origin);
	}
	return origin;
}

/* "-rc1" comes before the end of a version, but "-3-gabc", which counts commits, after it. */
static int rank_of(const char *at)
{
	return *at == '~' || (*at == '-' && g_ascii_isalpha(at[1])) ? -1 : (uint8_t)*at;
}

static const char *without_v(const char *version)
{
	return version + (g_ascii_tolower(*version) == 'v' && g_ascii_isdigit(version[1]));
}

/* Numbers go by their values, so 1.9 is before 1.10. */
static int compare_versions(const char *a, const char *b)
{
	for (a = without_v(a), b = without_v(b); *a || *b;) {
		bool are_numbers = g_ascii_isdigit(*a) && g_ascii_isdigit(*b);
		char *a_end = (char *)a + 1, *b_end = (char *)b + 1;
		int64_t ours = are_numbers ? g_ascii_strtoll(a, &a_end, 10) : rank_of(a);
		int64_t theirs = are_numbers ? g_ascii_strtoll(b, &b_end, 10) : rank_of(b);

		if (ours != theirs)
			return COMPARE(ours, theirs);
		a = a_end;
		b = b_end;
	}
	return 0;
}

bool origin_is_newer(const struct origin *a, const struct origin *b)
{
	if (a->version && b->version)
		return compare_versions(a->version, b->version) > 0;
	if (a->build == b->build)
		return a->version;
	return compare_versions(a->build->path, b->build->path) > 0;
}

static int compare_releases(const void *a, const void *b)
{
	const char *ours = (*(struct release *const *)a)->name;
	const char *theirs = (*(struct release *const *)b)->name;
	int order = compare_versions(ours, theirs);

	return order ? order : strcmp(ours, theirs);
}

/* How much of each path is the folder that holds all the builds. */
static size_t shared_folder(GPtrArray *builds)
{
	const char *first = ((struct build *)builds->pdata[0])->path;
	size_t shared = strlen(first);

	for (unsigned n = 1; n < builds->len; n++) {
		const char *path = ((struct build *)builds->pdata[n])->path;
		size_t same = 0;

		while (same < shared && path[same] == first[same])
			same++;
		shared = same;
	}
	while (shared && !G_IS_DIR_SEPARATOR(first[shared - 1]))
		shared--;
	return shared;
}

/* A printed report has no version, but a record of the same build may. */
static GHashTable *versions_by_build(GList *origins)
{
	GHashTable *versions = g_hash_table_new(NULL, NULL);

	for (; origins; origins = origins->next) {
		struct origin *origin = origins->data;

		if (origin->version)
			g_hash_table_insert(versions, origin->build,
					    g_hash_table_contains(versions, origin->build)
						    ? NULL
						    : origin->version);
	}
	return versions;
}

static char *version_in(GRegex *pattern, const char *path)
{
	g_autoptr(GMatchInfo) match = NULL;

	return g_regex_match(pattern, path, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
}

/* Takes @name over. */
static struct release *release_named(struct releases *releases, GHashTable *by_name, char *name)
{
	struct release *release = g_hash_table_lookup(by_name, without_v(name));

	if (release) {
		g_free(name);
		return release;
	}
	release = g_new0(struct release, 1);
	release->name = name;
	g_ptr_array_add(releases->all, release);
	g_hash_table_insert(by_name, (void *)without_v(name), release);
	return release;
}

/* Those that gave a version are first, so that their spelling of it is the one that is shown. */
static int compare_origins(const void *a, const void *b)
{
	const struct origin *ours = a, *theirs = b;
	int order = g_strcmp0(theirs->version, ours->version);

	return order ? order : strcmp(ours->build->path, theirs->build->path);
}

void releases_settle(struct releases *releases, const struct builds *builds)
{
	g_autoptr(GList) origins =
		g_list_sort(g_hash_table_get_keys(releases->origins), compare_origins);
	g_autoptr(GHashTable) versions = versions_by_build(origins);
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GRegex) pattern = g_regex_new(VERSION_IN_PATH, G_REGEX_RAW, 0, NULL);
	size_t shared = origins ? shared_folder(builds->all) : 0;

	releases->are_versions = true;
	for (GList *link = origins; link; link = link->next) {
		struct origin *origin = link->data;
		const char *path = origin->build->path + shared;
		char *name =
			g_strdup(origin->version ? origin->version
						 : g_hash_table_lookup(versions, origin->build));

		if (!name)
			name = version_in(pattern, path);
		releases->are_versions &=
			name && g_ascii_isdigit(name[strcspn(name, G_CSET_DIGITS)]);
		origin->release = release_named(releases, by_name, name ? name : g_strdup(path));
	}
	g_ptr_array_sort(releases->all, compare_releases);
	for (unsigned n = 0; n < releases->all->len; n++)
		((struct release *)releases->all->pdata[n])->index = n;
}
