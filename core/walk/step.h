/* SPDX-License-Identifier: MIT */
/*
 * One step, from a frame to its caller:
 *
 *	registers -> module -> source -> rule -> apply -> check -> registers
 *
 * A step that fails leaves the address involved in cursor->where.
 */
#ifndef UNSPOOL_WALK_STEP_H
#define UNSPOOL_WALK_STEP_H

#include "../base/arch.h"
#include "../base/stop.h"
#include "../code/call.h"

/* An interrupted PC that looks like a magic value is a wild call. */
INLINE bool at_boundary(const struct unspool_cursor *cursor)
{
	return !cursor->regs.interrupted && arch_is_boundary(cursor_pc(cursor));
}

/* Neither of the two is ever held as an address in memory. */
INLINE bool has_pc_and_sp(const struct unspool_regs *regs)
{
	return !(~regs->held & (column_bit(COLUMN_PC) | column_bit(COLUMN_SP)));
}

INLINE stop_t stop_at(struct unspool_cursor *cursor, stop_t why, unspool_addr where)
{
	cursor->where = where;
	return why;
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

/* The cursor is on a declared stack, and not merely in readable memory. */
ALWAYS_INLINE bool has_top(const struct unspool_cursor *cursor)
{
	return HAS_STACKS && (HAS_READABLE ? cursor->has_top : cursor->stack.range.end != 0);
}

/* Would a frame whose SP is @sp leave no room for a caller's frame above it? */
ALWAYS_INLINE bool is_outermost(const struct unspool_cursor *cursor, unspool_addr sp)
{
	return cursor->stack.range.end - sp < 2 * WORD_SIZE && cursor->stack.range.end;
}

INLINE bool at_top(const struct unspool_cursor *cursor)
{
	return has_top(cursor) && cursor_sp(cursor) == cursor->stack.range.end;
}

/* Most callers are in their callee's module. */
INLINE const struct unspool_module *caller_module(const struct unspool_cursor *cursor,
						  unspool_addr site)
{
	if (HAS_FAST && !ONE_IMAGE && USUALLY(cursor->module) &&
	    USUALLY(range_holds(&cursor->module->text, site)))
		return cursor->module;
	return unspool_find_module(cursor->space, site);
}

/* Checks the caller that @rule leads to, and moves to its module and its stack. */
INTERNAL stop_t admit_caller(struct unspool_cursor *cursor, struct rule *rule, unspool_addr pc,
			     unspool_addr sp);

/* apply.c: moves the cursor to the caller, or leaves it where it was. The rule is used up. */
INTERNAL stop_t follow_rule(struct unspool_cursor *cursor, struct rule *rule);

/* layout.c */

INLINE const struct unspool_stub *find_stub(const struct unspool_space *space, unspool_addr site)
{
	return HAS_STUBS ? FIND_RANGE(space, stubs, stub_count, site) : NULL;
}

INTERNAL stop_t stub_rule(const struct unspool_cursor *cursor, const struct unspool_stub *stub,
			  struct rule *rule);

/* fallback.c */

/* The rule of the frame record that the frame pointer points to. */
INTERNAL bool frame_record_rule(const struct unspool_cursor *cursor, struct rule *rule);

/*
 * The rule for an interrupted function that has done nothing yet. It is a guess, unless the call
 * before the return address confirms it.
 */
INTERNAL void link_rule(const struct unspool_cursor *cursor, struct rule *rule);

/* Returns true if it moved the cursor, and uses @rule as scratch. */
INTERNAL bool step_without_table(struct unspool_cursor *cursor, struct rule *rule, stop_t *why);

/* step.c */

/* Is @site in a function that the user has declared to be outermost? */
INTERNAL bool is_entry(const struct unspool_space *space, unspool_addr site);

/* Holds the return address that the cursor has just come to against the code before it. */
INTERNAL stop_t check_return(struct unspool_cursor *cursor, struct rule *scratch);

INTERNAL stop_t step(struct unspool_cursor *cursor);

/* scan.c: looks further up the stack after a step has failed for the reason @stop. */
INTERNAL stop_t search_stack(struct unspool_cursor *cursor, stop_t stop);

/* cursor.c */

/* A cursor that is nowhere yet. */
INLINE void reset_cursor(struct unspool_cursor *cursor, const struct unspool_space *space,
			 const struct unspool_options *options)
{
	cursor->why = UNSPOOL_STOP_NONE;
	cursor->source = UNSPOOL_SOURCE_START;
	cursor->switches = 0;
	cursor->shown = false;
	cursor->number = 0;
	if (ONE_IMAGE && !HAS_OPTIONS && !HAS_RICH_RULES)
		return;
	cursor->regs.interrupted = cursor->regs.unsure = false;
	cursor->overflowed = false;
	cursor->space = space;
	cursor->options = options;
	cursor->module = NULL;
	cursor->where = 0;
	cursor->skipped = 0;
	cursor->inserted = 0;
	cursor->scratch = 0;
	cursor->regs.held = 0;
}

ALWAYS_INLINE const struct unspool_options *options_of(const struct unspool_cursor *cursor)
{
	return HAS_OPTIONS ? cursor->options : NULL;
}

/* Does the space or an option need a feature that this build leaves out? */
INTERNAL bool lacks_feature(const struct unspool_space *space,
			    const struct unspool_options *options);

#define FRAME_HIDDEN UNSPOOL_STOP_COUNT

/* Moves on by one frame and describes it, unless options hide it or the walk ends. */
INTERNAL stop_t offer_frame(struct unspool_cursor *cursor, struct unspool_frame *frame);

/* diagnose.c */

/* Marks @regs as overflowed if that is what @cause shows. @cause may be NULL. */
INTERNAL void note_overflow(const struct unspool_space *space, const struct unspool_cause *cause,
			    struct unspool_regs *regs);

/* What went wrong in a few words, where the registers tell more than the cause does, or NULL. */
INTERNAL const char *diagnosis(const struct unspool_space *space, const struct unspool_regs *regs);

#endif
