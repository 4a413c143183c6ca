// SPDX-License-Identifier: MIT
/*
 * Every row of an FDE, in time that grows with its length, from the interpreter that walks use.
 * The host command and tests include this after the core.
 */
#include "dwarf.h"

/* Is given the rule for run-time addresses from @start up to @end. Returns false to stop. */
typedef bool row_visitor(void *context, unspool_addr start, unspool_addr end,
			 const struct rule *rule);

INLINE stop_t fde_rows(const struct fde *fde, row_visitor *visit, void *context)
{
	struct {
		struct fde fde;
		struct cfa_state state;
		struct rule rule;
	} now, resume; /* the last row that was in no bracket, from which the program can go on */
	unspool_addr pc = fde->start, end = fde->start + fde->size;
	stop_t stop;

	resume.fde = *fde;
	stop = cfa_begin(fde, &resume.state, &resume.rule);
	while (!stop && pc < end) {
		unspool_addr next;

		now = resume;
		stop = cfa_run_to(&now.fde, &now.state, pc, &now.rule);
		next = now.state.location > pc && now.state.location < end ? now.state.location
									   : end;
		if (stop || !visit(context, pc, next, &now.rule))
			break;
		if (!now.state.remembering)
			resume = now;
		pc = next;
	}
	return stop;
}
