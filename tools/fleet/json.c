// SPDX-License-Identifier: MIT
/* A fleet's crashes for programs. It is printed piece by piece, since the whole may be huge. */
#include <stdio.h>
#include <unistd.h>

#include "../decode/show.h"
#include "fleet.h"

static void print_value(json_t *value, size_t more_flags)
{
	size_t layout = isatty(fileno(stdout)) ? JSON_INDENT(2) : JSON_COMPACT;

	json_dumpf(value, stdout, layout | more_flags | JSON_ENSURE_ASCII | JSON_ENCODE_ANY);
	json_decref(value);
}

static json_t *release_json(const struct release *release)
{
	return json_text(release ? release->name : NULL);
}

static json_t *count_json(const struct release *release, unsigned count)
{
	return json_pack("{so sI}", "name", release_json(release), "count", (json_int_t)count);
}

static json_t *devices_json(GHashTable *devices)
{
	return devices ? json_integer(g_hash_table_size(devices)) : json_null();
}

static json_t *group_json(const struct group *group)
{
	json_t *releases = json_array();

	for_each_in(struct release_count, entry, group->releases)
		json_array_append_new(releases, count_json(entry->release, entry->count));
	return json_pack("{sI so so so so so so so}", "count", (json_int_t)group->count, "devices",
			 devices_json(group->devices), "function", json_text(group->function),
			 "file", json_text(group->file), "line",
			 group->line ? json_integer(group->line) : json_null(), "releases",
			 releases, "new_in", release_json(group->new_in), "gone_since",
			 release_json(group->gone_since));
}

static void print_list(struct fleet *fleet, struct spill_list list, bool is_json)
{
	char *text;

	putchar('[');
	for (unsigned n = 0; (text = spill_take(fleet->spill, &list, NULL)); n++) {
		fputs(n ? "," : "", stdout);
		if (is_json)
			fputs(text, stdout);
		else
			print_value(json_text(text), 0);
		g_free(text);
	}
	putchar(']');
}

void fleet_print_json(struct fleet *fleet, char *const *roots)
{
	json_t *releases = json_array();

	fputs("{\"crashes\":[", stdout);
	for (unsigned n = 0; n < fleet->groups->len; n++) {
		const struct group *group = fleet->groups->pdata[n];
		json_t *json = crash_json(group_example(fleet, group), roots);

		json_object_update_new(json, group_json(group));
		fputs(n ? ",{" : "{", stdout);
		print_value(json, JSON_EMBED);
		fputs(",\"sources\":", stdout);
		print_list(fleet, group->sources, false);
		putchar('}');
	}
	for (unsigned n = 0; n < fleet->releases.all->len; n++) {
		const struct release *release = fleet->releases.all->pdata[n];

		json_array_append_new(releases, count_json(release, release->count));
	}
	fputs("],\"releases\":", stdout);
	print_value(releases, 0);
	fputs(",\"devices\":", stdout);
	print_value(devices_json(fleet->devices), 0);
	fputs(",\"errors\":", stdout);
	print_list(fleet, fleet->errors, true);
	puts("}");
}
