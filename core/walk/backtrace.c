// SPDX-License-Identifier: MIT
/* The walk that wants only PCs. */
#include "step.h"

UNSPOOL_API size_t unspool_backtrace_captured(const struct unspool_space *space, unspool_addr *pcs,
					      size_t max, const struct unspool_options *options,
					      struct unspool_end *end,
					      struct unspool_cursor *scratch)
{
	struct unspool_frame frame;
	size_t count = 0;

	unspool_start(scratch, space, &scratch->regs, options);
	while (unspool_next(scratch, &frame)) {
		if (!frame.sure || count == max) {
			scratch->end.why =
				frame.sure ? UNSPOOL_STOP_MAX_FRAMES : UNSPOOL_STOP_UNSURE;
			scratch->end.where = cursor_pc(scratch);
			break;
		}
		pcs[count++] = frame.pc;
	}
	if (end) {
		end->why = scratch->end.why;
		end->where = scratch->end.where;
	}
	return count;
}
