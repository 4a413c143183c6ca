// SPDX-License-Identifier: MIT
/*
 * Applying a rule. A saved register is recorded as its address, and is read only if somebody asks
 * for it, so a damaged slot costs nothing else.
 */
#include "step.h"

/* A value that the step cannot do without. */
static stop_t need_column(struct unspool_cursor *cursor, const struct unspool_regs *regs,
			  unsigned column, unspool_addr *value)
{
	enum how how = column_how(regs, column);

	if (how > HOW_SAVED)
		return UNSPOOL_STOP_LOST_REGISTER;
	*value = regs->value[column];
	if (how == HOW_SAVED && !gate_word(cursor, *value, value))
		return stop_at(cursor, UNSPOOL_STOP_BAD_READ, regs->value[column]);
	return 0;
}

static stop_t need_expression(struct unspool_cursor *cursor, const struct rule *rule,
			      unspool_addr offset, bool seeded, unspool_addr *value)
{
	stop_t stop = UNSPOOL_STOP_CONFIGURED_OUT;

	if (CONFIG_UNSPOOL_EXPRESSIONS)
		stop = evaluate(cursor, rule, offset, seeded, value);
	return stop_at(cursor, stop, stop == UNSPOOL_STOP_BAD_READ ? *value : cursor_pc(cursor));
}

/*
 * A step by a floating frame record leaves SP unknown. If this function saves the frame pointer,
 * then its own points at that slot, which gives the CFA all the same.
 */
static void count_from_record(const struct unspool_cursor *cursor, struct rule *rule)
{
	if (rule->cfa_column != COLUMN_SP || has_column(&cursor->regs, COLUMN_SP) ||
	    column_how(&rule->caller, COLUMN_FP) != HOW_OFFSET || !cursor->module)
		return;
	rule->cfa_column = COLUMN_FP;
	rule->cfa_offset = -rule->caller.value[COLUMN_FP];
	rule->caller.unsure |= !cursor->module->frame_pointers;
}

static stop_t find_cfa(struct unspool_cursor *cursor, struct rule *rule, unspool_addr *cfa)
{
	stop_t stop;

	if (CONFIG_UNSPOOL_FRAME_POINTERS && UNSPOOL_ARCH_FLOATING_RECORD)
		count_from_record(cursor, rule);
	if (HAS_RICH_RULES && rule->cfa_column == CFA_BY_EXPRESSION)
		return need_expression(cursor, rule, rule->cfa_offset, false, cfa);
	stop = need_column(cursor, &cursor->regs, rule->cfa_column, cfa);
	*cfa += rule->cfa_offset;
	return stop;
}

/*
 * After a pop, compilers leave the register's rule pointing below SP, where an interrupt may since
 * have written. The register itself has the value.
 */
static bool is_popped(const struct unspool_cursor *cursor, unsigned column, unspool_addr slot,
		      unspool_addr cfa)
{
	return cursor->regs.interrupted && slot < cursor_sp(cursor) && cursor_sp(cursor) <= cfa &&
	       column < UNSPOOL_GENERAL_REGS && cursor->module && !cursor->module->red_zone;
}

/* Turns a column of the rule into the caller's register, in place. */
static stop_t resolve_column(struct unspool_cursor *cursor, struct rule *rule, unsigned column,
			     unspool_addr cfa)
{
	unsigned how = rule->caller.how[column];
	unspool_addr value = rule->caller.value[column];

	if (how == HOW_OFFSET || !HAS_RICH_RULES) {
		value += cfa;
		how = HOW_SAVED;
	} else if (how == HOW_VAL_OFFSET) {
		value += cfa;
		how = HOW_VALUE;
	} else if (how >= HOW_EXPRESSION) {
		unspool_addr *result = &rule->caller.value[column];
		stop_t stop;

		*result = cfa;
		stop = need_expression(cursor, rule, value, true, result);
		if (stop && (column == rule->return_column || column == COLUMN_SP))
			return stop;
		value = *result;
		how = stop ? HOW_FAILED : how == HOW_EXPRESSION ? HOW_SAVED : HOW_VALUE;
		cursor->end.where = cursor_pc(cursor);
	}

	if (HAS_RICH_RULES && how == HOW_SAVED && is_popped(cursor, column, value, cfa)) {
		how = HOW_REGISTER;
		value = column;
	}
	if (how == HOW_REGISTER) {
		/* The callee's PC is nobody's value: as a return address it would repeat for ever.
		 */
		how = value == COLUMN_PC ? HOW_LOST : column_how(&cursor->regs, (unsigned)value);
		value = how == HOW_LOST ? 0 : cursor->regs.value[value];
	}
	rule->caller.how[column] = (uint8_t)how;
	rule->caller.value[column] = value;
	return 0;
}

static stop_t find_return_address(struct unspool_cursor *cursor, const struct rule *rule,
				  unspool_addr sp, unspool_addr *pc)
{
	const struct unspool_regs *regs = &rule->caller;
	unsigned column = rule->return_column;
	stop_t stop;

	if (!has_column(regs, column) && column != COLUMN_PC)
		regs = &cursor->regs;
	/* A function that was jumped to on an empty stack. What lies above is not its caller. */
	if (!HAS_LINK_REGISTER && column_how(regs, column) == HOW_SAVED && cursor->has_top &&
	    regs->value[column] == cursor->stack.range.end && !rule->caller.interrupted)
		return UNSPOOL_STOP_COMPLETE;
	stop = need_column(cursor, regs, column, pc);
	if (stop != UNSPOOL_STOP_LOST_REGISTER)
		return stop;
	return is_outermost(cursor, sp) ? UNSPOOL_STOP_COMPLETE : UNSPOOL_STOP_NO_RETURN_ADDRESS;
}

static stop_t cross_trap(struct unspool_cursor *cursor, const struct rule *rule, unspool_addr pc,
			 unspool_addr *sp)
{
	unspool_addr status;
	stop_t stop = need_column(cursor, &rule->caller, COLUMN_STATUS, &status);

	if (stop)
		return stop == UNSPOOL_STOP_LOST_REGISTER ? 0 : stop;
	stop = arch_cross_trap(status, sp);
	if (!stop || (stop == UNSPOOL_STOP_USER_MODE && cursor->space->user_mode))
		return 0;
	return stop_at(cursor, stop, pc);
}

/* The columns that keep their values if the rule does not name them. */
static unspool_mask unchanged_columns(const struct rule *rule)
{
	if ((HAS_RICH_RULES || HAS_FALLBACKS) && rule->flags & RULE_PARTIAL)
		return UNSPOOL_GLOBAL;
	if (rule->caller.interrupted)
		return ALL_COLUMNS & ~column_bit(COLUMN_STATUS);
	/* A helper that returns through another register leaves the link register alone. */
	return UNSPOOL_PRESERVED | column_bit(COLUMN_RETURN);
}

static void become_caller(struct unspool_cursor *cursor, const struct rule *rule, unspool_addr pc,
			  unspool_addr sp)
{
	struct unspool_regs *regs = &cursor->regs;

	merge_columns(regs, &rule->caller, regs->held & unchanged_columns(rule));
	drop_column(regs, rule->return_column);
	set_column(regs, COLUMN_PC, HOW_VALUE, pc);
	set_column(regs, COLUMN_SP, HOW_VALUE, sp);
	if (CONFIG_UNSPOOL_FRAME_POINTERS && rule->flags & RULE_SP_FLOOR)
		drop_column(regs, COLUMN_SP);
	regs->interrupted = rule->caller.interrupted;
	regs->unsure |= rule->caller.unsure;
	cursor->source = rule->source;
}

INTERNAL stop_t follow_rule(struct unspool_cursor *cursor, struct rule *rule)
{
	struct unspool_regs *caller = &rule->caller;
	unspool_addr pc = 0, sp = 0;
	unsigned column;
	stop_t stop;

	if (HAS_RICH_RULES && column_how(caller, rule->return_column) == HOW_UNDEFINED)
		return UNSPOOL_STOP_COMPLETE;
	stop = find_cfa(cursor, rule, &sp);
	if (stop)
		return stop;
	for_each_column(column, caller->held) {
		stop = resolve_column(cursor, rule, column, sp);
		if (stop)
			return stop;
	}

	if (has_column(caller, COLUMN_SP))
		stop = need_column(cursor, caller, COLUMN_SP, &sp);
	if (!stop)
		stop = find_return_address(cursor, rule, sp, &pc);
	pc = arch_code_address(cursor->space, pc);
	if (!stop && caller->interrupted)
		stop = cross_trap(cursor, rule, pc, &sp);
	if (!stop)
		stop = admit_caller(cursor, rule, pc, sp);
	if (!stop)
		become_caller(cursor, rule, pc, sp);
	return stop;
}
