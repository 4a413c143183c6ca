/* SPDX-License-Identifier: MIT */
/*
 * One step, from a frame to its caller:
 *
 *	registers -> module -> source -> rule -> apply -> check -> registers
 *
 * A step that fails leaves the cursor on its frame, with the address involved in cursor->where.
 */
#ifndef UNSPOOL_WALK_STEP_H
#define UNSPOOL_WALK_STEP_H

#include "../base/arch.h"
#include "../source/source.h"
#include "gate.h"

INLINE unspool_addr cursor_pc(const struct unspool_cursor *cursor)
{
	return cursor->regs.value[COLUMN_PC];
}

/* Where the SP column is not held, this is still a lower bound. */
INLINE unspool_addr cursor_sp(const struct unspool_cursor *cursor)
{
	return cursor->regs.value[COLUMN_SP];
}

/* An interrupted PC that looks like a magic value is a wild call. */
INLINE bool at_boundary(const struct unspool_cursor *cursor)
{
	return !cursor->regs.interrupted && arch_is_boundary(cursor_pc(cursor));
}

/* Nothing leaves either of them in memory. */
INLINE bool has_pc_and_sp(const struct unspool_regs *regs)
{
	return !(~regs->held & (column_bit(COLUMN_PC) | column_bit(COLUMN_SP)));
}

/* Of a rule that has been applied. */
INLINE unspool_addr caller_sp(const struct rule *rule)
{
	return rule->caller.value[COLUMN_SP];
}

INLINE stop_t stop_at(struct unspool_cursor *cursor, stop_t why, unspool_addr where)
{
	cursor->where = where;
	return why;
}

/* space.c */

INLINE bool module_holds(const struct unspool_module *module, unspool_addr address)
{
#if CONFIG_UNSPOOL_PACKED
	if (RARELY(module->text.start == module->text.end))
		return packed_holds(module, address);
#endif
	return range_holds(&module->text, address);
}

INLINE void set_stack(struct unspool_stack *stack, const struct unspool_range *range,
		      const char *name)
{
	stack->range.start = range->start;
	stack->range.end = range->end;
	stack->name = name;
}

/* The first of @count structs of @size bytes that begins with a range that holds @address. */
INTERNAL const void *find_range(const void *list, size_t count, size_t size, unspool_addr address);

#define FIND_RANGE(list, count, address) find_range(list, count, sizeof(*(list)), address)

/* From the stack arrays or the hook. */
INTERNAL bool find_unlisted_stack(const struct unspool_space *space, unspool_addr address,
				  struct unspool_stack *stack);

/* One of the space's stacks, or @scratch, or NULL. */
INLINE const struct unspool_stack *find_stack(const struct unspool_space *space,
					      unspool_addr address, struct unspool_stack *scratch)
{
	const struct unspool_stack *stack = FIND_RANGE(space->stacks, space->stack_count, address);

	if (CONFIG_UNSPOOL_HOOKS && !stack && find_unlisted_stack(space, address, scratch))
		return scratch;
	return stack;
}

INLINE const struct unspool_range *find_readable(const struct unspool_space *space,
						 unspool_addr address)
{
	return FIND_RANGE(space->readable, space->readable_count, address);
}

/* expression.c */

/*
 * Replaces @value, the offset of an expression in the rule's table, by its result or, after
 * UNSPOOL_STOP_BAD_READ, by the address. Unless it is the CFA's, it starts with the CFA on its
 * stack.
 */
INTERNAL stop_t evaluate(const struct unspool_cursor *cursor, const struct rule *rule,
			 unspool_addr *value);

/* check.c */

/* Puts the cursor on the stack or readable range that holds @sp, or on an empty one. */
INTERNAL void enter_stack(struct unspool_cursor *cursor, unspool_addr sp);

/* Is @pc a false return address that the user has declared? */
INTERNAL bool is_sentinel(const struct unspool_space *space, unspool_addr pc);

/* Would a frame whose SP is @sp leave no room for a caller's frame above it? */
INLINE_UNLESS_SMALL bool is_outermost(const struct unspool_cursor *cursor, unspool_addr sp)
{
	return cursor->has_top && cursor->stack.range.end - sp < 2 * WORD_SIZE;
}

INLINE bool at_top(const struct unspool_cursor *cursor)
{
	return cursor->has_top && cursor_sp(cursor) == cursor->stack.range.end;
}

/* Most callers are on their callee's stack, and in its module. */
INLINE bool rises_in_stack(const struct unspool_cursor *cursor, unspool_addr sp)
{
	return sp > cursor_sp(cursor) && sp <= cursor->stack.range.end && cursor->has_top;
}

INLINE const struct unspool_module *caller_module(const struct unspool_cursor *cursor,
						  unspool_addr site)
{
	if (CONFIG_UNSPOOL_FAST && USUALLY(cursor->module) &&
	    USUALLY(range_holds(&cursor->module->text, site)))
		return cursor->module;
	return unspool_find_module(cursor->space, site);
}

/* Checks the caller that an applied rule gives, and moves to its module and its stack. */
INTERNAL stop_t admit_caller(struct unspool_cursor *cursor, struct rule *rule);

/* apply.c: moves the cursor to the caller. The rule is used up. */
INTERNAL stop_t follow_rule(struct unspool_cursor *cursor, struct rule *rule);

/* A shortcut for the usual rule. If it returns false, follow_rule() has the answer. */
INTERNAL bool follow_plain(struct unspool_cursor *cursor, const struct rule *rule);

/* layout.c */

INLINE const struct unspool_stub *find_stub(const struct unspool_space *space, unspool_addr site)
{
	return CONFIG_UNSPOOL_STUBS ? FIND_RANGE(space->stubs, space->stub_count, site) : NULL;
}

INTERNAL stop_t stub_rule(const struct unspool_cursor *cursor, const struct unspool_stub *stub,
			  struct rule *rule);

/* fallback.c */

/* The rule of the frame record that the frame pointer points to. */
INTERNAL bool frame_record_rule(const struct unspool_cursor *cursor, struct rule *rule);

/* Supposes that an interrupted function has done nothing yet. */
INLINE void guess_link(struct rule *rule)
{
	rule_at_entry(rule, UNSPOOL_SOURCE_LINK);
	rule->caller.unsure = true;
}

/* Each returns true if it moved the cursor, and uses @rule as scratch. */
INTERNAL bool step_without_table(struct unspool_cursor *cursor, struct rule *rule, stop_t *why);
INTERNAL bool step_by_scan(struct unspool_cursor *cursor, struct rule *rule);

/* step.c */

INLINE bool is_missing_rule(stop_t stop)
{
	return stop >= UNSPOOL_STOP_NO_TABLES && stop <= UNSPOOL_STOP_NO_MODULE;
}

/* Is @site in a function that the user has declared to be outermost? */
INTERNAL bool is_entry(const struct unspool_space *space, unspool_addr site);

INTERNAL stop_t step(struct unspool_cursor *cursor);

/* cursor.c */

/* A cursor that is nowhere yet. */
INLINE void reset_cursor(struct unspool_cursor *cursor, const struct unspool_space *space,
			 const struct unspool_options *options)
{
	cursor->space = space;
	cursor->options = options;
	cursor->module = NULL;
	cursor->where = 0;
	cursor->why = UNSPOOL_STOP_NONE;
	cursor->number = cursor->skipped = 0;
	cursor->inserted = 0;
	cursor->source = UNSPOOL_SOURCE_START;
	cursor->switches = 0;
	cursor->shown = false;
	cursor->regs.held = 0;
}

#define FRAME_HIDDEN UNSPOOL_STOP_COUNT

/* Moves on by one frame and describes it, unless options hide it or the walk ends. */
INTERNAL stop_t offer_frame(struct unspool_cursor *cursor, struct unspool_frame *frame);

#endif
