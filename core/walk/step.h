/* SPDX-License-Identifier: MIT */
/*
 * One step, from a frame to its caller:
 *
 *	registers -> module -> source -> rule -> apply -> check -> registers
 *
 * A step that fails leaves the cursor on its frame, with the address involved in end.where.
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

INLINE stop_t stop_at(struct unspool_cursor *cursor, stop_t why, unspool_addr where)
{
	cursor->end.where = where;
	return why;
}

/* space.c */

INLINE bool module_holds(const struct unspool_module *module, unspool_addr address)
{
#if CONFIG_UNSPOOL_PACKED
	if (module->text.start == module->text.end)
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

enum memory {
	MEMORY_NONE,
	MEMORY_READABLE, /* a stack may be in it, but its top is not known */
	MEMORY_STACK,
};

/* The stack or readable range that holds @address. @stack is empty if none does. */
INTERNAL enum memory find_memory(const struct unspool_space *space, unspool_addr address,
				 struct unspool_stack *stack);

/* expression.c */

/*
 * Evaluates the expression at @offset in the rule's table. If @seeded, the stack starts with
 * @value on it. @value gets the result or, after UNSPOOL_STOP_BAD_READ, the address.
 */
INTERNAL stop_t evaluate(const struct unspool_cursor *cursor, const struct rule *rule,
			 unspool_addr offset, bool seeded, unspool_addr *value);

/* check.c */

/* Puts the cursor on the stack that holds its SP. */
INTERNAL void enter_first_stack(struct unspool_cursor *cursor);

/* Would a frame whose SP is @sp leave no room for a caller's frame above it? */
INLINE bool is_outermost(const struct unspool_cursor *cursor, unspool_addr sp)
{
	return cursor->has_top && cursor->stack.range.end - sp < 2 * WORD_SIZE;
}

/* Checks the caller that an applied rule gives, and moves to its module and its stack. */
INTERNAL stop_t admit_caller(struct unspool_cursor *cursor, struct rule *rule, unspool_addr pc,
			     unspool_addr sp);

/* apply.c: moves the cursor to the caller. The rule is used up. */
INTERNAL stop_t follow_rule(struct unspool_cursor *cursor, struct rule *rule);

/* layout.c */
INTERNAL const struct unspool_stub *find_stub(const struct unspool_space *space, unspool_addr pc);
INTERNAL stop_t stub_rule(const struct unspool_cursor *cursor, const struct unspool_stub *stub,
			  struct rule *rule);

/* fallback.c */

/* The rule of the frame record that the frame pointer points to. */
INTERNAL bool frame_record_rule(const struct unspool_cursor *cursor, struct rule *rule);

/* Each returns true if it moved the cursor, and uses @rule as scratch. */
INTERNAL bool step_without_table(struct unspool_cursor *cursor, struct rule *rule, stop_t *why);
INTERNAL bool step_by_scan(struct unspool_cursor *cursor, struct rule *rule);

/* step.c */
INTERNAL stop_t step(struct unspool_cursor *cursor);

#endif
