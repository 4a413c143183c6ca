// SPDX-License-Identifier: MIT
/* The phrases that the summary and the page share. */
#include "fleet.h"

char *describe_devices(GHashTable *devices)
{
	unsigned count = devices ? g_hash_table_size(devices) : 0;

	return count ? g_strdup_printf("%u%s", count, count == MAX_DEVICES ? "+" : "")
		     : g_strdup("-");
}

char *describe_trend(const struct group *group)
{
	const struct release *from = group->new_in, *to = group->gone_since;

	if (from && to)
		return g_strdup_printf("new in %s, gone since %s", from->name, to->name);
	if (from || to)
		return g_strconcat(from ? "new in " : "gone since ", (from ? from : to)->name,
				   NULL);
	return g_strdup("");
}

char *describe_culprit(const struct group *group)
{
	const char *function = group->function ? group->function : "?", *file = group->file;
	g_autofree char *from =
		group->needs_caller ? g_strconcat(", from ", group->caller, NULL) : g_strdup("");

	if (!group->function && group->example->nearest_caller)
		return g_strconcat("? under ", group->example->nearest_caller, NULL);
	if (!file || !group->line)
		return g_strconcat(function, from, NULL);
	for (const char *at = file; *at; at++)
		if (*at == '/' || *at == '\\')
			file = at + 1;
	return g_strdup_printf("%s at %s:%u%s", function, file, group->line, from);
}

char *describe_fleet(const struct fleet *fleet)
{
	GString *text = g_string_new(NULL);
	g_autofree char *devices = describe_devices(fleet->devices);
	unsigned groups = fleet->groups->len, errors = fleet->error_count;

	g_string_printf(text, "%u %s", fleet->count, fleet->count == 1 ? "crash" : "crashes");
	if (fleet->devices)
		g_string_append_printf(text, " from %s device%s", devices,
				       g_str_equal(devices, "1") ? "" : "s");
	g_string_append_printf(text, ", %u group%s", groups, groups == 1 ? "" : "s");
	if (errors)
		g_string_append_printf(text, ", %u problem%s with the input", errors,
				       errors == 1 ? "" : "s");
	return g_string_free(text, false);
}

char *describe_spread(const struct group *group, unsigned limit)
{
	unsigned skipped = group->releases->len - MIN(group->releases->len, limit);
	g_autofree char *devices = describe_devices(group->devices);
	GString *text = g_string_new(NULL);

	if (skipped)
		g_string_printf(text, "some in %u older releases, ", skipped);
	for (unsigned n = skipped; n < group->releases->len; n++) {
		const struct release_count *entry =
			&g_array_index(group->releases, struct release_count, n);

		g_string_append_printf(text, "%s%u in %s", n > skipped ? ", " : "", entry->count,
				       entry->release->name);
	}
	if (group->devices)
		g_string_append_printf(text, ", from %s device%s", devices,
				       g_str_equal(devices, "1") ? "" : "s");
	return g_string_free(text, false);
}

char *describe_sources(struct fleet *fleet, const struct group *group, unsigned limit)
{
	struct spill_list sources = group->sources;
	GString *text = g_string_new(NULL);

	for (unsigned n = 0; n < MIN(group->source_count, limit); n++) {
		g_autofree char *name = spill_take(fleet->spill, &sources, NULL);

		g_string_append_printf(text, "%s%s", n ? ", " : "", name ? name : "?");
	}
	if (group->source_count > limit)
		g_string_append_printf(text, " and %u more", group->source_count - limit);
	return g_string_free(text, false);
}
