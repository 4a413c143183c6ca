// SPDX-License-Identifier: MIT
/*
 * Times unspool beside its peers, and fails if any of them returns other PCs. The tracers take
 * turns in each round, and each one's best round counts. See docs/performance.md.
 */
#include <err.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "bench.h"
#include "workload.h"

/* What a tracer is compared with: the fastest peer that does at least as much. */
enum job {
	PCS,
	REGISTERS,
	FRAME_POINTERS
};

static const struct contestant {
	const char *name;
	tracer *trace;
	enum job job;
	bool is_peer;
} contestants[] = {
	{ "libgcc", trace_libgcc, REGISTERS, true },
	{ "unw_backtrace", trace_unw_backtrace, PCS, true },
	{ "unw_step", trace_unw_step, REGISTERS, true },
	{ "llvm", trace_llvm, REGISTERS, true },
	{ "bare-walk", trace_bare, FRAME_POINTERS, true },
	{ "fast+cache", trace_fast_cached, PCS, false },
	{ "fast+small-cache", trace_fast_small_cache, PCS, false },
	{ "fast", trace_fast, PCS, false },
	{ "packed+cache", trace_packed_cached, PCS, false },
	{ "packed", trace_packed, PCS, false },
	{ "eh_frame", trace_dwarf, PCS, false },
	{ "eh_frame+cache", trace_dwarf_cached, PCS, false },
	{ "cursor-packed", trace_packed_cursor, REGISTERS, false },
	{ "cursor-eh_frame", trace_dwarf_cursor, REGISTERS, false },
	{ "frame-pointers", trace_frame_pointers, FRAME_POINTERS, false },
};

/* Those that need a process in which nothing has been traced come first. */
static const struct column {
	const char *name;
	scenario *run;
} columns[] = {
	{ "first", run_first },	  { "cold", run_cold },	    { "hot", run_hot },
	{ "varied", run_varied }, { "sqlite", run_sqlite },
};

const void *frame_pointer_top;

static const char *tables = ".", *only_tracers = "*", *only_scenarios = "*";
static int depth = 32, rounds = 9;
static gboolean with_frame_pointers, untimed;
static double best[COUNT_OF(contestants)][COUNT_OF(columns)];

static bool is_chosen(const char *patterns, const char *name)
{
	g_auto(GStrv) each = g_strsplit(patterns, ",", 0);

	for (char **pattern = each; *pattern; pattern++)
		if (g_pattern_match_simple(*pattern, name))
			return true;
	return false;
}

/* libgcc always runs, as the truth for the rest. */
static bool takes_part(const struct contestant *who)
{
	return who == contestants || ((who->job == FRAME_POINTERS) == with_frame_pointers &&
				      is_chosen(only_tracers, who->name));
}

static void run_round(size_t column, unsigned round)
{
	uint64_t truth = 0;

	for (size_t n = 0; n < COUNT_OF(contestants); n++) {
		double each;

		if (!takes_part(&contestants[n]))
			continue;
		probe.trace = contestants[n].trace;
		probe.tally = (struct tally){ 0 };
		columns[column].run((unsigned)depth, round);
		truth = n ? truth : probe.tally.digest;
		if (!probe.tally.frames || probe.tally.digest != truth)
			errx(1, "%s: %s and libgcc returned different PCs", columns[column].name,
			     contestants[n].name);
		each = nanoseconds(probe.tally.ticks) / (double)probe.tally.frames;
		if (!round || each < best[n][column])
			best[n][column] = each;
	}
}

static __attribute__((noinline)) void run_all(void)
{
	if (with_frame_pointers)
		probe.last_pc = (uintptr_t)__builtin_return_address(0);
	for (size_t column = 0; column < COUNT_OF(columns); column++)
		if (is_chosen(only_scenarios, columns[column].name))
			for (int round = 0; round < rounds; round++)
				run_round(column, (unsigned)round);
}

static double best_peer(enum job job, size_t column)
{
	double least = best[0][column];

	for (size_t n = 0; n < COUNT_OF(contestants); n++)
		if (contestants[n].is_peer && best[n][column] && contestants[n].job >= job)
			least = MIN(least, best[n][column]);
	return least;
}

static void print_table(void)
{
	printf("\n%zu functions, depth %d: ns a frame (times faster than the best peer)\n%17s",
	       function_count, depth, "");
	for (size_t column = 0; column < COUNT_OF(columns); column++)
		if (best[0][column])
			printf("%8s%9s", columns[column].name, "");
	for (size_t n = 0; n < COUNT_OF(contestants); n++) {
		if (!takes_part(&contestants[n]))
			continue;
		printf("\n%-17s", contestants[n].name);
		for (size_t column = 0; column < COUNT_OF(columns); column++) {
			double each = best[n][column];

			if (each && contestants[n].is_peer)
				printf("%8.1f%9s", each, "");
			else if (each)
				printf("%8.1f (%5.2fx)", each,
				       best_peer(contestants[n].job, column) / each);
		}
	}
	printf("\n");
}

int main(int argc, char **argv)
{
	const GOptionEntry entries[] = {
		{ "tables", 0, 0, G_OPTION_ARG_STRING, &tables, "Folder of packed tables", NULL },
		{ "depth", 0, 0, G_OPTION_ARG_INT, &depth, "Generated frames in a stack", NULL },
		{ "rounds", 0, 0, G_OPTION_ARG_INT, &rounds, "Turns for each tracer", NULL },
		{ "tracers", 0, 0, G_OPTION_ARG_STRING, &only_tracers, "Patterns to run", NULL },
		{ "scenarios", 0, 0, G_OPTION_ARG_STRING, &only_scenarios, "Likewise", NULL },
		{ "frame-pointers", 0, 0, G_OPTION_ARG_NONE, &with_frame_pointers,
		  "This program was built with them", NULL },
		{ "untimed", 0, 0, G_OPTION_ARG_NONE, &untimed, "Only compare PCs", NULL },
		{ 0 },
	};
	GOptionContext *parser = g_option_context_new(NULL);
	GError *error = NULL;

	g_option_context_add_main_entries(parser, entries, NULL);
	if (!g_option_context_parse(parser, &argc, &argv, &error))
		errx(2, "%s", error->message);
	if (depth < 1 || depth > 256)
		errx(2, "the depth must be from 1 to 256");
	if (untimed) {
		haste = 20;
		rounds = 1;
	}

	frame_pointer_top = (const uintptr_t *)__builtin_frame_address(0) + 2;
	calibrate();
	peers_open();
	ours_open(tables);
	run_all();
	if (untimed)
		printf("every unwinder returned the same PCs\n");
	else
		print_table();
	return 0;
}
