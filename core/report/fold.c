// SPDX-License-Identifier: MIT
/*
 * Folding recursion, with no look ahead. A frame that equals the one before is hidden at once. A
 * longer cycle is shown twice, so that chance does not fold it, and hidden for as long as it lasts.
 */
#include "text.h"

/* The cycle that has gone on longest, so that "a a b" is folded whole rather than each "a a". */
static unsigned best_period(const struct folded_walk *walk)
{
	unsigned best = 0, longest = 0;

	for (unsigned period = 1; period <= walk->known; period++) {
		unsigned matched = walk->matched[period - 1];

		if (matched > longest && (period == 1 || matched > period)) {
			best = period;
			longest = matched;
		}
	}
	return best;
}

static void fold_frame(struct folded_walk *walk, unspool_addr pc)
{
	unspool_addr later = pc;

	for (unsigned n = 0; n < MAX_PERIOD; n++) {
		unspool_addr earlier = n < walk->known ? walk->recent[n] : ~pc;
		uint8_t *matched = &walk->matched[n];

		if (earlier != pc)
			*matched = 0;
		else if (*matched != 0xff)
			++*matched;
		walk->recent[n] = later;
		later = earlier;
	}
	if (walk->known < MAX_PERIOD)
		walk->known++;

	if (!walk->next_period || !walk->matched[walk->next_period - 1])
		walk->next_period = (uint8_t)best_period(walk);
}

static bool take_frame(struct folded_walk *walk)
{
	struct unspool_frame *frame = &walk->frame;
	const char *stack = frame->stack;
	bool sure = frame->sure;

	if (!unspool_next(&walk->cursor, frame))
		return false;
	walk->crossed =
		frame->number && (frame->interrupted || (frame->stack && frame->stack != stack));
	if (!CONFIG_UNSPOOL_FOLDING)
		return true;
	if (walk->crossed || frame->sure != sure || frame->label)
		walk->known = walk->next_period = 0;
	if (!frame->interrupted && !frame->label)
		fold_frame(walk, frame->pc);
	return true;
}

INTERNAL enum trace_line fold_next(struct folded_walk *walk)
{
	walk->hidden = 0;
	while ((CONFIG_UNSPOOL_FOLDING && walk->pending) || take_frame(walk)) {
		if (!CONFIG_UNSPOOL_FOLDING)
			return TRACE_FRAME;
		walk->pending = walk->hidden && walk->next_period != walk->period;
		if (walk->pending)
			break;
		if (!walk->next_period)
			return TRACE_FRAME;
		walk->period = walk->next_period;
		walk->hidden++;
	}
	return walk->hidden ? TRACE_CYCLE : TRACE_END;
}
