/* SPDX-License-Identifier: MIT */
/* What the printers share. */
#ifndef UNSPOOL_REPORT_TEXT_H
#define UNSPOOL_REPORT_TEXT_H

#include "../base/arith.h"

/* Room for an address in decimal. */
#define DECIMAL_SIZE (5 * UNSPOOL_ADDR_SIZE / 2)

/* Writes digits backwards from @end, and returns the first. */
INTERNAL char *format_decimal(char *end, unspool_addr value);

INTERNAL void put_address(const struct unspool_writer *writer, unspool_addr address);

/* A frame's line without its newline, which waits in case the frame repeats. */
INTERNAL void put_frame(const struct unspool_writer *writer, const struct unspool_frame *frame,
			const struct unspool_options *options);

/* fold.c: a walk as the lines of a trace, with recursion folded. */

#define MAX_PERIOD 8

enum trace_line {
	TRACE_END,
	TRACE_FRAME,
	TRACE_CYCLE, /* @hidden more frames repeat the last @period */
};

struct folded_walk {
	uint8_t period;
	uint8_t next_period; /* of the cycle that hides @frame, or 0 */
	uint8_t known;	     /* entries of @recent */
	bool pending;	     /* @frame ended a cycle, and has yet to be given */
	bool crossed;	     /* @frame was interrupted, or is on another stack than its callee */
	uint8_t matched[MAX_PERIOD]; /* frames in a row that equal the one n + 1 before */
	uint32_t hidden;
	struct unspool_frame frame;
	unspool_addr recent[MAX_PERIOD]; /* PCs, the latest first */
	struct unspool_cursor cursor;
};

INLINE void fold_start(struct folded_walk *walk, const struct unspool_space *space,
		       const struct unspool_regs *regs, const struct unspool_options *options)
{
	walk->known = walk->next_period = 0;
	walk->pending = false;
	walk->frame.stack = NULL;
	walk->frame.sure = true;
	unspool_start(&walk->cursor, space, regs, options);
}

INTERNAL enum trace_line fold_next(struct folded_walk *walk);

/* trace.c: those lines as text, whether from a walk or from a record. */

struct listing {
	const struct unspool_writer *writer;
	bool line_open; /* the latest frame still lacks its newline */
};

INTERNAL void list_frame(struct listing *list, const struct unspool_frame *frame, bool crossed,
			 const struct unspool_options *options);
INTERNAL void list_cycle(struct listing *list, unsigned period, uint32_t hidden);
INTERNAL void list_cut(struct listing *list, uint32_t lines);
INTERNAL void list_close(struct listing *list);

#endif
