// SPDX-License-Identifier: MIT
/* Whether a caller can be believed: its PC is in code, and its SP has made progress. */
#include "step.h"

#define MAX_STACK_SWITCHES 16

static APART bool enter_memory(struct unspool_cursor *cursor, unspool_addr address)
{
	const struct unspool_stack *stack = find_stack(cursor->space, address, &cursor->stack);
	const struct unspool_range *range =
		stack ? &stack->range : find_readable(cursor->space, address);

	cursor->has_top = stack != NULL;
	cursor->stack.name = stack ? stack->name : NULL;
	cursor->stack.range.start = range ? range->start : 0;
	cursor->stack.range.end = range ? range->end : 0;
	return range != NULL;
}

/* An empty stack's SP is its end, which may be the start of the next. So look below it first. */
INTERNAL NOINLINE FLATTEN void enter_stack(struct unspool_cursor *cursor, unspool_addr sp)
{
	unspool_addr address = sp - 1;

	while (!enter_memory(cursor, address) && address != sp)
		address++;
}

/* SP stays where it is in an interrupted function that has no frame. */
static APART bool sp_advances(const struct unspool_cursor *cursor, const struct rule *rule,
			      unspool_addr sp)
{
	if (sp != cursor_sp(cursor))
		return sp > cursor_sp(cursor);
	return cursor->regs.interrupted && !rule->caller.interrupted;
}

/*
 * SP also stays at a trap that has pushed nothing, and where the return address is still in its
 * register. Within undivided RAM, it falls on the way to a stack that lies lower.
 */
static bool may_fall(const struct unspool_cursor *cursor, struct rule *rule, unspool_addr sp)
{
	struct unspool_regs *caller = &rule->caller;

	if (sp == cursor_sp(cursor))
		return caller->interrupted || !has_column(caller, rule->return_column);
	if (cursor->has_top)
		return false;
	if (caller->interrupted || !HAS_RICH_RULES)
		return caller->interrupted;
	if (has_column(caller, COLUMN_SP) || rule->cfa_column == CFA_BY_EXPRESSION)
		return true;
	caller->unsure = true; /* a bad frame pointer looks the same */
	return rule->cfa_column != COLUMN_SP;
}

static stop_t check_stack(struct unspool_cursor *cursor, struct rule *rule, unspool_addr sp,
			  bool in_code)
{
	unspool_addr left = cursor->stack.range.end;
	bool advances = sp_advances(cursor, rule, sp), interrupted = rule->caller.interrupted;

	if (CONFIG_UNSPOOL_FAST && rises_in_stack(cursor, sp))
		return 0;
	enter_stack(cursor, sp);

	/* The SP that overflowed into a guard page is in no stack, but its PC is in code. */
	if (!cursor->stack.range.end && (interrupted ? !in_code : left != 0))
		return UNSPOOL_STOP_BAD_STACK;
	if (cursor->stack.range.end == left) {
		if (advances && left)
			return 0;
		if (!advances && !may_fall(cursor, rule, sp))
			return UNSPOOL_STOP_NO_PROGRESS;
	}
	/* Only a rise within a stack is sure to end. Every other step is counted. */
	if (cursor->switches == MAX_STACK_SWITCHES)
		return UNSPOOL_STOP_STACK_SWITCHES;
	cursor->switches++;
	return 0;
}

INTERNAL bool is_sentinel(const struct unspool_space *space, unspool_addr pc)
{
	for (size_t n = 0; CONFIG_UNSPOOL_ENTRIES && n < space->sentinel_count; n++)
		if (arch_code_address(space, space->sentinels[n]) == pc)
			return true;
	return false;
}

INTERNAL stop_t admit_caller(struct unspool_cursor *cursor, struct rule *rule)
{
	unspool_addr pc = rule->caller.value[COLUMN_PC], sp = caller_sp(rule);
	const struct unspool_module *module = caller_module(cursor, call_site(&rule->caller));
	stop_t stop;

	/* An interrupted PC may be anywhere: that is what a wild call does. */
	if (!rule->caller.interrupted) {
		if (is_sentinel(cursor->space, pc))
			return UNSPOOL_STOP_COMPLETE;
		if (!module && !arch_is_boundary(pc)) {
			if (is_outermost(cursor, sp))
				return UNSPOOL_STOP_COMPLETE;
			return pc ? stop_at(cursor, UNSPOOL_STOP_NO_MODULE, pc)
				  : UNSPOOL_STOP_ZERO_RETURN;
		}
	}

	stop = check_stack(cursor, rule, sp, module != NULL);
	if (stop) {
		if (HAS_FALLBACKS || CONFIG_UNSPOOL_SCAN)
			enter_stack(cursor, cursor_sp(cursor));
		return stop_at(cursor, stop, sp);
	}
	cursor->module = module;
	return 0;
}
