// SPDX-License-Identifier: MIT
/*
 * Folding recursion, with no look ahead. A frame that equals the one before is hidden at once. A
 * longer cycle is shown twice, so that chance does not fold it, and hidden for as long as it lasts.
 */
#include "text.h"

INTERNAL void fold_reset(struct folder *folder)
{
	folder->known = 0;
	folder->period = 0;
}

/* The cycle that has gone on longest, so that "a a b" is folded whole rather than each "a a". */
static unsigned best_period(const struct folder *folder)
{
	unsigned best = 0, longest = 0;

	for (unsigned period = 1; period <= folder->known; period++) {
		unsigned matched = folder->matched[period - 1];

		if (matched > longest && (period == 1 || matched > period)) {
			best = period;
			longest = matched;
		}
	}
	return best;
}

INTERNAL unsigned fold_frame(struct folder *folder, unspool_addr pc)
{
	unspool_addr later = pc;

	for (unsigned n = 0; n < MAX_PERIOD; n++) {
		unspool_addr earlier = n < folder->known ? folder->recent[n] : ~pc;
		uint8_t *matched = &folder->matched[n];

		if (earlier != pc)
			*matched = 0;
		else if (*matched != 0xff)
			++*matched;
		folder->recent[n] = later;
		later = earlier;
	}
	if (folder->known < MAX_PERIOD)
		folder->known++;

	if (!folder->period || !folder->matched[folder->period - 1])
		folder->period = (uint8_t)best_period(folder);
	return folder->period;
}
