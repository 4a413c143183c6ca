// SPDX-License-Identifier: MIT
/* A fleet's crashes as text. */
#include <stdio.h>

#include "../decode/show.h"
#include "fleet.h"

#define RELEASE_COLUMNS 6 /* older releases share one more */
#define RELEASES_LISTED 12
#define SOURCES_LISTED	3
#define MAX_CAUSE_WIDTH 64

struct column {
	GPtrArray *cells; /* the heading, then one for each group */
	size_t width;
	enum style style;
	bool is_number, is_empty;
};

static void add_cell(struct column *column, char *text)
{
	g_autofree char *raw = text;
	char *safe = printable(raw);

	column->is_empty &= !column->cells->len || !*safe || g_str_equal(safe, "-");
	column->width = MAX(column->width, (size_t)g_utf8_strlen(safe, -1));
	g_ptr_array_add(column->cells, safe);
}

static void add_column(GArray *table, const char *heading, enum style style, bool is_number)
{
	struct column column = { g_ptr_array_new_with_free_func(g_free), 0, style, is_number,
				 true };

	add_cell(&column, g_strdup(heading));
	g_array_append_val(table, column);
}

static char *count_cell(unsigned count)
{
	return count ? g_strdup_printf("%u", count) : g_strdup(".");
}

static char *cause_cell(const struct crash *crash)
{
	g_autofree char *headline = crash_headline(crash), *safe = printable(headline);

	if (g_utf8_strlen(safe, -1) <= MAX_CAUSE_WIDTH)
		return g_steal_pointer(&safe);
	*g_utf8_offset_to_pointer(safe, MAX_CAUSE_WIDTH - 3) = '\0';
	return g_strconcat(safe, "...", NULL);
}

static void add_headings(GArray *table, GPtrArray *releases, unsigned first)
{
	add_column(table, "fingerprint", STYLE_DIM, false);
	add_column(table, "count", STYLE_HEADING, true);
	add_column(table, "devices", STYLE_PLAIN, true);
	if (first)
		add_column(table, "older", STYLE_PLAIN, true);
	for (unsigned n = first; n < releases->len; n++)
		add_column(table, ((struct release *)releases->pdata[n])->name, STYLE_PLAIN, true);
	add_column(table, "", STYLE_WARNING, false);
	add_column(table, "where", STYLE_NAME, false);
	add_column(table, "cause", STYLE_PLAIN, false);
}

static void add_row(GArray *table, const struct group *group, unsigned first, unsigned end)
{
	struct column *column = array_data(table);

	add_cell(column++, g_strdup(group->example->fingerprint));
	add_cell(column++, count_cell(group->count));
	add_cell(column++, describe_devices(group->devices));
	if (first)
		add_cell(column++, count_cell(group_count_in(group, 0, first)));
	for (unsigned n = first; n < end; n++)
		add_cell(column++, count_cell(group_count_in(group, n, n + 1)));
	add_cell(column++, describe_trend(group));
	add_cell(column++, describe_culprit(group));
	add_cell(column, cause_cell(group->example));
}

static void print_row(GArray *table, unsigned row)
{
	int gap = 0;

	for_each_in(struct column, column, table) {
		const char *text = column->cells->pdata[row];
		int padding = (int)column->width - (int)g_utf8_strlen(text, -1);

		if (column->is_empty)
			continue;
		printf("%*s", gap + (column->is_number ? padding : 0), "");
		print_styled(row ? column->style : STYLE_HEADING, "%s", text);
		gap = 2 + (column->is_number ? 0 : padding);
	}
	putchar('\n');
}

void fleet_print_summary(const struct fleet *fleet, bool with_hint)
{
	g_autoptr(GArray) table = array_of(struct column);
	g_autofree char *title = describe_fleet(fleet);
	GPtrArray *releases = fleet->releases.all;
	unsigned first = releases->len - MIN(releases->len, RELEASE_COLUMNS);

	add_headings(table, releases, first);
	for (unsigned n = 0; n < fleet->groups->len; n++)
		add_row(table, fleet->groups->pdata[n], first, releases->len);

	print_styled(STYLE_HEADING, "%s", title);
	puts("\n");
	for (unsigned row = 0; row <= fleet->groups->len; row++)
		print_row(table, row);
	if (with_hint)
		print_styled(STYLE_DIM,
			     "\nAdd --group FINGERPRINT for one trace, or --traces for all.\n");
	for_each_in(struct column, column, table)
		g_ptr_array_unref(column->cells);
}

static void print_heading(struct fleet *fleet, const struct group *group, bool with_sources)
{
	g_autofree char *sources = describe_sources(fleet, group, SOURCES_LISTED);
	g_autofree char *spread = describe_spread(group, RELEASES_LISTED);
	g_autofree char *trend = describe_trend(group);
	g_autofree char *more = g_strconcat(spread, *trend ? "; " : "", trend, NULL);
	g_autofree char *safe_sources = printable(sources), *safe_more = printable(more);

	print_styled(STYLE_HEADING, "== %u %s", group->count,
		     group->count == 1 ? "crash" : "crashes");
	printf("%s%s\n", with_sources ? " in " : "", with_sources ? safe_sources : "");
	if (fleet->by_fingerprint && (group->devices || fleet->releases.all->len > 1))
		printf("== %s\n", safe_more);
}

void fleet_print_traces(struct fleet *fleet, bool with_sources, char *const *roots)
{
	for (unsigned n = 0; n < fleet->groups->len; n++) {
		if (n)
			putchar('\n');
		if (fleet->count > 1 || with_sources)
			print_heading(fleet, fleet->groups->pdata[n], with_sources);
		show_crash(group_example(fleet, fleet->groups->pdata[n]), roots);
	}
}
