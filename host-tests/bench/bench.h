/* SPDX-License-Identifier: MIT */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MAX_PCS 320

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Stores the return addresses on the stack. Its own frames may come first. */
typedef size_t tracer(uintptr_t *pcs);

/* peers.c */
void peers_open(void);
tracer trace_libgcc, trace_unw_backtrace, trace_unw_step, trace_llvm, trace_bare;

/* Where frame-pointer walks end, as libc keeps no frame pointers: just above main(). */
extern const void *frame_pointer_top;

/* ours.c: @tables is the folder of packed tables. */
void ours_open(const char *tables);
tracer trace_fast, trace_fast_cached, trace_fast_small_cache;
tracer trace_packed, trace_packed_cached, trace_dwarf, trace_dwarf_cached;
tracer trace_packed_cursor, trace_dwarf_cursor, trace_frame_pointers;

/* probe.c */

struct tally {
	uint64_t ticks, frames;
	uint64_t digest; /* of every PC, so that tracers can be compared */
};

extern struct probe {
	tracer *trace;
	unsigned repeats;  /* traces timed as one */
	uintptr_t last_pc; /* the digest ends here; 0 = at the outermost frame */
	struct tally tally;
} probe;

/* Times probe.trace from here, and adds it to probe.tally. */
void take_trace(void);

void calibrate(void);
double nanoseconds(uint64_t count);

/* scenarios.c and sqlite.c: each does the same for the same @depth and @round. */
typedef void scenario(unsigned depth, unsigned round);
scenario run_hot, run_varied, run_first, run_cold, run_sqlite;

/* Divides the work of each scenario, for a run that only compares PCs. */
extern unsigned haste;

#endif
