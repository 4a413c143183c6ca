// SPDX-License-Identifier: MIT
/* unspool_backtrace() takes short cuts. This holds it to what the cursor finds. */
#include "kernel.h"

/* Every other walk has a cache, on boards with the RAM for one. */
static const struct unspool_options *next_options(void)
{
#if !defined(__ARM_ARCH_6M__)
	static struct unspool_cache cache;
	static const struct unspool_options with_cache = { .cache = &cache };
	static unsigned walks;

	if (walks++ % 2)
		return &with_cache;
#endif
	return NULL;
}

void check_array_by_cursor(const struct unspool_space *space, const struct unspool_regs *regs,
			   size_t max)
{
	static unspool_addr pcs[ARRAY_DEPTH];
	static struct unspool_cursor cursor;
	struct unspool_frame frame;
	struct unspool_end end;
	size_t count = unspool_backtrace_from(space, regs, pcs, max, next_options(), &end), n = 0;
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
