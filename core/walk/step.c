// SPDX-License-Identifier: MIT
/* Choosing the rule for a frame, and what to do when there is none. */
#include "../code/code.h"
#include "step.h"

INTERNAL bool is_entry(const struct unspool_space *space, unspool_addr site)
{
	/* A pointer to a Thumb function is odd, and so is the start of a range made from one. */
	unspool_addr odd = arch_code_address(space, 1) ^ 1;

	return HAS_ENTRIES && FIND_RANGE(space, entries, entry_count, site | odd);
}

/* A user chooses its own PC and SP, so following them could forge a trace of the kernel. */
static bool starts_in_user_mode(const struct unspool_cursor *cursor)
{
	unspool_addr sp = 0;

	return cursor->source == UNSPOOL_SOURCE_START && !SPACE_NUMBER(cursor->space, user_mode) &&
	       column_how(&cursor->regs, COLUMN_STATUS) == HOW_VALUE &&
	       arch_cross_trap(cursor->regs.value[COLUMN_STATUS], &sp) == UNSPOOL_STOP_USER_MODE;
}

static stop_t boundary_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	stop_t stop;

	rule_init(rule, UNSPOOL_SOURCE_HARDWARE);
	stop = arch_boundary_rule(cursor_pc(cursor), rule);
	/* The return address that a reset leaves is also what erased memory holds. */
	if (stop == UNSPOOL_STOP_COMPLETE && !is_outermost(cursor, cursor_sp(cursor)))
		return UNSPOOL_STOP_NO_MODULE;
	return stop;
}

/* A branch that lost these status bits faulted on arrival, so the code there has made no frame. */
static bool cannot_run(const struct unspool_cursor *cursor)
{
	unspool_addr status;

	return UNSPOOL_ARCH_STATUS_RUNS &&
	       gate_column(cursor, &cursor->regs, COLUMN_STATUS, &status) &&
	       !(status & UNSPOOL_ARCH_STATUS_RUNS);
}

static SLOW_PATH void review_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	if (rule->caller.interrupted || rule->flags & RULE_PROVEN)
		return;
	if (HAS_CODE_CHECKS)
		code_review_rule(cursor, rule);
	else if (UNSPOOL_ARCH_FALSE_EPILOGUES && rule->cfa_offset)
		rule->caller.unsure = true;
}

/* A packed table that cannot be used cannot say where its module's code is, either. */
static SLOW_PATH stop_t why_no_module(const struct unspool_space *space)
{
#if HAS_PACKED && !ONE_IMAGE
	const struct unspool_module *module = space->modules;

	for (size_t count = space->module_count; count--; module++) {
		stop_t stop =
			bytes_size(&module->packed) && !module->text.end ? packed_check(module) : 0;

		if (stop)
			return stop;
	}
#else
	(void)space;
#endif
	return UNSPOOL_STOP_NO_MODULE;
}

static stop_t find_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	const struct unspool_space *space = cursor->space;
	bool interrupted = cursor->regs.interrupted;
	unspool_addr site = call_site(&cursor->regs);
	const struct unspool_stub *stub;
	stop_t stop;

	if (RARELY(starts_in_user_mode(cursor)))
		return UNSPOOL_STOP_USER_MODE;
	if (at_boundary(cursor))
		return boundary_rule(cursor, rule);
	if (RARELY(is_entry(space, site)))
		return UNSPOOL_STOP_COMPLETE;
	stub = find_stub(space, site);
	if (RARELY(stub))
		return stub_rule(cursor, stub, rule);
	if (RARELY(!cursor->module))
		return why_no_module(space);
	if (RARELY(interrupted) && cannot_run(cursor))
		return UNSPOOL_STOP_NO_RULE;

	stop = source_rule(space, cursor->module, site, interrupted, rule);
	if (!stop && RARELY(interrupted))
		review_rule(cursor, rule);
	if (!stop && RARELY(is_handlers_rule(rule)))
		rule->caller.unsure = true;
	return stop;
}

/* Follows a rule from a table or a declaration. A guess that fails is as good as no rule. */
static stop_t follow_found(struct unspool_cursor *cursor, struct rule *rule, bool *has_no_rule)
{
	bool is_guess = rule->caller.unsure;
	stop_t stop = follow_rule(cursor, rule);

	if (USUALLY(!is_guess))
		return stop;
	/* A declared stub keeps no frame record, whatever the rest of its module does. */
	*has_no_rule = stop != UNSPOOL_STOP_LOST_REGISTER &&
		       !(HAS_STUBS && rule->source == UNSPOOL_SOURCE_STUB);
	/* A guess cannot vouch that nothing is missing from a sure trace. */
	return stop == UNSPOOL_STOP_COMPLETE && !cursor->regs.unsure ? UNSPOOL_STOP_UNSURE : stop;
}

/* Moves to the caller, by the rule for the frame or else by whatever other means there is. */
static stop_t leave_frame(struct unspool_cursor *cursor, struct rule *rule)
{
	stop_t stop = find_rule(cursor, rule);
	bool has_no_rule = is_missing_rule(stop) && !at_boundary(cursor), counts_from_sp = true;

	if (!HAS_FALLBACKS && has_no_rule && cursor->regs.interrupted &&
	    (!UNSPOOL_ARCH_LOSES_PC || has_column(&cursor->regs, COLUMN_RETURN))) {
		link_rule(cursor, rule);
		stop = 0;
	}
	if (USUALLY(!stop)) {
		/* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult) */
		counts_from_sp = rule->cfa_column == COLUMN_SP;
		stop = follow_found(cursor, rule, &has_no_rule);
		if (USUALLY(!stop))
			return 0;
	}
	if (HAS_FALLBACKS && has_no_rule && !is_normal_end(stop) &&
	    step_without_table(cursor, rule, &stop))
		return 0;

	/* Nothing is above an empty stack, unless a rule leads to another. */
	if (counts_from_sp && at_top(cursor) && (is_missing_rule(stop) || is_missing_caller(stop)))
		return stop_at(cursor, UNSPOOL_STOP_COMPLETE, cursor_pc(cursor));
	return stop;
}

enum code_kind {
	CODE_FRAMELESS, /* or without a rule */
	CODE_FRAMED,	/* its return address is saved in a frame */
	CODE_OUTERMOST,
	CODE_TRAP, /* a trampoline or a declared stub */
};

static APART enum code_kind code_at(const struct unspool_cursor *cursor, unspool_addr site,
				    struct rule *rule)
{
	enum how how;

	if (find_stub(cursor->space, site))
		return CODE_TRAP;
	if (is_entry(cursor->space, site))
		return CODE_OUTERMOST;
	if (source_rule(cursor->space, cursor->module, site, false, rule))
		return CODE_FRAMELESS;
	if (HAS_TRAP_RULES && rule->caller.interrupted)
		return CODE_TRAP;
	how = column_how(&rule->caller, rule->return_column);
	if (how == HOW_UNDEFINED)
		return CODE_OUTERMOST;
	return how == HOW_OFFSET && (HAS_LINK_REGISTER || rule->cfa_column != COLUMN_SP ||
				     rule->cfa_offset != WORD_SIZE)
		       ? CODE_FRAMED
		       : CODE_FRAMELESS;
}

/*
 * The cursor has come to a return address that follows no call, or that lies at the top of its
 * stack with no room for a frame. It may be:
 *
 *	a signal trampoline or a declared stub		the frame is true
 *	start-up code, or the inside of an entry	the same
 *	what a new task was given in place of one	no frame, and a complete trace
 *	a pointer to a function				the stack is damaged
 *	the middle of a function			damage, or assembly that links by hand
 */
static SLOW_PATH stop_t judge_return(struct unspool_cursor *cursor, bool is_called,
				     struct rule *rule)
{
	unspool_addr pc = cursor_pc(cursor);
	enum code_kind before = code_at(cursor, pc - 1, rule), here;

	if (before == CODE_TRAP ||
	    (is_called && (before != CODE_FRAMED || rule->cfa_column != COLUMN_SP)))
		return 0;
	here = code_at(cursor, pc, rule);
	if (before == CODE_OUTERMOST && here == CODE_OUTERMOST)
		return 0;
	if (is_outermost(cursor, cursor_sp(cursor)) && !(is_called && here == CODE_FRAMED))
		return UNSPOOL_STOP_COMPLETE;
	cursor->regs.unsure = true;
	return here == CODE_FRAMED ? 0 : stop_at(cursor, UNSPOOL_STOP_NOT_A_RETURN, pc);
}

INTERNAL stop_t check_return(struct unspool_cursor *cursor, struct rule *scratch)
{
	bool is_called;

	if (RARELY(cursor->regs.interrupted) || RARELY(!cursor->module))
		return 0;
	is_called = check_call_in(cursor->space, cursor->module, cursor_pc(cursor)) != CALL_ABSENT;
	if (USUALLY(is_called) && USUALLY(!at_top(cursor)))
		return 0;
	return judge_return(cursor, is_called, scratch);
}

/* Many an instruction of one set looks like a call of the other. */
static bool lacks_call_in_own_set(const struct unspool_cursor *cursor, const struct rule *rule)
{
#if UNSPOOL_ARCH_STATUS_THUMB
	call_bytes code;

	return !cursor->regs.interrupted && cursor->module &&
	       unspool_read(cursor->space, cursor_pc(cursor) - sizeof(code), &code, sizeof(code)) &&
	       !arch_is_call_in_set(code, rule->flags & RULE_INTO_THUMB);
#else
	(void)cursor, (void)rule;
	return false;
#endif
}

INTERNAL stop_t step(struct unspool_cursor *cursor)
{
	unspool_addr pc = cursor_pc(cursor);
	struct rule rule;
	stop_t stop;

	feed_watchdog(cursor->space);
	cursor->where = pc;
	stop = leave_frame(cursor, &rule);
	if (RARELY(stop))
		return stop;
	cursor->where = pc;
	if (UNSPOOL_ARCH_STATUS_THUMB && lacks_call_in_own_set(cursor, &rule))
		return judge_return(cursor, false, &rule);
	return check_return(cursor, &rule);
}
