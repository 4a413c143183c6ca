// SPDX-License-Identifier: MIT
/* Steps for code that no table covers, from the most trusted to the least. */
#include "../code/code.h"
#include "step.h"

/* Stack that one scan looks at. */
#define MAX_SCAN_WORDS 4096

static bool follows_call(const struct unspool_space *space, unspool_addr word)
{
	unspool_addr pc = arch_code_address(space, word);

	return unspool_find_module(space, pc - 1) && arch_follows_call(space, pc);
}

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
	       (find_stack(cursor->space, fp_slot, &other) ||
		find_readable(cursor->space, fp_slot));
}

/* An exact rule's reason to stop replaces @why. A guess that fails says nothing. */
static bool try_rule(struct unspool_cursor *cursor, struct rule *rule, stop_t *why)
{
	bool exact = !rule->caller.unsure;
	unspool_addr where = cursor->where;
	stop_t stop = UNSPOOL_STOP_BAD_FRAME_POINTER;

	if (!CONFIG_UNSPOOL_FRAME_POINTERS || rule->source != UNSPOOL_SOURCE_FRAME_POINTER ||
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
	if (!CONFIG_UNSPOOL_FRAME_POINTERS || !cursor->module)
		return false;
	rule_init(rule, UNSPOOL_SOURCE_FRAME_POINTER);
	rule->cfa_column = COLUMN_FP;
	rule->flags = RULE_PARTIAL | (UNSPOOL_ARCH_FLOATING_RECORD ? RULE_SP_FLOOR : 0);
	/* An interrupted function may not have built its record yet, or ever. */
	rule->caller.unsure = !cursor->module->frame_pointers || cursor->regs.interrupted;
	return arch_record_rule(cursor, rule);
}

/* Is the link register, or the word at SP, likely to be an interrupted function's caller? */
static bool is_link_likely(const struct unspool_cursor *cursor, struct rule *scratch)
{
	unspool_addr link, slot, saved;

	if (!cursor->module)
		return true; /* a wild call: there is no function to have changed it */
	if (HAS_LINK_REGISTER ? !gate_column(cursor, &cursor->regs, COLUMN_RETURN, &link)
			      : !gate_word(cursor, cursor_sp(cursor), &link))
		return false;
	/* If the record has it too, the record is this function's, and knows more. */
	if (HAS_LINK_REGISTER && frame_record_rule(cursor, scratch) &&
	    find_record(cursor, scratch, &slot) && gate_word(cursor, slot, &saved) &&
	    arch_code_address(cursor->space, saved) == arch_code_address(cursor->space, link))
		return false;
	return !CONFIG_UNSPOOL_CODE_CHECKS || cursor->module->execute_only ||
	       arch_is_boundary(link) || follows_call(cursor->space, link);
}

INTERNAL NOINLINE bool step_without_table(struct unspool_cursor *cursor, struct rule *rule,
					  stop_t *why)
{
	const struct unspool_module *module = cursor->module;
	bool is_top = at_top(cursor);

	if (cursor->regs.interrupted) {
		if (CONFIG_UNSPOOL_CODE_CHECKS && module && code_rule(cursor, rule)) {
			bool exact = !rule->caller.unsure;

			if (try_rule(cursor, rule, why))
				return true;
			if (exact && !is_top)
				return false;
		}
		if ((HAS_LINK_REGISTER || !is_top) && is_link_likely(cursor, rule)) {
			guess_link(rule);
			if (try_rule(cursor, rule, why))
				return true;
		}
	}

	/* From the top of an interrupt stack, a declared frame pointer leads to the task's. */
	if (frame_record_rule(cursor, rule) && (!is_top || module->frame_pointers) &&
	    try_rule(cursor, rule, why))
		return true;
	if (CONFIG_UNSPOOL_CODE_CHECKS && UNSPOOL_ARCH_READS_CALLERS && module && !is_top &&
	    !cursor->regs.interrupted && code_rule(cursor, rule) && try_rule(cursor, rule, why))
		return true;
	return false;
}

INTERNAL NOINLINE bool step_by_scan(struct unspool_cursor *cursor, struct rule *rule)
{
	unspool_addr end = cursor->stack.range.end;
	unspool_addr slot = cursor_sp(cursor) & ~(WORD_SIZE - 1), word;
	stop_t ignored;

	for (unsigned n = 0; n < MAX_SCAN_WORDS && (!end || slot < end); n++, slot += WORD_SIZE) {
		if (!gate_word(cursor, slot, &word) || !follows_call(cursor->space, word))
			continue;
		rule_init(rule, UNSPOOL_SOURCE_SCAN);
		rule->flags = RULE_PARTIAL;
		rule->cfa_column = COLUMN_PC; /* the CFA is unused, and the PC is always known */
		rule->return_column = COLUMN_PC;
		rule->caller.unsure = true;
		set_column(&rule->caller, COLUMN_PC, HOW_VALUE, word);
		set_column(&rule->caller, COLUMN_SP, HOW_VALUE, slot + WORD_SIZE);
		if (try_rule(cursor, rule, &ignored))
			return true;
	}
	return false;
}
