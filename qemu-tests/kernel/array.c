// SPDX-License-Identifier: MIT
/* unspool_backtrace() takes short cuts. This holds it to what the cursor finds. */
#include "kernel.h"

void check_array_by_cursor(const struct unspool_space *space, const struct unspool_regs *regs,
			   size_t max)
{
	static unspool_addr pcs[ARRAY_DEPTH];
	static struct unspool_cursor cursor;
	struct unspool_frame frame;
	struct unspool_end end;
	size_t count = unspool_backtrace_from(space, regs, pcs, max, NULL, &end), n = 0;
	bool more;

	unspool_start(&cursor, space, regs, NULL);
	while ((more = unspool_next(&cursor, &frame)) && frame.sure && n < max) {
		CHECK(n < count && pcs[n] == frame.pc);
		n++;
	}
	CHECK(n == count);
	if (more)
		CHECK(end.why == (frame.sure ? UNSPOOL_STOP_MAX_FRAMES : UNSPOOL_STOP_UNSURE));
	else
		CHECK(end.why == unspool_why(&cursor).why &&
		      end.where == unspool_why(&cursor).where);
}
