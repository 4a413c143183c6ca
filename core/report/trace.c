// SPDX-License-Identifier: MIT
/*
 * Each frame is given as soon as it is found, up to half of the line limit. The walk then only
 * counts lines, and a second walk gives the last of them, so that a long trace shows both where it
 * is and how it began.
 *
 * Folding needs no look ahead. A frame that equals the one before is hidden at once. A longer
 * cycle is shown twice, so that chance does not fold it, and is hidden for as long as it lasts.
 */
#include "trace.h"

/* Returns the period of the cycle that hides @pc, or 0. */
static unsigned fold_frame(struct trace *trace, unspool_addr pc)
{
	unsigned best = 0, longest = 0;
	unspool_addr later = pc;

	for (unsigned n = 0; n < MAX_PERIOD; n++) {
		unspool_addr earlier = n < trace->known ? trace->recent[n] : 0;
		unsigned matched = n < trace->known && earlier == pc ? trace->matched[n] + 1U : 0;

		trace->matched[n] = (uint8_t)(matched - (matched >> 8));
		trace->recent[n] = later;
		later = earlier;
		/* The cycle that has gone on longest, so that "a a b" is folded whole. */
		if (matched > longest && (!n || matched > n + 1)) {
			best = n + 1;
			longest = matched;
		}
	}
	if (trace->known < MAX_PERIOD)
		trace->known++;
	return trace->period && trace->matched[trace->period - 1] ? trace->period : best;
}

static bool take_frame(struct trace *trace, unsigned *period)
{
	struct unspool_frame *frame = &trace->frame;
	const char *stack = frame->stack;
	bool sure = frame->sure, is_native;

	*period = 0;
	if (!unspool_next(&trace->cursor, frame))
		return false;
	/* After an overflow, the name of the first stack is news too. */
	trace->crossed = (frame->number && frame->interrupted) ||
			 (frame->stack && frame->stack != stack &&
			  (frame->number || trace->cursor.overflowed));
	is_native = !frame->interrupted && !(HAS_INSERTS && frame->label);
	if (trace->crossed || frame->sure != sure || !is_native)
		trace->known = 0;
	if (is_native)
		*period = fold_frame(trace, frame->pc);
	return true;
}

INTERNAL struct unspool_end walk_trace(const struct unspool_space *space,
				       const struct unspool_regs *regs,
				       const struct unspool_options *options, uint32_t max_lines,
				       trace_visitor *visit, void *context)
{
	uint32_t from = 0, to = max_lines - max_lines / 2, cut = 0;
	struct trace trace;

	for (;;) {
		uint32_t lines = 0;
		unsigned period;
		bool more;

		trace.period = trace.known = 0;
		trace.count = 0;
		trace.frame.stack = NULL;
		trace.frame.sure = true;
		unspool_start(&trace.cursor, space, regs, options);
		do {
			more = take_frame(&trace, &period);
			if (period != trace.period) {
				if (trace.count && lines > from && lines <= to)
					visit(context, &trace, TRACE_CYCLE);
				trace.period = (uint8_t)period;
				trace.count = 0;
			}
			if (period) {
				trace.count++;
				continue;
			}
			lines += more;
			if (more && lines > from && lines <= to) {
				trace.count = cut;
				if (cut)
					visit(context, &trace, TRACE_CUT);
				trace.count = cut = 0;
				visit(context, &trace, TRACE_FRAME);
			}
		} while (more);
		if (from || lines <= to)
			break;
		cut = lines > max_lines ? lines - max_lines : 0;
		from = to + cut;
		to = lines;
	}
	/* A limit of one line leaves no tail to put this before. */
	trace.count = cut;
	if (HAS_OPTIONS && cut)
		visit(context, &trace, TRACE_CUT);
	visit(context, &trace, TRACE_END);
	return unspool_why(&trace.cursor);
}
