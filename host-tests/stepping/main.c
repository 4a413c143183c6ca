// SPDX-License-Identifier: MIT
/* Usage: step [--tables=packed,direct,exidx] [--all] [--at-least=ADDRESSES] ELF... */
#include <inttypes.h>
#include <stdio.h>

#include "stepping.h"

#define FALSE_OUTCOMES (1 << OUTCOME_FALSE | 1 << OUTCOME_FALSE_REGISTER)

/* The outcomes that fail the test, for each kind of table. */
static const unsigned forbidden[TABLE_KINDS] = {
	[TABLES_PACKED] = FALSE_OUTCOMES | 1 << OUTCOME_CUT | 1 << OUTCOME_REUSED,
	[TABLES_DIRECT] = FALSE_OUTCOMES,
	[TABLES_EXIDX] = FALSE_OUTCOMES,
};

static char *table_list;
static gboolean show_all;
static int at_least;

static const GOptionEntry options[] = {
	{ "tables", 0, 0, G_OPTION_ARG_STRING, &table_list, "Walk by these",
	  "packed,direct,exidx" },
	{ "all", 0, 0, G_OPTION_ARG_NONE, &show_all, "Show what is allowed too", NULL },
	{ "at-least", 0, 0, G_OPTION_ARG_INT, &at_least, "Fail with fewer addresses", "N" },
	G_OPTION_ENTRY_NULL,
};

/* Returns whether they pass. */
static bool print_totals(const char *name, const struct totals *totals)
{
	bool passed = true;

	printf("%s: %" PRIu64 " addresses", name, totals->addresses);
	for (enum table_choice tables = 0; tables < TABLE_KINDS; tables++) {
		for (enum outcome outcome = OUTCOME_UNSURE; outcome < OUTCOMES; outcome++) {
			uint64_t count = totals->outcomes[tables][outcome];

			if (!count)
				continue;
			printf("; %s, %" PRIu64 " %s", table_names[tables], count,
			       outcome_names[outcome]);
			passed &= !(forbidden[tables] >> outcome & 1);
		}
	}
	printf("\n");
	return passed;
}

static bool step_image(const char *path, struct totals *sum)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Image) image = image_open(path, &error);
	g_autofree struct run *run = g_new0(struct run, 1);
	bool finished;

	run->image = image;
	for (enum table_choice tables = 0; tables < TABLE_KINDS; tables++) {
		if (strstr(table_list ? table_list : "packed,direct", table_names[tables]))
			run->tables |= 1 << tables;
		run->shown |= (show_all ? 0xfe : forbidden[tables]) << 8 * tables;
	}
	finished = image && run_image(run, &error);
	if (!finished)
		printf("%s\n", error->message);

	sum->addresses += run->totals.addresses;
	for (enum table_choice tables = 0; tables < TABLE_KINDS; tables++)
		for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++)
			sum->outcomes[tables][outcome] += run->totals.outcomes[tables][outcome];
	return print_totals(path, &run->totals) && finished;
}

int main(int argc, char **argv)
{
	g_autoptr(GOptionContext) context = g_option_context_new("ELF...");
	g_autoptr(GError) error = NULL;
	struct totals sum = { 0 };
	bool passed = true;

	g_option_context_add_main_entries(context, options, NULL);
	if (!g_option_context_parse(context, &argc, &argv, &error))
		g_error("%s", error->message);
	for (int i = 1; i < argc; i++)
		passed &= step_image(argv[i], &sum);
	if (argc > 2)
		print_totals("In all", &sum);
	if (sum.addresses < (uint64_t)at_least) {
		printf("That is fewer than %d addresses.\n", at_least);
		passed = false;
	}
	return !passed;
}
