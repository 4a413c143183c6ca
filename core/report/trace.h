/* SPDX-License-Identifier: MIT */
/* A walk as the lines of a trace, with recursion folded and the middle of a long one cut. */
#ifndef UNSPOOL_REPORT_TRACE_H
#define UNSPOOL_REPORT_TRACE_H

#include "../base/own.h"

#define MAX_PERIOD	  8
#define DEFAULT_MAX_LINES 128

enum trace_line {
	TRACE_FRAME,
	TRACE_CYCLE, /* @count more frames repeat the last @period */
	TRACE_CUT,   /* @count lines are left out before @frame */
	TRACE_END,
};

struct trace {
	uint8_t period;
	uint8_t known;		     /* entries of @recent */
	bool crossed;		     /* @frame was interrupted, or is on another stack */
	uint8_t matched[MAX_PERIOD]; /* frames in a row that equal the one n + 1 before */
	uint32_t count;
	struct unspool_frame frame;
	unspool_addr recent[MAX_PERIOD]; /* PCs, the latest first */
	struct unspool_cursor cursor;
};

typedef void trace_visitor(void *context, const struct trace *trace, enum trace_line line);

/* Gives @visit at most @max_lines frames, and what lies between them. */
INTERNAL struct unspool_end walk_trace(const struct unspool_space *space,
				       const struct unspool_regs *regs,
				       const struct unspool_options *options, uint32_t max_lines,
				       trace_visitor *visit, void *context);

INLINE uint32_t line_limit(const struct unspool_options *options)
{
	return HAS_OPTIONS && options && options->max_lines ? options->max_lines
							    : DEFAULT_MAX_LINES;
}

#endif
