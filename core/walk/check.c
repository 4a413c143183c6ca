// SPDX-License-Identifier: MIT
/* Whether a caller can be believed: its PC is in code, and its SP has made progress. */
#include "step.h"

/* Changes of stack, and frames that take no room on theirs. */
#define MAX_STACK_SWITCHES 16

/* An empty stack's SP is its end, which may be the start of the next. So look below it first. */
INTERNAL NOINLINE FLATTEN void enter_stack(struct unspool_cursor *cursor, unspool_addr sp)
{
	enum memory_kind kind = find_memory(cursor->space, sp - 1, &cursor->stack);

	if (!kind)
		kind = find_memory(cursor->space, sp, &cursor->stack);
	if (HAS_STACKS && HAS_READABLE)
		cursor->has_top = kind == MEMORY_STACK;
}

/*
 * Within one range of memory, may a step leave SP where it is, or lower it? A function need not
 * have a frame. Within undivided RAM, SP also falls on the way to a stack that lies lower.
 */
static bool may_not_rise(const struct unspool_cursor *cursor, struct rule *rule, unspool_addr pc,
			 unspool_addr sp)
{
	struct unspool_regs *caller = &rule->caller;

	if (sp == cursor_sp(cursor)) {
		/* A function that has called another, and has no frame, has no slot either. */
		if (!caller->interrupted && !cursor->regs.interrupted)
			return pc != cursor_pc(cursor) &&
			       column_how(caller, rule->return_column) != HOW_OFFSET;
		return pc != cursor_pc(cursor) || caller->interrupted != cursor->regs.interrupted;
	}
	if (has_top(cursor))
		return false;
	if (caller->interrupted || has_column(caller, COLUMN_SP) ||
	    (HAS_RICH_RULES && rule->cfa_column == CFA_BY_EXPRESSION))
		return true;
	caller->unsure = true; /* a bad frame pointer looks the same */
	return rule->cfa_column != COLUMN_SP;
}

static SLOW_PATH stop_t check_stack(struct unspool_cursor *cursor, struct rule *rule,
				    unspool_addr pc, unspool_addr sp, bool in_code)
{
	unspool_addr left = cursor->stack.range.end;

	enter_stack(cursor, sp);
	/* The SP that overflowed into a guard page is in no stack, but its PC is in code. */
	if (!cursor->stack.range.end && (rule->caller.interrupted ? !in_code : left != 0))
		return UNSPOOL_STOP_BAD_STACK;
	if (cursor->stack.range.end == left) {
		if (sp <= cursor_sp(cursor) && !may_not_rise(cursor, rule, pc, sp))
			return UNSPOOL_STOP_NO_PROGRESS;
		/* The trap that interrupted a leaf has been counted already. */
		if (left && sp >= cursor_sp(cursor) +
					    (cursor->regs.interrupted <= rule->caller.interrupted))
			return 0;
	}
	/* Only a rise within a stack is sure to end. Every other step is counted. */
	if (cursor->switches == MAX_STACK_SWITCHES)
		return UNSPOOL_STOP_STACK_SWITCHES;
	cursor->switches++;
	return 0;
}

INTERNAL bool is_sentinel(const struct unspool_space *space, unspool_addr pc)
{
	for (size_t n = 0; HAS_ENTRIES && n < SPACE_NUMBER(space, sentinel_count); n++)
		if (arch_code_address(space, THE_SPACE(space)->sentinels[n]) == pc)
			return true;
	return false;
}

/* A record keeps the stack up to the end of the outermost frame, so SP is left there. */
static stop_t complete_at(struct unspool_cursor *cursor, unspool_addr sp)
{
	if (HAS_RECORD)
		cursor->regs.value[COLUMN_SP] = sp;
	return UNSPOOL_STOP_COMPLETE;
}

INTERNAL stop_t admit_caller(struct unspool_cursor *cursor, struct rule *rule, unspool_addr pc,
			     unspool_addr sp)
{
	const struct unspool_module *module = caller_module(cursor, pc - !rule->caller.interrupted);
	stop_t stop = 0;

	/* An interrupted PC may be anywhere: that is what a wild call does. */
	if (USUALLY(!rule->caller.interrupted)) {
		if (RARELY(is_sentinel(cursor->space, pc)))
			return complete_at(cursor, sp);
		if (RARELY(!module) && !arch_is_boundary(pc)) {
			if (is_outermost(cursor, sp))
				return complete_at(cursor, sp);
			return pc ? stop_at(cursor, UNSPOOL_STOP_NO_MODULE, pc)
				  : UNSPOOL_STOP_ZERO_RETURN;
		}
	}

	if (!HAS_FAST ||
	    RARELY(sp <= cursor_sp(cursor) || sp > cursor->stack.range.end || !has_top(cursor)))
		stop = check_stack(cursor, rule, pc, sp, module != NULL);
	if (RARELY(stop)) {
		if (HAS_FALLBACKS)
			enter_stack(cursor, cursor_sp(cursor));
		return stop_at(cursor, stop, sp);
	}
	cursor->module = module;
	return 0;
}
