// SPDX-License-Identifier: MIT
/*
 * Symbols for the calls that C programs get inline from the headers, so that other languages can
 * link them. Each captures its own registers, and so steps once to reach its caller's.
 */
#include <unspool/panic.h>

#include "config.h"

#if CALLS(backtrace) || CALLS(warn)
static const struct unspool_regs *callers_regs(struct unspool_cursor *cursor,
					       const struct unspool_space *space,
					       const struct unspool_regs *regs)
{
	struct unspool_frame frame;

	unspool_start(cursor, space, regs, NULL);
	unspool_next(cursor, &frame);
	return unspool_next(cursor, &frame) ? &cursor->regs : regs;
}
#endif

#if CALLS(backtrace)
size_t unspool_backtrace(const struct unspool_space *space, unspool_addr *pcs, size_t max,
			 const struct unspool_options *options, struct unspool_end *end);

size_t unspool_backtrace(const struct unspool_space *space, unspool_addr *pcs, size_t max,
			 const struct unspool_options *options, struct unspool_end *end)
{
	struct unspool_cursor cursor;
	struct unspool_regs regs;

	unspool_capture_caller(&regs);
	return unspool_backtrace_from(space, callers_regs(&cursor, space, &regs), pcs, max, options,
				      end);
}
#endif

#if CALLS(warn) && HAS_PORT
void unspool_warn(const char *message);

void unspool_warn(const char *message)
{
	struct unspool_cursor cursor;
	struct report_space room;
	struct unspool_regs regs;

	unspool_capture_caller(&regs);
	unspool_warn_at(message, callers_regs(&cursor, open_space(&room), &regs), NULL);
}
#endif
