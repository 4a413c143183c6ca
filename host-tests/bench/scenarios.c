// SPDX-License-Identifier: MIT
/* Stacks of generated functions, traced hot, varied, for the first time and cold. */
#include <err.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"
#include "workload.h"

#define CACHE_LINE  64
#define EVICT_BYTES (128U << 20)

unsigned haste = 1;

static struct hop hops[MAX_PCS];

static long leaf(const struct hop *hop)
{
	take_trace();
	return hop->choice;
}

/* Picks the functions at random or, given @unused, takes the next of those. */
static void plan_stack(GRand *random, unsigned depth, const unsigned *unused)
{
	for (unsigned n = 0; n < depth; n++) {
		hops[n].next = functions[unused ? unused[n] : g_rand_int(random) % function_count];
		hops[n].choice = g_rand_int(random);
	}
	hops[depth].next = leaf;
}

static __attribute__((noinline)) void trace_stack(unsigned repeats)
{
	probe.repeats = repeats;
	hops[0].next(hops + 1);
	__asm__ volatile("");
}

void run_hot(unsigned depth, unsigned round)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(round);

	for (unsigned n = 0; n < 8; n++) {
		struct tally before = probe.tally;

		plan_stack(random, depth, NULL);
		trace_stack(2);
		probe.tally = before;
		trace_stack(1 + 4000 / haste / depth);
	}
}

/* Every round has new stacks. Caches keep what earlier rounds taught them. */
void run_varied(unsigned depth, unsigned round)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(round);

	for (unsigned n = 0; n <= 64000 / haste / depth; n++) {
		plan_stack(random, depth, NULL);
		trace_stack(1);
	}
}

/* A child has no page tables yet, and a trace must not be charged for them. */
static void map_every_page(void)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	char *start, *end, rights[5];

	if (!maps)
		err(1, "/proc/self/maps");
	while (fscanf(maps, "%p-%p %4s%*[^\n]", (void **)&start, (void **)&end, rights) == 3)
		if (rights[0] == 'r' && (size_t)(end - start) < EVICT_BYTES)
			madvise(start, (size_t)(end - start),
				rights[1] == 'w' ? MADV_POPULATE_WRITE : MADV_POPULATE_READ);
	fclose(maps);
}

static void evict_caches(const volatile char *junk)
{
	for (size_t n = 0; n < EVICT_BYTES; n += CACHE_LINE)
		(void)junk[n];
}

/* No two stacks share a function. One trace of none comes first, to finish each tracer's set-up. */
static void trace_unseen(unsigned depth, unsigned seed, unsigned stacks, const char *junk)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	g_autofree unsigned *order = g_new0(unsigned, function_count);
	struct tally before = probe.tally;

	for (unsigned n = 0; n < function_count; n++) {
		unsigned other = g_rand_int(random) % (n + 1);

		order[n] = order[other];
		order[other] = n;
	}
	map_every_page();
	plan_stack(random, 0, NULL);
	trace_stack(1);
	probe.tally = before;

	for (unsigned n = 0; n < stacks; n++) {
		if (junk)
			evict_caches(junk);
		plan_stack(random, depth, order + n * depth);
		trace_stack(1);
	}
}

/* The parent never traces before these, so that in each child no address has been seen. */
static void trace_in_children(unsigned depth, unsigned round, unsigned stacks, const char *junk)
{
	struct tally *shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE,
				    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	unsigned each;

	depth = MIN(depth, (unsigned)function_count);
	each = MIN(stacks, (unsigned)function_count / depth);
	for (unsigned done = 0; done < stacks; done += each) {
		int status;

		if (!fork()) {
			trace_unseen(depth, round * 1000 + done, each, junk);
			*shared = probe.tally;
			_exit(0);
		}
		if (wait(&status) < 0 || status)
			errx(1, "a tracer crashed");
		probe.tally = *shared;
	}
	munmap(shared, sizeof(*shared));
}

void run_first(unsigned depth, unsigned round)
{
	trace_in_children(depth, round, 1 + 1500 / haste / depth, NULL);
}

void run_cold(unsigned depth, unsigned round)
{
	static char *junk;

	if (!junk) {
		junk = mmap(NULL, EVICT_BYTES, PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
		if (junk == MAP_FAILED)
			err(1, "mmap");
	}
	trace_in_children(depth, round, 1 + 5 / haste, junk);
}
