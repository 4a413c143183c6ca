// SPDX-License-Identifier: MIT
/* Timing one trace with the time-stamp counter. */
#include <time.h>
#include <x86intrin.h>

#include "bench.h"

struct probe probe;

static uint64_t clock_cost;
static double tick_nanoseconds;

static uint64_t ticks(void)
{
	uint64_t now;

	_mm_lfence();
	now = __rdtsc();
	_mm_lfence();
	return now;
}

static double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The counter may move in steps longer than a read of it, so the cost is a mean: the least of many.
 */
void calibrate(void)
{
	enum {
		BATCHES = 1000,
		READS = 1000
	};
	double began = seconds();
	uint64_t first = ticks();

	clock_cost = UINT64_MAX;
	for (unsigned batch = 0; batch < BATCHES; batch++) {
		uint64_t total = 0;

		for (unsigned n = 0; n < READS; n++) {
			uint64_t start = ticks();

			total += ticks() - start;
		}
		if (total / READS < clock_cost)
			clock_cost = total / READS;
	}
	tick_nanoseconds = (seconds() - began) * 1e9 / (double)(ticks() - first);
}

double nanoseconds(uint64_t count)
{
	return (double)count * tick_nanoseconds;
}

__attribute__((noinline)) void take_trace(void)
{
	uintptr_t pcs[MAX_PCS];
	size_t count = 0, n = 0;
	uint64_t start = ticks();

	for (unsigned repeat = 0; repeat < probe.repeats; repeat++)
		count = probe.trace(pcs);
	probe.tally.ticks += ticks() - start - clock_cost;

	while (n < count && pcs[n] != (uintptr_t)__builtin_return_address(0))
		n++;
	for (; n < count && pcs[n]; n++) {
		probe.tally.frames += probe.repeats;
		probe.tally.digest = (probe.tally.digest + pcs[n]) * 0x9e3779b97f4a7c15U;
		if (pcs[n] == probe.last_pc)
			break;
	}
}
