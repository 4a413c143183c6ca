// SPDX-License-Identifier: MIT
/* Findings as text. Unless all are asked for, notes are counted and long lists are cut short. */
#include <stdio.h>

#include "check.h"

#define MAX_OF_A_KIND 10
#define MAX_FAULTS    3 /* of one function */
#define MAX_EXAMPLES  3
#define MAX_NAME      40

const char *const severity_names[SEVERITIES] = { "note", "warning", "error" };

static void print_faults(json_t *faults, bool verbose)
{
	size_t count = json_array_size(faults), shown = verbose ? count : MIN(count, MAX_FAULTS);

	for (size_t i = 0; i < shown; i++) {
		json_t *fault = json_array_get(faults, i);

		printf("    %s  %s\n", json_field(fault, "start"),
		       json_field(fault, "instruction"));
		printf("      CFI says   %s\n", json_field(fault, "stated"));
		printf("      code does  %s\n", json_field(fault, "derived"));
	}
	if (count > shown)
		printf("    and %zu more\n", count - shown);
}

static void print_severity(json_t *finding)
{
	static const enum style styles[SEVERITIES] = { STYLE_DIM, STYLE_WARNING, STYLE_ERROR };
	enum severity severity = SEVERITY_NOTE;

	while (severity < SEVERITY_ERROR &&
	       !g_str_equal(severity_names[severity], json_field(finding, "severity")))
		severity++;
	print_styled(styles[severity], "%s:", severity_names[severity]);
}

static void print_finding(json_t *finding, bool verbose)
{
	g_autofree char *message = printable(json_field(finding, "message"));

	print_severity(finding);
	printf(" %s [%s%s]\n", message, json_field(finding, "kind"),
	       json_object_get(finding, "waived") ? ", waived" : "");
	print_faults(json_object_get(finding, "faults"), verbose);
	if (json_field(finding, "advice"))
		print_styled(STYLE_DIM, "    fix: %s\n", json_field(finding, "advice"));
}

static void print_summary(const char *summary, json_t *group)
{
	size_t count = json_array_size(group);

	print_severity(json_array_get(group, 0));
	printf(" %s: %zu (", summary, count);
	for (size_t i = 0; i < MIN(count, MAX_EXAMPLES); i++) {
		json_t *finding = json_array_get(group, i);
		const char *function = json_field(finding, "function");
		g_autofree char *name =
			printable(function ? function : json_field(finding, "kind"));
		g_autofree char *part =
			g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), MAX_NAME));

		printf("%s%s", i ? ", " : "", part);
	}
	printf("%s)\n", count > MAX_EXAMPLES ? ", ..." : "");
}

/* Adds @finding to the array that @groups has under @key, and returns its new length. */
static size_t add_to_group(json_t *groups, const char *key, json_t *finding)
{
	if (!json_object_get(groups, key))
		json_object_set_new(groups, key, json_array());
	json_array_append(json_object_get(groups, key), finding);
	return json_array_size(json_object_get(groups, key));
}

void print_findings(json_t *findings, bool verbose)
{
	json_auto_t *notes = json_object(), *kinds = json_object();
	bool held_back = false;
	const char *key;
	json_t *item;
	size_t i;

	json_array_foreach(findings, i, item) {
		const char *summary = json_field(item, "summary");

		if (summary && !verbose)
			add_to_group(notes, summary, item);
		else if (verbose ||
			 add_to_group(kinds, json_field(item, "kind"), item) <= MAX_OF_A_KIND)
			print_finding(item, verbose);
	}
	json_object_foreach(kinds, key, item) {
		if (json_array_size(item) > MAX_OF_A_KIND) {
			printf("and %zu more of the kind %s\n",
			       json_array_size(item) - MAX_OF_A_KIND, key);
			held_back = true;
		}
	}
	json_object_foreach(notes, key, item)
		print_summary(key, item);
	if (held_back || json_object_size(notes))
		print_styled(STYLE_DIM, "    --verbose lists them all\n");
}
