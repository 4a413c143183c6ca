// SPDX-License-Identifier: MIT
/* One page with no script, which loads nothing: groups against releases, then each group's trace.
 */
#include "../base/file.h"
#include "../base/progress.h"
#include "../decode/show.h"
#include "fleet.h"
#include "page.h"

#define RELEASE_COLUMNS 12 /* older releases share one more */
#define SOURCES_LISTED	5
#define ERRORS_LISTED	100
#define SHADES		4

#define PAGE_START \
	"<!DOCTYPE html>\n<html lang=\"en\">\n<meta name=\"generator\" content=\"unspool decode\">\n"

static const char head[] = PAGE_START
	"<meta charset=\"utf-8\">\n"
	"<meta http-equiv=\"Content-Security-Policy\""
	" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	"<style>\n"
	":root { color-scheme: light dark; --paper: #fff; --ink: #1c2128; --faint: #5f6875;\n"
	"  --rule: #d8dde3; --panel: #f4f6f8; --link: #0b5cad; --bad: #b3261e; --good: #1a7336 }\n"
	"@media (prefers-color-scheme: dark) {\n"
	"  :root { --paper: #14171c; --ink: #e2e6eb; --faint: #9aa4b0; --rule: #333a44;\n"
	"    --panel: #1d222a; --link: #7db7f5; --bad: #ff958c; --good: #7ad493 } }\n"
	"body { margin: 2rem auto; padding: 0 1.5rem; max-width: 82rem; background: var(--paper);\n"
	"  color: var(--ink); font: 15px/1.45 system-ui, sans-serif }\n"
	"h1 { font-size: 1.5rem } h2 { font-size: 1.15rem; margin: 0 } h3 { font-size: 1rem }\n"
	"h2, dd, li, .cause, .where { overflow-wrap: anywhere }\n"
	"a { color: var(--link); text-decoration: none } a:hover { text-decoration: underline }\n"
	"code, pre, .frame { font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace }\n"
	"pre { margin: .3rem 0; padding: .4rem .6rem; background: var(--panel); overflow-x: auto }\n"
	"mark { background: rgba(230, 160, 0, .28); color: inherit }\n"
	".wide { overflow-x: auto } table { border-collapse: collapse; width: 100% }\n"
	"th, td { padding: .35rem .6rem; border-bottom: 1px solid var(--rule); text-align: left }\n"
	"th { white-space: nowrap } .where, .cause { min-width: 14rem }\n"
	".n { text-align: right; font-variant-numeric: tabular-nums }\n"
	".s1 { background: rgba(224, 90, 40, .10) } .s2 { background: rgba(224, 90, 40, .22) }\n"
	".s3 { background: rgba(224, 90, 40, .36) } .s4 { background: rgba(224, 90, 40, .52) }\n"
	".s0, .faint, dt { color: var(--faint) }\n"
	".new, .warning { color: var(--bad) } .gone { color: var(--good) }\n"
	"section { margin-top: 2rem; padding: 1rem 1.2rem; border: 1px solid var(--rule) }\n"
	"section:target { border-color: var(--link) } section > p { margin: .3rem 0 }\n"
	"dl { display: grid; grid-template-columns: fit-content(12rem) 1fr; gap: .1rem 1rem }\n"
	"dd { margin: 0 } summary { cursor: pointer }\n"
	".frame { margin-left: 1.1rem; overflow-wrap: anywhere } details .frame { margin: 0 }\n"
	"</style>\n";

static void add_escaped(GString *page, const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);

	for (char **line = lines; *line; line++) {
		g_autofree char *safe = printable(*line), *escaped = g_markup_escape_text(safe, -1);

		g_string_append_printf(page, "%s%s", line == lines ? "" : "\n", escaped);
	}
}

void page_add(GString *page, const char *markup, ...)
{
	va_list arguments;

	va_start(arguments, markup);
	for (; *markup; markup++) {
		if (*markup == '$')
			add_escaped(page, va_arg(arguments, const char *));
		else if (*markup == '%')
			g_string_append_printf(page, "%u", va_arg(arguments, unsigned));
		else
			g_string_append_c(page, *markup);
	}
	va_end(arguments);
}

static const struct release *release_at(const struct fleet *fleet, unsigned index)
{
	return fleet->releases.all->pdata[index];
}

/* The shade is the group's share of those releases' crashes. */
static void add_count(GString *page, const struct fleet *fleet, const struct group *group,
		      unsigned first, unsigned end)
{
	unsigned count = group_count_in(group, first, end);
	uint64_t all = 0;

	for (unsigned n = first; n < end; n++)
		all += release_at(fleet, n)->count;
	if (count && all)
		page_add(page, "<td class=\"n s%\">%</td>",
			 (unsigned)MIN(1 + 2 * SHADES * (uint64_t)count / all, SHADES), count);
	else
		page_add(page, "<td class=\"n s0\">&middot;</td>");
}

static void add_trend(GString *page, const struct group *group)
{
	g_autofree char *trend = describe_trend(group);

	page_add(page, "<span class=\"$\">$</span>", group->gone_since ? "gone" : "new", trend);
}

static void add_row(GString *page, const struct fleet *fleet, unsigned index, unsigned first)
{
	const struct group *group = fleet->groups->pdata[index];
	g_autofree char *devices = describe_devices(group->devices);
	g_autofree char *culprit = describe_culprit(group), *cause = crash_headline(group->example);

	page_add(page, "<tr><td class=\"where\"><a href=\"#group-%\">$</a></td>", index + 1,
		 culprit);
	page_add(page, "<td class=\"cause\">$</td><td class=\"n\"><b>%</b></td>", cause,
		 group->count);
	if (fleet->devices)
		page_add(page, "<td class=\"n\">$</td>", devices);
	if (first)
		add_count(page, fleet, group, 0, first);
	for (unsigned n = first; n < fleet->releases.all->len; n++)
		add_count(page, fleet, group, n, n + 1);
	page_add(page, "<td>");
	add_trend(page, group);
	page_add(page, "</td><td><code>$</code></td></tr>\n", group->example->fingerprint);
}

static void add_table(GString *page, const struct fleet *fleet)
{
	unsigned releases = fleet->releases.all->len;
	unsigned first = releases - MIN(releases, RELEASE_COLUMNS);

	page_add(page, "<div class=\"wide\"><table>\n"
		       "<thead><tr><th>Where</th><th>Cause</th><th class=\"n\">Count</th>");
	if (fleet->devices)
		page_add(page, "<th class=\"n\">Devices</th>");
	if (first)
		page_add(page, "<th class=\"n\">Older</th>");
	for (unsigned n = first; n < releases; n++)
		page_add(page, "<th class=\"n\">$</th>", release_at(fleet, n)->name);
	page_add(page, "<th>Trend</th><th>Fingerprint</th></tr></thead>\n<tbody>\n");
	for (unsigned n = 0; n < fleet->groups->len; n++)
		add_row(page, fleet, n, first);
	page_add(page, "</tbody></table></div>\n");
}

static void add_errors(GString *page, struct fleet *fleet)
{
	struct spill_list errors = fleet->errors;

	if (!fleet->error_count)
		return;
	page_add(page, "<section id=\"problems\"><h2 class=\"warning\">Problems with the input</h2>"
		       "<ul>\n");
	for (unsigned n = 0; n < MIN(fleet->error_count, ERRORS_LISTED); n++) {
		g_autofree char *text = spill_take(fleet->spill, &errors, NULL);
		json_auto_t *error = text ? json_loads(text, 0, NULL) : NULL;
		unsigned line = (unsigned)json_integer_value(json_object_get(error, "line"));

		page_add(page, line ? "<li><code>$:%</code>" : "<li><code>$</code>",
			 json_field(error, "source"), line);
		page_add(page, ": $</li>\n", json_field(error, "message"));
	}
	if (fleet->error_count > ERRORS_LISTED)
		page_add(page, "<li>and % more</li>\n", fleet->error_count - ERRORS_LISTED);
	page_add(page, "</ul></section>\n");
}

static void add_group(GString *page, struct fleet *fleet, unsigned index, char *const *roots)
{
	const struct group *group = fleet->groups->pdata[index];
	g_autofree char *culprit = describe_culprit(group), *cause = crash_headline(group->example);
	g_autofree char *sources = describe_sources(fleet, group, SOURCES_LISTED);
	g_autofree char *spread = describe_spread(group, G_MAXUINT);

	page_add(page, "<section id=\"group-%\"><h2>$</h2>\n<p class=\"cause\">$</p>\n", index + 1,
		 culprit, cause);
	page_add(page, "<p><b>% $</b>: $ ", group->count, group->count == 1 ? "crash" : "crashes",
		 spread);
	add_trend(page, group);
	page_add(page, "</p>\n<p class=\"faint cause\">Fingerprint <code>$</code>, in $</p>\n",
		 group->example->fingerprint, sources);
	page_add_crash(page, group_example(fleet, group), roots);
	page_add(page, "<p><a href=\"#top\">Back to the table</a></p></section>\n");
}

bool fleet_write_html(struct fleet *fleet, const char *path, char *const *roots, GError **error)
{
	g_autoptr(GString) page = g_string_new(head);
	g_autofree char *title = describe_fleet(fleet);

	page_add(page, "<title>$</title>\n<h1>$</h1>\n", title, title);
	add_table(page, fleet);
	add_errors(page, fleet);
	for (unsigned n = 0; n < fleet->groups->len; n++) {
		progress("writing the page", n, fleet->groups->len);
		add_group(page, fleet, n, roots);
	}
	page_add(page, "</html>\n");
	return file_write(path, page->str, page->len, FILE_MODE_PLAIN, error);
}

bool is_fleet_page(const char *path)
{
	g_autoptr(GBytes) file = file_map(path, NULL);

	return file && g_bytes_get_size(file) >= strlen(PAGE_START) &&
	       !memcmp(g_bytes_get_data(file, NULL), PAGE_START, strlen(PAGE_START));
}
