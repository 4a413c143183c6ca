// SPDX-License-Identifier: MIT
/*
 * Applying a rule. A saved register is recorded as its address, and is read only if somebody asks
 * for it, so a damaged slot costs nothing else.
 */
#include "step.h"

#define STOPS_WITH_ADDRESS                                               \
	(1U << UNSPOOL_STOP_USER_MODE | 1U << UNSPOOL_STOP_NO_MODULE |   \
	 1U << UNSPOOL_STOP_ZERO_RETURN | 1U << UNSPOOL_STOP_BAD_READ |  \
	 1U << UNSPOOL_STOP_BAD_STACK | 1U << UNSPOOL_STOP_NO_PROGRESS | \
	 1U << UNSPOOL_STOP_STACK_SWITCHES)

/* A value that the step cannot do without. If it is in memory, that address is the one involved. */
static stop_t need_column(struct unspool_cursor *cursor, const struct unspool_regs *regs,
			  unsigned column, unspool_addr *value)
{
	enum how how = column_how(regs, column);

	if (how > HOW_SAVED)
		return UNSPOOL_STOP_LOST_REGISTER;
	*value = cursor->where = regs->value[column];
	return how == HOW_VALUE || gate_word(cursor, *value, value) ? 0 : UNSPOOL_STOP_BAD_READ;
}

/* Replaces the offset of an expression by its result. All but the CFA's start from the CFA. */
static stop_t need_expression(struct unspool_cursor *cursor, const struct rule *rule,
			      unspool_addr *value)
{
	stop_t stop = CONFIG_UNSPOOL_EXPRESSIONS ? evaluate(cursor, rule, value)
						 : UNSPOOL_STOP_CONFIGURED_OUT;

	return stop_at(cursor, stop, *value);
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

/* From here on, cfa_offset is the CFA itself. */
static stop_t find_cfa(struct unspool_cursor *cursor, struct rule *rule)
{
	unspool_addr offset;
	stop_t stop;

	if (CONFIG_UNSPOOL_FRAME_POINTERS && UNSPOOL_ARCH_FLOATING_RECORD)
		count_from_record(cursor, rule);
	if (HAS_RICH_RULES && rule->cfa_column == CFA_BY_EXPRESSION)
		return need_expression(cursor, rule, &rule->cfa_offset);
	offset = rule->cfa_offset;
	stop = need_column(cursor, &cursor->regs, rule->cfa_column, &rule->cfa_offset);
	rule->cfa_offset += offset;
	return stop;
}

/*
 * After a pop, compilers leave the register's rule pointing below SP, where an interrupt may since
 * have written. The register itself has the value.
 */
static bool is_popped(const struct unspool_cursor *cursor, unsigned column, unspool_addr slot,
		      unspool_addr cfa)
{
	return RARELY(cursor->regs.interrupted) && slot < cursor_sp(cursor) &&
	       cursor_sp(cursor) <= cfa && column < UNSPOOL_GENERAL_REGS && cursor->module &&
	       !cursor->module->red_zone;
}

/* Turns a column of the rule into the caller's register, in place. */
static stop_t resolve_column(struct unspool_cursor *cursor, struct rule *rule, unsigned column)
{
	unspool_addr *value = &rule->caller.value[column];
	unsigned how = HAS_RICH_RULES ? rule->caller.how[column] : HOW_OFFSET;

	if (how == HOW_OFFSET || how == HOW_VAL_OFFSET) {
		*value += rule->cfa_offset;
		how = how == HOW_OFFSET ? HOW_SAVED : HOW_VALUE;
	} else if (how >= HOW_EXPRESSION) {
		stop_t stop = need_expression(cursor, rule, value);

		if (stop && (column == rule->return_column || column == COLUMN_SP))
			return stop;
		how = stop ? HOW_FAILED : how == HOW_EXPRESSION ? HOW_SAVED : HOW_VALUE;
	}

	if (HAS_RICH_RULES && how == HOW_SAVED &&
	    is_popped(cursor, column, *value, rule->cfa_offset)) {
		how = HOW_REGISTER;
		*value = column;
	}
	if (RARELY(how == HOW_REGISTER)) {
		/* The callee's PC is nobody's value: as a return address it would repeat for ever.
		 */
		how = *value < COLUMN_PC ? column_how(&cursor->regs, (unsigned)*value) : HOW_LOST;
		if (how != HOW_LOST)
			*value = cursor->regs.value[*value];
	}
	rule->caller.how[column] = (uint8_t)how;
	return 0;
}

static stop_t find_sp(struct unspool_cursor *cursor, struct rule *rule)
{
	unspool_addr *sp = &rule->caller.value[COLUMN_SP];

	if (RARELY(has_column(&rule->caller, COLUMN_SP)))
		return need_column(cursor, &rule->caller, COLUMN_SP, sp);
	*sp = rule->cfa_offset;
	return 0;
}

static stop_t find_pc(struct unspool_cursor *cursor, struct rule *rule)
{
	const struct unspool_regs *regs = &rule->caller;
	unspool_addr *pc = &rule->caller.value[COLUMN_PC];
	unsigned column = rule->return_column;
	stop_t stop;

	if (!has_column(regs, column) && column != COLUMN_PC)
		regs = &cursor->regs;
	stop = need_column(cursor, regs, column, pc);
	if (stop == UNSPOOL_STOP_LOST_REGISTER) {
		/* Hurrying marks the registers that it did not follow as failed. */
		bool exists = CONFIG_UNSPOOL_HURRY && column_how(regs, column) == HOW_FAILED;

		return !exists && is_outermost(cursor, caller_sp(rule))
			       ? UNSPOOL_STOP_COMPLETE
			       : UNSPOOL_STOP_NO_RETURN_ADDRESS;
	}
	/* A function that was jumped to on an empty stack. What lies above is not its caller. */
	if (!HAS_LINK_REGISTER && cursor->has_top && cursor->where == cursor->stack.range.end &&
	    !rule->caller.interrupted)
		return UNSPOOL_STOP_COMPLETE;
	*pc = arch_code_address(cursor->space, *pc);
	return stop;
}

static stop_t cross_trap(struct unspool_cursor *cursor, struct rule *rule)
{
	struct unspool_regs *caller = &rule->caller;
	unspool_addr *status = &caller->value[COLUMN_STATUS];
	stop_t stop = need_column(cursor, caller, COLUMN_STATUS, status);

	if (stop)
		return stop == UNSPOOL_STOP_LOST_REGISTER ? 0 : stop;
	caller->how[COLUMN_STATUS] = HOW_VALUE;
	stop = arch_cross_trap(*status, &caller->value[COLUMN_SP]);
	if (!stop || (stop == UNSPOOL_STOP_USER_MODE && cursor->space->user_mode))
		return 0;
	return stop_at(cursor, stop, caller->value[COLUMN_PC]);
}

/* The columns that keep their values if the rule does not name them. */
static APART unspool_mask unchanged_columns(const struct rule *rule)
{
	if ((HAS_RICH_RULES || HAS_FALLBACKS) && rule->flags & RULE_PARTIAL)
		return UNSPOOL_GLOBAL;
	if (rule->caller.interrupted)
		return ALL_COLUMNS & ~column_bit(COLUMN_STATUS);
	/* A helper that returns through another register leaves the link register alone. */
	return UNSPOOL_PRESERVED | column_bit(COLUMN_RETURN);
}

static void become_caller(struct unspool_cursor *cursor, struct rule *rule)
{
	struct unspool_regs *regs = &cursor->regs, *caller = &rule->caller;
	unspool_mask used = column_bit(rule->return_column);

	caller->held = (caller->held & ~used) | column_bit(COLUMN_PC) | column_bit(COLUMN_SP);
	caller->how[COLUMN_PC] = caller->how[COLUMN_SP] = HOW_VALUE;
	caller->unsure |= regs->unsure;
	merge_regs(regs, caller, regs->held & ~used & unchanged_columns(rule));
	if (CONFIG_UNSPOOL_FRAME_POINTERS && rule->flags & RULE_SP_FLOOR)
		drop_column(regs, COLUMN_SP);
	cursor->source = rule->source;
}

static APART stop_t apply_rule(struct unspool_cursor *cursor, struct rule *rule)
{
	unsigned column;
	stop_t stop;

	if (HAS_RICH_RULES && is_outermost_rule(rule))
		return UNSPOOL_STOP_COMPLETE;
	stop = find_cfa(cursor, rule);
	if (stop)
		return stop;
	for_each_column(column, rule->caller.held) {
		stop = resolve_column(cursor, rule, column);
		if (stop)
			return stop;
	}

	stop = find_sp(cursor, rule);
	if (!stop)
		stop = find_pc(cursor, rule);
	if (!stop && rule->caller.interrupted)
		stop = cross_trap(cursor, rule);
	if (!stop)
		stop = admit_caller(cursor, rule);
	if (!stop)
		become_caller(cursor, rule);
	return stop;
}

/* Is there nothing to the step but saved registers, so that none of the cases above can arise? */
static bool is_plain(const struct unspool_cursor *cursor, const struct rule *rule)
{
	return (rule->flags & ~RULE_PROVEN) == RULE_PLAIN && is_call_rule(rule) &&
	       !rule->caller.unsure && !cursor->regs.interrupted &&
	       has_column(&cursor->regs, COLUMN_SP) && can_load(cursor->space);
}

INTERNAL bool follow_plain(struct unspool_cursor *cursor, const struct rule *rule)
{
	unspool_mask saved = rule->caller.held & ~column_bit(COLUMN_RETURN);
	struct unspool_regs *regs = &cursor->regs;
	unspool_addr cfa = cursor_sp(cursor), slot, pc;
	const struct unspool_module *module;
	unsigned column;

	if (RARELY(!is_plain(cursor, rule)))
		return false;
	if (RARELY(rule->cfa_column != COLUMN_SP)) {
		unspool_addr base;

		if (!gate_column(cursor, regs, rule->cfa_column, &base))
			return false;
		cfa = base;
	}
	cfa += rule->cfa_offset;
	slot = cfa + rule->caller.value[COLUMN_RETURN];
	if (RARELY(!rises_in_stack(cursor, cfa)) ||
	    RARELY(!gate_admits(&cursor->stack.range, slot)))
		return false;
	pc = arch_code_address(cursor->space, gate_load(slot));
	module = caller_module(cursor, pc - 1);
	if (RARELY(!module) || RARELY(is_sentinel(cursor->space, pc)))
		return false;

	regs->held = (regs->held & UNSPOOL_PRESERVED) | saved;
	for_each_column(column, saved) {
		regs->value[column] = cfa + rule->caller.value[column];
		regs->how[column] = HOW_SAVED;
	}
	set_column(regs, COLUMN_SP, HOW_VALUE, cfa);
	set_column(regs, COLUMN_PC, HOW_VALUE, pc);
	cursor->module = module;
	cursor->source = rule->source;
	return true;
}

INTERNAL SLOW_PATH FLATTEN stop_t follow_rule(struct unspool_cursor *cursor, struct rule *rule)
{
	stop_t stop = apply_rule(cursor, rule);

	/* The others concern the frame at hand, not the last word that was read. */
	if (!(STOPS_WITH_ADDRESS >> stop & 1))
		cursor->where = cursor_pc(cursor);
	return stop;
}
