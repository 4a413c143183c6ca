// SPDX-License-Identifier: MIT
/* Whether a caller can be believed: its PC is in code, and its SP has made progress. */
#include "step.h"

#define MAX_STACK_SWITCHES 16

/* An empty stack's SP is its end, which may be the start of the next. So look below it first. */
static enum memory find_stack_of(const struct unspool_space *space, unspool_addr sp,
				 struct unspool_stack *stack)
{
	enum memory memory = find_memory(space, sp - 1, stack);

	if (memory == MEMORY_STACK || (memory && stack->range.end == sp))
		return memory;
	return find_memory(space, sp, stack);
}

INTERNAL void enter_first_stack(struct unspool_cursor *cursor)
{
	cursor->has_top =
		find_stack_of(cursor->space, cursor_sp(cursor), &cursor->stack) == MEMORY_STACK;
}

/*
 * SP may stay where it is in a function with no frame, whose return address is still in a
 * register. The step uses that register up, so this cannot go on for ever.
 */
static bool sp_advances(const struct unspool_cursor *cursor, const struct rule *rule,
			unspool_addr sp)
{
	const struct unspool_regs *caller = &rule->caller;

	if (sp != cursor_sp(cursor))
		return sp > cursor_sp(cursor);
	return !caller->interrupted &&
	       (cursor->regs.interrupted || !has_column(caller, rule->return_column));
}

static NOINLINE stop_t change_stack(struct unspool_cursor *cursor, struct rule *rule,
				    unspool_addr sp, bool in_code)
{
	struct unspool_regs *caller = &rule->caller;
	struct unspool_stack stack;
	enum memory memory = find_stack_of(cursor->space, sp, &stack);

	/* The SP that overflowed into a guard page is in no stack, but its PC is in code. */
	if (!memory && !in_code)
		return UNSPOOL_STOP_BAD_STACK;
	if (stack.range.end != cursor->stack.range.end) {
		if (!memory && !caller->interrupted)
			return UNSPOOL_STOP_BAD_STACK;
	} else if (sp_advances(cursor, rule, sp)) {
		return 0;
	} else if (caller->interrupted) {
		if (memory == MEMORY_STACK && sp != cursor_sp(cursor))
			return UNSPOOL_STOP_NO_PROGRESS;
	} else if (memory == MEMORY_STACK || sp == cursor_sp(cursor)) {
		return UNSPOOL_STOP_NO_PROGRESS;
	} else if (!has_column(caller, COLUMN_SP) && rule->cfa_column != CFA_BY_EXPRESSION) {
		/* In undivided RAM, a stack switch and a bad frame pointer look alike. */
		if (rule->cfa_column == COLUMN_SP)
			return UNSPOOL_STOP_NO_PROGRESS;
		caller->unsure = true;
	}

	if (cursor->switches == MAX_STACK_SWITCHES)
		return UNSPOOL_STOP_STACK_SWITCHES;
	cursor->switches++;
	cursor->has_top = memory == MEMORY_STACK;
	set_stack(&cursor->stack, &stack.range, stack.name);
	return 0;
}

static bool is_sentinel(const struct unspool_space *space, unspool_addr pc)
{
	for (size_t n = 0; n < space->sentinel_count; n++)
		if (arch_code_address(space, space->sentinels[n]) == pc)
			return true;
	return false;
}

static stop_t bad_return(struct unspool_cursor *cursor, const struct rule *rule, unspool_addr pc,
			 unspool_addr sp)
{
	const struct unspool_regs *caller = &rule->caller;

	if (is_outermost(cursor, sp))
		return UNSPOOL_STOP_COMPLETE;
	if (pc)
		return stop_at(cursor, UNSPOOL_STOP_NO_MODULE, pc);
	if (column_how(caller, rule->return_column) == HOW_SAVED)
		sp = caller->value[rule->return_column];
	return stop_at(cursor, UNSPOOL_STOP_ZERO_RETURN, sp);
}

INTERNAL stop_t admit_caller(struct unspool_cursor *cursor, struct rule *rule, unspool_addr pc,
			     unspool_addr sp)
{
	const struct unspool_module *module = cursor->module;
	bool interrupted = rule->caller.interrupted, is_boundary = arch_is_boundary(pc);
	unspool_addr site = pc - !interrupted;

	if (!interrupted && is_sentinel(cursor->space, pc))
		return UNSPOOL_STOP_COMPLETE;
	if (!CONFIG_UNSPOOL_FAST || !module || !range_holds(&module->text, site))
		module = is_boundary ? NULL : unspool_find_module(cursor->space, site);
	/* An interrupted PC may be anywhere: that is what a wild call does. */
	if (!module && !is_boundary && !interrupted)
		return bad_return(cursor, rule, pc, sp);

	if (interrupted || !sp_advances(cursor, rule, sp) || sp > cursor->stack.range.end) {
		stop_t stop = change_stack(cursor, rule, sp, module || is_boundary);

		if (stop)
			return stop_at(cursor, stop, sp);
	}
	cursor->module = module;
	return 0;
}
