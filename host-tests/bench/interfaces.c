// SPDX-License-Identifier: MIT
/*
 * Usage: PROGRAM-interfaces TABLE
 *
 * Times the calls that have no peer, below a stack of generated functions. TABLE is the program's
 * own packed table, with names. Run it for workloads of two sizes to see how each grows.
 */
#include <err.h>
#include <glib.h>
#include <stdio.h>
#include <unspool/posix.h>
#include <unspool/record.h>

#include "workload.h"

#define DEPTH	32
#define MAX_PCS 64

static struct unspool_space process, named, space;
static struct unspool_regs regs;

static void discard(void *context, const char *text, size_t size)
{
	(void)context, (void)text, (void)size;
}

static void look_up_name(void)
{
	static size_t turn;
	char name[UNSPOOL_NAME_SIZE];

	turn = (turn + 7919) % function_count;
	if (!unspool_symbol(named.modules, (unspool_addr)functions[turn], name, sizeof(name), NULL))
		errx(1, "a function has no name");
}

static void print_trace(void)
{
	static const struct unspool_writer writer = { discard, NULL };

	if (unspool_print(&writer, &named, &regs, NULL).why != UNSPOOL_STOP_COMPLETE)
		errx(1, "the printed trace is not complete");
}

static void write_record(void)
{
	static uint64_t memory[1024 / sizeof(uint64_t)];
	static const struct unspool_store store = UNSPOOL_STORE(memory);
	const struct unspool_crash crash = { .space = &named, .regs = &regs, .message = "why" };

	if (!unspool_record_clear(&store) || !unspool_record_save(&store, &crash))
		errx(1, "the record was not written");
}

static void trace(void)
{
	unspool_addr pcs[MAX_PCS];
	struct unspool_end end;

	unspool_backtrace_from(&space, &regs, pcs, MAX_PCS, NULL, &end);
	if (end.why != UNSPOOL_STOP_COMPLETE)
		errx(1, "the trace ended with: %s", unspool_stop_name(end.why));
}

/* The best of five runs of at least 20 ms. */
static void report(const char *what, void (*call)(void))
{
	double best = G_MAXDOUBLE;

	for (unsigned run = 0; run < 5; run++) {
		int64_t start = g_get_monotonic_time(), spent;
		unsigned calls = 0;

		do {
			for (unsigned n = 0; n < 16; n++, calls++)
				call();
			spent = g_get_monotonic_time() - start;
		} while (spent < 20000);
		best = MIN(best, (double)spent / calls);
	}
	printf("%-40s %10.2f\n", what, best);
}

static struct unspool_module *copy_modules(struct unspool_space *to, size_t extra)
{
	struct unspool_module *modules =
		g_new0(struct unspool_module, extra + process.module_count);

	*to = process;
	memcpy(modules + extra, process.modules, process.module_count * sizeof(*modules));
	to->modules = modules;
	to->module_count += extra;
	return modules;
}

static int by_address(const void *a, const void *b)
{
	const struct unspool_module *left = a, *right = b;

	return left->text.start < right->text.start ? -1 : 1;
}

static struct unspool_range decoy(size_t n)
{
	return (struct unspool_range){ 0x1000 * (n + 1), 0x1000 * (n + 2) };
}

static void among_modules(size_t count, bool sorted)
{
	g_autofree char *what =
		g_strdup_printf("trace, %zu modules, %s", count, sorted ? "sorted" : "unsorted");
	g_autofree struct unspool_module *modules = copy_modules(&space, count);

	for (size_t n = 0; n < count; n++)
		modules[n].text = decoy(count - n);
	if (sorted)
		qsort(modules, space.module_count, sizeof(*modules), by_address);
	report(what, trace);
}

static void among_stacks(size_t count)
{
	g_autofree char *what = g_strdup_printf("trace, %zu stacks, sorted", count);
	g_autofree struct unspool_stack *stacks = g_new0(struct unspool_stack, count);

	for (size_t n = 0; n < count; n++)
		stacks[n].range = n + 1 < count ? decoy(n) : process.stacks[0].range;
	space = process;
	space.stacks = stacks;
	space.stack_count = count;
	report(what, trace);
}

static void make_index(void)
{
	static uint32_t storage[1 << 17];

	if (unspool_index((struct unspool_module *)space.modules, storage, G_N_ELEMENTS(storage)) >
	    G_N_ELEMENTS(storage))
		errx(1, "the index does not fit");
}

static void without_header(void)
{
	g_autofree struct unspool_module *modules = copy_modules(&space, 0);

	modules->eh_frame_hdr = (struct unspool_bytes){ 0 };
	report("trace, no header", trace);
	report("make an index", make_index);
	report("trace, no header, index", trace);
}

static long time_all(const struct hop *hop)
{
	unspool_capture(&regs);
	printf("\n%zu functions: microseconds a call\n", function_count);
	report("look up a name", look_up_name);
	report("print a trace with names", print_trace);
	report("write a record of 1 KiB", write_record);
	space = process;
	report("trace", trace);
	for (size_t count = 100; count <= 1000; count *= 10) {
		among_modules(count, true);
		among_modules(count, false);
		among_stacks(count);
	}
	without_header();
	return hop->choice;
}

int main(int argc, char **argv)
{
	static struct unspool_process scanned;
	static struct hop hops[DEPTH + 1];
	char *table;
	size_t size;

	if (argc != 2 || !g_file_get_contents(argv[1], &table, &size, NULL))
		errx(2, "give the program's packed table");
	if (!unspool_process_scan(&scanned))
		err(1, "unspool_process_scan");
	process = scanned.space;
	copy_modules(&named, 0)->packed = (struct unspool_bytes){ table, table + size, 0 };

	for (size_t n = 0; n < DEPTH; n++)
		hops[n].next = functions[n * (function_count / DEPTH)];
	hops[DEPTH].next = time_all;
	hops[0].next(hops + 1);
	return 0;
}
