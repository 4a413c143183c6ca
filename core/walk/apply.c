// SPDX-License-Identifier: MIT
/*
 * Applying a rule. A saved register is recorded as its address, and is read only if somebody asks
 * for it, so a damaged slot costs nothing else.
 */
#include "step.h"

/* A value that the step cannot do without. If it is in memory, that address is the one involved. */
static stop_t need_value(struct unspool_cursor *cursor, enum how how, unspool_addr held,
			 unspool_addr *value)
{
	if (RARELY(how > HOW_SAVED))
		return UNSPOOL_STOP_LOST_REGISTER;
	*value = cursor->where = held;
	return how == HOW_VALUE || gate_word(cursor, held, value) ? 0 : UNSPOOL_STOP_BAD_READ;
}

/*
 * A register of the frame at hand. A call may destroy a scratch register, but a rule that names
 * one at a call is saying that this callee does not.
 */
static enum how own_how(const struct unspool_cursor *cursor, unspool_addr column)
{
	if (column >= COLUMN_PC)
		return HOW_LOST;
	if (HAS_RICH_RULES && RARELY(cursor->scratch & column_bit((unsigned)column)))
		return (enum how)cursor->regs.how[column];
	return column_how(&cursor->regs, (unsigned)column);
}

static APART stop_t need_own(struct unspool_cursor *cursor, unsigned column, unspool_addr *value)
{
	enum how how = own_how(cursor, column);

	return need_value(cursor, how, how == HOW_LOST ? 0 : cursor->regs.value[column], value);
}

/* Turns "at an offset from the CFA", which is what nearly all columns say, into an address. */
ALWAYS_INLINE enum how locate(const struct rule *rule, unsigned column, unspool_addr *value)
{
	enum how how = (enum how)rule->caller.how[column];

	*value = rule->caller.value[column];
	if (RARELY(how != HOW_OFFSET))
		return HAS_RICH_RULES || how > HOW_SAVED ? how : HOW_LOST;
	*value += rule->cfa_offset;
	return HOW_SAVED;
}

/* A register of the caller, for which the rule has a column. */
static APART stop_t need_callers(struct unspool_cursor *cursor, const struct rule *rule,
				 unsigned column, unspool_addr *value)
{
	enum how how = locate(rule, column, value);

	return need_value(cursor, how, *value, value);
}

/* Replaces the offset of an expression by its result. All but the CFA's start from the CFA. */
static SLOW_PATH stop_t need_expression(struct unspool_cursor *cursor, const struct rule *rule,
					unspool_addr *value)
{
	stop_t stop = HAS_EXPRESSIONS ? evaluate(cursor, rule, value) : UNSPOOL_STOP_CONFIGURED_OUT;

	return stop_at(cursor, stop, *value);
}

/*
 * A step by a floating frame record leaves SP unknown. If this function saves the frame pointer,
 * then its own points at that slot, which gives the CFA all the same.
 */
static void count_from_record(const struct unspool_cursor *cursor, struct rule *rule)
{
	if (USUALLY(has_column(&cursor->regs, COLUMN_SP)) || rule->cfa_column != COLUMN_SP ||
	    column_how(&rule->caller, COLUMN_FP) != HOW_OFFSET || !cursor->module)
		return;
	rule->cfa_column = COLUMN_FP;
	rule->cfa_offset = -rule->caller.value[COLUMN_FP];
	rule->caller.unsure |= !cursor->module->frame_pointers;
}

/* From here on, cfa_offset is the CFA itself. */
static stop_t find_cfa(struct unspool_cursor *cursor, struct rule *rule)
{
	unspool_addr base = cursor_sp(cursor);
	stop_t stop = 0;

	if (HAS_FRAME_POINTERS && UNSPOOL_ARCH_FLOATING_RECORD)
		count_from_record(cursor, rule);
	if (HAS_RICH_RULES && RARELY(rule->cfa_column == CFA_BY_EXPRESSION))
		return need_expression(cursor, rule, &rule->cfa_offset);
	if (!HAS_FAST || RARELY(rule->cfa_column != COLUMN_SP) ||
	    RARELY(!has_column(&cursor->regs, COLUMN_SP)))
		stop = need_own(cursor, rule->cfa_column, &base);
	rule->cfa_offset += base;
	return stop;
}

/* Works out a column that is not at an offset from the CFA, while the callee's registers last. */
static stop_t resolve_column(struct unspool_cursor *cursor, struct rule *rule, unsigned column)
{
	unspool_addr *value = &rule->caller.value[column];
	unsigned how = rule->caller.how[column];

	if (how == HOW_VAL_OFFSET) {
		*value += rule->cfa_offset;
		how = HOW_VALUE;
	} else if (how == HOW_REGISTER) {
		unspool_addr other = *value;

		how = own_how(cursor, other);
		if (how != HOW_LOST)
			*value = cursor->regs.value[other];
	} else if (how >= HOW_EXPRESSION) {
		stop_t stop = need_expression(cursor, rule, value);

		if (stop && (column == rule->return_column || column == COLUMN_SP))
			return stop;
		how = stop ? HOW_FAILED : how == HOW_EXPRESSION ? HOW_SAVED : HOW_VALUE;
	}
	rule->caller.how[column] = (uint8_t)how;
	return 0;
}

/*
 * After a pop, compilers leave the register's rule pointing below SP, where an interrupt may since
 * have written. The register itself has the value.
 */
static bool is_popped(const struct unspool_cursor *cursor, const struct rule *rule, unsigned column)
{
	unspool_addr slot;

	return cursor->regs.interrupted && locate(rule, column, &slot) == HOW_SAVED &&
	       slot < cursor_sp(cursor) && cursor_sp(cursor) <= rule->cfa_offset &&
	       (!HAS_TRAP_RULES || column < UNSPOOL_GENERAL_REGS) &&
	       (ONE_IMAGE || cursor->module) && !THE_MODULE(cursor->module).red_zone;
}

static SLOW_PATH stop_t resolve_columns(struct unspool_cursor *cursor, struct rule *rule)
{
	unsigned column;

	for_each_column(column, rule->caller.held) {
		stop_t stop = HAS_RICH_RULES ? resolve_column(cursor, rule, column) : 0;

		if (stop)
			return stop;
		if (is_popped(cursor, rule, column))
			drop_column(&rule->caller, column);
	}
	return 0;
}

static stop_t find_pc(struct unspool_cursor *cursor, const struct rule *rule, unspool_addr sp,
		      unspool_addr *pc)
{
	unsigned column = rule->return_column;
	bool named = column < COLUMN_NONE && has_column(&rule->caller, column);
	stop_t stop = USUALLY(named) ? need_callers(cursor, rule, column, pc)
				     : need_own(cursor, column, pc);

	if (RARELY(stop == UNSPOOL_STOP_LOST_REGISTER)) {
		/* The PCs-only walk marks the registers that it did not follow as failed. */
		bool exists = HAS_FAST_WALK && column_how(named ? &rule->caller : &cursor->regs,
							  column) == HOW_FAILED;

		return !exists && is_outermost(cursor, sp) ? UNSPOOL_STOP_COMPLETE
							   : UNSPOOL_STOP_NO_RETURN_ADDRESS;
	}
	/* A function that was jumped to on an empty stack. What lies above is not its caller. */
	if (!HAS_LINK_REGISTER && RARELY(cursor->where == cursor->stack.range.end) &&
	    has_top(cursor) && !rule->caller.interrupted)
		return UNSPOOL_STOP_COMPLETE;
	return stop;
}

static SLOW_PATH stop_t cross_trap(struct unspool_cursor *cursor, struct rule *rule,
				   unspool_addr pc, unspool_addr *sp)
{
	unspool_addr status;
	stop_t stop;

	if (HAS_TRAP_RULES && column_how(&rule->caller, COLUMN_STATUS) == HOW_LOST)
		return 0;
	stop = need_callers(cursor, rule, COLUMN_STATUS, &status);
	if (stop)
		return HAS_TRAP_RULES && stop == UNSPOOL_STOP_LOST_REGISTER ? 0 : stop;
	if (UNSPOOL_ARCH_SHORT_TRAPS && !has_column(&rule->caller, COLUMN_SP))
		arch_finish_trap(cursor, &status, sp);
	if (UNSPOOL_ARCH_STATUS_SAME_SP && !(status & UNSPOOL_ARCH_STATUS_SAME_SP) &&
	    !has_column(&rule->caller, COLUMN_SP))
		rule->caller.unsure = true;
	stop = arch_cross_trap(status, sp);
	if (!stop || (stop == UNSPOOL_STOP_USER_MODE && SPACE_NUMBER(cursor->space, user_mode)))
		return 0;
	return stop_at(cursor, stop, pc);
}

/* The columns that keep their values if the rule does not name them. */
static unspool_mask unchanged_columns(const struct rule *rule)
{
	if (RARELY(rule->flags & RULE_PARTIAL))
		return UNSPOOL_GLOBAL;
	if (HAS_TRAP_RULES && RARELY(rule->caller.interrupted))
		return ALL_COLUMNS & ~column_bit(COLUMN_STATUS);
	/* A helper that returns through another register leaves the link register alone. */
	return UNSPOOL_PRESERVED | column_bit(COLUMN_RETURN);
}

static void become_caller(struct unspool_cursor *cursor, const struct rule *rule, unspool_addr pc,
			  unspool_addr sp)
{
	struct unspool_regs *regs = &cursor->regs;
	unspool_mask unused = ~column_bit(rule->return_column), before = regs->held;
	unsigned column;

	regs->held &= unchanged_columns(rule) & unused;
	for_each_column(column, rule->caller.held & unused) {
		unspool_addr value;
		enum how how = locate(rule, column, &value);

		set_column(regs, column, how, value);
	}
	set_column(regs, COLUMN_SP, HOW_VALUE, sp);
	set_column(regs, COLUMN_PC, HOW_VALUE, pc);
	if (HAS_RICH_RULES)
		cursor->scratch = rule->flags & RULE_PARTIAL || rule->caller.interrupted
					  ? 0
					  : (cursor->scratch | before) & ~regs->held & unused;
	if (HAS_FRAME_POINTERS && RARELY(rule->flags & RULE_SP_FLOOR))
		drop_column(regs, COLUMN_SP);
	regs->interrupted = rule->caller.interrupted;
	regs->unsure |= rule->caller.unsure;
	cursor->source = rule->source;
}

static stop_t apply_rule(struct unspool_cursor *cursor, struct rule *rule)
{
	unspool_addr pc, sp;
	stop_t stop;

	if (RARELY(is_outermost_rule(rule)))
		return UNSPOOL_STOP_COMPLETE;
	stop = find_cfa(cursor, rule);
	if (!stop && (!(rule->flags & RULE_PLAIN_HINT) || RARELY(cursor->regs.interrupted)))
		stop = resolve_columns(cursor, rule);
	sp = rule->cfa_offset;
	if (!stop && RARELY(has_column(&rule->caller, COLUMN_SP)))
		stop = need_callers(cursor, rule, COLUMN_SP, &sp);
	if (!stop)
		stop = find_pc(cursor, rule, sp, &pc);
	if (RARELY(stop))
		return stop;

	if (UNSPOOL_ARCH_STATUS_THUMB && pc & 1)
		rule->flags |= RULE_INTO_THUMB;
	pc = arch_code_address(cursor->space, pc);
	if (RARELY(rule->caller.interrupted))
		stop = cross_trap(cursor, rule, pc, &sp);
	if (!stop)
		stop = admit_caller(cursor, rule, pc, sp);
	if (USUALLY(!stop))
		become_caller(cursor, rule, pc, sp);
	return stop;
}

INTERNAL stop_t follow_rule(struct unspool_cursor *cursor, struct rule *rule)
{
	stop_t stop = apply_rule(cursor, rule);

	if (RARELY(stop) && !has_own_address(stop))
		cursor->where = cursor_pc(cursor);
	return stop;
}
