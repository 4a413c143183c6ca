// SPDX-License-Identifier: MIT
/* The two commonest crashes, which a processor reports as some bad access or other. */
#include "step.h"

INTERNAL void note_overflow(const struct unspool_space *space, const struct unspool_cause *cause,
			    struct unspool_regs *regs)
{
	unspool_addr reach = cause ? arch_overflow_reach(cause, regs) : 0;
	struct unspool_stack memory;

	/* An SP that is near no stack is wild, which is another matter. */
	if (reach && find_memory_above(space, regs->value[COLUMN_SP], reach, &memory))
		unspool_regs_set_overflowed(regs);
}

static NOINLINE bool is_null_call(const struct unspool_space *space,
				  const struct unspool_regs *regs)
{
	struct unspool_cursor cursor;
	struct rule rule;

	unspool_start(&cursor, space, regs, NULL);
	if (cursor.why || cursor_pc(&cursor))
		return false;
	link_rule(&cursor, &rule);
	return !rule.caller.unsure;
}

INTERNAL const char *diagnosis(const struct unspool_space *space, const struct unspool_regs *regs)
{
	if (regs->held & REGS_OVERFLOWED)
		return "stack overflow";
	return HAS_WALK && is_null_call(space, regs) ? "call through a null pointer" : NULL;
}
