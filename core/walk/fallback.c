// SPDX-License-Identifier: MIT
/* Steps for code that no table covers, from the most trusted to the least. */
#include "../code/code.h"
#include "step.h"

/* Where the frame record that @rule describes keeps its return address. */
static bool find_record(const struct unspool_cursor *cursor, const struct rule *rule,
			unspool_addr *slot)
{
	if (!gate_column(cursor, &cursor->regs, rule->cfa_column, slot))
		return false;
	*slot += rule->cfa_offset + rule->caller.value[rule->return_column];
	return true;
}

/*
 * Code that keeps no frame pointer may have anything in that register, so a record must be on this
 * stack, above SP. Only declared frame pointers are followed to another stack.
 */
static bool is_record_in_place(const struct unspool_cursor *cursor, const struct rule *rule)
{
	const struct unspool_range *stack = &cursor->stack.range;
	struct unspool_stack other;
	unspool_addr slot, fp_slot;

	if (!find_record(cursor, rule, &slot))
		return false;
	fp_slot = slot - rule->caller.value[rule->return_column] + rule->caller.value[COLUMN_FP];
	if (range_holds(stack, fp_slot) || !stack->end)
		return fp_slot >= cursor_sp(cursor);
	return cursor->module && cursor->module->frame_pointers &&
	       find_memory(cursor->space, fp_slot, &other);
}

/* An exact rule's reason to stop replaces @why. A guess that fails says nothing. */
static bool try_rule(struct unspool_cursor *cursor, struct rule *rule, stop_t *why)
{
	bool exact = !rule->caller.unsure;
	unspool_addr where = cursor->where;
	stop_t stop = UNSPOOL_STOP_BAD_FRAME_POINTER;

	if (!HAS_FRAME_POINTERS || rule->source != UNSPOOL_SOURCE_FRAME_POINTER ||
	    is_record_in_place(cursor, rule))
		stop = follow_rule(cursor, rule);
	else
		gate_column(cursor, &cursor->regs, rule->cfa_column, &cursor->where);

	if (exact)
		*why = stop;
	else
		cursor->where = where;
	return !stop;
}

INTERNAL bool frame_record_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	if (!HAS_FRAME_POINTERS || !cursor->module)
		return false;
	rule_init(rule, UNSPOOL_SOURCE_FRAME_POINTER);
	rule->cfa_column = COLUMN_FP;
	rule->flags = RULE_PARTIAL | (UNSPOOL_ARCH_FLOATING_RECORD ? RULE_SP_FLOOR : 0);
	/* An interrupted function may not have built its record yet, or ever. */
	rule->caller.unsure = !cursor->module->frame_pointers || cursor->regs.interrupted;
	return arch_record_rule(cursor, rule);
}

/* The return address of a function that has done nothing yet. */
static bool read_link(const struct unspool_cursor *cursor, unspool_addr *link)
{
	return HAS_LINK_REGISTER ? gate_column(cursor, &cursor->regs, COLUMN_RETURN, link)
				 : gate_word(cursor, cursor_sp(cursor), link);
}

INTERNAL void link_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	unspool_addr link;

	rule_at_entry(rule, UNSPOOL_SOURCE_LINK);
	rule->caller.unsure = !read_link(cursor, &link) ||
			      !call_leads_here(cursor, arch_code_address(cursor->space, link));
}

/* Is the link register, or the word at SP, likely to be an interrupted function's caller? */
static bool is_link_likely(const struct unspool_cursor *cursor, struct rule *scratch)
{
	unspool_addr link, slot, saved;

	if (!cursor->module)
		return true; /* a wild call: there is no function to have changed it */
	if (!read_link(cursor, &link))
		return false;
	/* If the record has it too, the record is this function's, and knows more. */
	if (HAS_LINK_REGISTER && frame_record_rule(cursor, scratch) &&
	    find_record(cursor, scratch, &slot) && gate_word(cursor, slot, &saved) &&
	    arch_code_address(cursor->space, saved) == arch_code_address(cursor->space, link))
		return false;
	return arch_is_boundary(link) || is_return_address(cursor->space, link);
}

INTERNAL NOINLINE bool step_without_table(struct unspool_cursor *cursor, struct rule *rule,
					  stop_t *why)
{
	const struct unspool_module *module = cursor->module;
	bool is_top = at_top(cursor);

	if (cursor->regs.interrupted) {
		if (HAS_CODE_CHECKS && module && code_rule(cursor, rule)) {
			bool exact = !rule->caller.unsure;

			if (try_rule(cursor, rule, why))
				return true;
			if (exact && !is_top)
				return false;
		}
		if ((HAS_LINK_REGISTER || !is_top) && is_link_likely(cursor, rule)) {
			link_rule(cursor, rule);
			if (try_rule(cursor, rule, why))
				return true;
		}
	}

	/* From the top of an interrupt stack, a declared frame pointer leads to the task's. */
	if (frame_record_rule(cursor, rule) && (!is_top || module->frame_pointers) &&
	    try_rule(cursor, rule, why))
		return true;
	if (HAS_CODE_CHECKS && UNSPOOL_ARCH_READS_CALLERS && module && !is_top &&
	    !cursor->regs.interrupted && code_rule(cursor, rule) && try_rule(cursor, rule, why))
		return true;
	return false;
}
