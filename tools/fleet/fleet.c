// SPDX-License-Identifier: MIT
#include "fleet.h"

#include "../decode/resolve.h"
#include "../decode/show.h"

static void forget_example(struct group *group)
{
	crash_free(group->example);
	g_free(group->function);
	g_free(group->file);
	g_free(group->caller);
}

static void group_free(void *pointer)
{
	struct group *group = pointer;

	forget_example(group);
	g_clear_pointer(&group->devices, g_hash_table_unref);
	g_hash_table_unref(group->by_origin);
	g_array_unref(group->releases);
	g_free(group->last_source);
	g_free(group);
}

struct fleet *fleet_new(struct builds *builds, struct spill *spill, bool each)
{
	struct fleet *fleet = g_new0(struct fleet, 1);

	fleet->groups = g_ptr_array_new_with_free_func(group_free);
	releases_init(&fleet->releases);
	fleet->spill = spill;
	fleet->builds = builds;
	if (!each)
		fleet->by_fingerprint =
			g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	return fleet;
}

void fleet_free(struct fleet *fleet)
{
	g_ptr_array_unref(fleet->groups);
	releases_clear(&fleet->releases);
	g_clear_pointer(&fleet->devices, g_hash_table_unref);
	g_clear_pointer(&fleet->by_fingerprint, g_hash_table_unref);
	g_free(fleet);
}

static struct group *group_of(struct fleet *fleet, const struct crash *crash)
{
	GHashTable *known = fleet->by_fingerprint;
	struct group *group = known ? g_hash_table_lookup(known, crash->fingerprint) : NULL;

	if (group)
		return group;
	group = g_new0(struct group, 1);
	group->releases = array_of(struct release_count);
	group->by_origin = g_hash_table_new(NULL, NULL);
	g_ptr_array_add(fleet->groups, group);
	if (known)
		g_hash_table_insert(known, g_strdup(crash->fingerprint), group);
	return group;
}

/* A digest takes the place of a pointer, so a device costs no allocation. */
static void count_device(GHashTable **devices, const char *name)
{
	g_autofree char *digest = NULL;

	if (!name || (*devices && g_hash_table_size(*devices) == MAX_DEVICES))
		return;
	if (!*devices)
		*devices = g_hash_table_new(NULL, NULL);
	digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, name, -1);
	digest[2 * sizeof(gsize)] = '\0';
	g_hash_table_add(*devices, GSIZE_TO_POINTER(g_ascii_strtoull(digest, NULL, 16)));
}

static void count_source(struct fleet *fleet, struct group *group, const char *source)
{
	if (!g_strcmp0(group->last_source, source))
		return;
	g_free(group->last_source);
	group->last_source = g_strdup(source);
	spill_append_text(fleet->spill, &group->sources, source);
	group->source_count++;
}

static int worth(const struct crash *crash)
{
	return 2 * !crash->faults->len + !!crash->memory->len;
}

static void take_example(struct group *group, struct crash *crash, const struct origin *origin)
{
	const char *caller;
	struct location culprit = crash_culprit(crash, &caller);

	forget_example(group);
	group->example = crash;
	group->origin = origin;
	group->function = g_strdup(culprit.function);
	group->file = g_strdup(culprit.file);
	group->line = culprit.line;
	group->caller = g_strdup(caller);
}

void fleet_add(struct fleet *fleet, struct crash *crash, const char *source)
{
	const struct origin *origin = releases_origin(&fleet->releases, crash);
	struct group *group = group_of(fleet, crash);
	unsigned before = GPOINTER_TO_UINT(g_hash_table_lookup(group->by_origin, origin));
	int gain = group->example ? worth(crash) - worth(group->example) : 1;

	fleet->count++;
	group->count++;
	g_hash_table_insert(group->by_origin, (void *)origin, GUINT_TO_POINTER(before + 1));
	count_device(&fleet->devices, crash->context.device);
	count_device(&group->devices, crash->context.device);
	count_source(fleet, group, source);
	if (gain > 0 || (!gain && origin_is_newer(origin, group->origin)))
		take_example(group, crash, origin);
	else
		crash_free(crash);
}

void fleet_add_error(struct fleet *fleet, const char *source, unsigned line, const char *message)
{
	json_auto_t *json =
		json_pack("{so so so}", "source", json_text(source), "line",
			  line ? json_integer(line) : json_null(), "message", json_text(message));
	g_autofree char *text = json_dumps(json, JSON_ENSURE_ASCII | JSON_COMPACT);

	spill_append_text(fleet->spill, &fleet->errors, text);
	fleet->error_count++;
}

static int compare_counts(const void *a, const void *b)
{
	return COMPARE(((const struct release_count *)a)->release->index,
		       ((const struct release_count *)b)->release->index);
}

static void count_releases(struct group *group)
{
	g_autoptr(GArray) all = array_of(struct release_count);
	struct release_count *last = NULL;
	void *origin, *count;
	GHashTableIter each;

	g_hash_table_iter_init(&each, group->by_origin);
	while (g_hash_table_iter_next(&each, &origin, &count)) {
		struct release *release = ((struct origin *)origin)->release;
		struct release_count entry = { release, GPOINTER_TO_UINT(count) };

		release->count += entry.count;
		g_array_append_val(all, entry);
	}
	g_array_sort(all, compare_counts);
	for_each_in(struct release_count, entry, all) {
		if (last && last->release == entry->release) {
			last->count += entry->count;
			continue;
		}
		g_array_append_val(group->releases, *entry);
		last = &g_array_index(group->releases, struct release_count,
				      group->releases->len - 1);
	}
}

static void find_trend(struct group *group, GPtrArray *releases)
{
	const struct release_count *counts = array_data(group->releases);
	unsigned after_last = counts[group->releases->len - 1].release->index + 1;

	group->new_in = counts->release->index ? counts->release : NULL;
	group->gone_since = after_last < releases->len ? releases->pdata[after_last] : NULL;
}

static int compare_groups(const void *a, const void *b)
{
	return COMPARE((*(struct group *const *)b)->count, (*(struct group *const *)a)->count);
}

static void find_namesakes(GPtrArray *groups)
{
	g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);

	for (unsigned n = 0; n < groups->len; n++) {
		struct group *group = groups->pdata[n], *first;

		if (!group->caller)
			continue;
		first = g_hash_table_lookup(firsts, group->function);
		if (!first)
			g_hash_table_insert(firsts, group->function, group);
		else if (!g_str_equal(first->caller, group->caller))
			first->needs_caller = group->needs_caller = true;
	}
}

void fleet_settle(struct fleet *fleet)
{
	find_namesakes(fleet->groups);
	releases_settle(&fleet->releases, fleet->builds);
	for (unsigned n = 0; n < fleet->groups->len; n++) {
		count_releases(fleet->groups->pdata[n]);
		if (fleet->releases.are_versions)
			find_trend(fleet->groups->pdata[n], fleet->releases.all);
	}
	g_ptr_array_sort(fleet->groups, compare_groups);
}

static bool is_called(const struct group *group, const char *start)
{
	return *start && !g_ascii_strncasecmp(group->example->fingerprint, start, strlen(start));
}

bool fleet_choose(struct fleet *fleet, char *const *wanted, GError **error)
{
	g_autoptr(GPtrArray) all = fleet->groups;
	g_autofree bool *is_found = g_new0(bool, g_strv_length((char **)wanted));

	fleet->groups = g_ptr_array_new_with_free_func(group_free);
	g_ptr_array_set_free_func(all, NULL);
	for (unsigned n = 0; n < all->len; n++) {
		bool is_wanted = false;

		for (unsigned i = 0; wanted[i]; i++)
			if (is_called(all->pdata[n], wanted[i]))
				is_wanted = is_found[i] = true;
		if (is_wanted)
			g_ptr_array_add(fleet->groups, all->pdata[n]);
		else
			group_free(all->pdata[n]);
	}
	for (unsigned i = 0; wanted[i]; i++)
		if (!is_found[i])
			return fail(error, "no crash has the fingerprint %s", wanted[i]);
	return true;
}

const struct crash *group_example(struct fleet *fleet, const struct group *group)
{
	builds_trim(fleet->builds);
	crash_locate(group->example);
	return group->example;
}

unsigned group_count_in(const struct group *group, unsigned first, unsigned end)
{
	unsigned sum = 0;

	for_each_in(struct release_count, entry, group->releases)
		if (entry->release->index >= first && entry->release->index < end)
			sum += entry->count;
	return sum;
}
