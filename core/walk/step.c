// SPDX-License-Identifier: MIT
/* Choosing the rule for a frame, and what to do when there is none. */
#include "../code/code.h"
#include "step.h"

INTERNAL bool is_entry(const struct unspool_space *space, unspool_addr site)
{
	/* A pointer to a Thumb function is odd, and so is the start of a range made from one. */
	unspool_addr odd = arch_code_address(space, 1) ^ 1;

	return CONFIG_UNSPOOL_ENTRIES && FIND_RANGE(space->entries, space->entry_count, site | odd);
}

/* A user chooses its own PC and SP, so following them could forge a trace of the kernel. */
static bool starts_in_user_mode(const struct unspool_cursor *cursor)
{
	unspool_addr sp = 0;

	return cursor->source == UNSPOOL_SOURCE_START && !cursor->space->user_mode &&
	       column_how(&cursor->regs, COLUMN_STATUS) == HOW_VALUE &&
	       arch_cross_trap(cursor->regs.value[COLUMN_STATUS], &sp) == UNSPOOL_STOP_USER_MODE;
}

static stop_t boundary_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	stop_t stop;

	rule_init(rule, UNSPOOL_SOURCE_HARDWARE);
	stop = arch_boundary_rule(&cursor->regs, rule);
	/* The return address that a reset leaves is also what erased memory holds. */
	if (stop == UNSPOOL_STOP_COMPLETE && cursor->has_top &&
	    !is_outermost(cursor, cursor_sp(cursor)))
		return UNSPOOL_STOP_NO_MODULE;
	return stop;
}

static SLOW_PATH void review_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	unspool_addr status;

	/* However true the rule is, the code here has not made its frame. */
	if (UNSPOOL_ARCH_STATUS_RUNS &&
	    gate_column(cursor, &cursor->regs, COLUMN_STATUS, &status) &&
	    !(status & UNSPOOL_ARCH_STATUS_RUNS)) {
		guess_link(rule);
		return;
	}
	if (rule->caller.interrupted || rule->flags & RULE_PROVEN)
		return;
	if (CONFIG_UNSPOOL_CODE_CHECKS)
		code_review_rule(cursor, rule);
	else if (UNSPOOL_ARCH_FALSE_EPILOGUES && rule->cfa_offset)
		rule->caller.unsure = true;
}

/* A packed table that cannot be used cannot say where its module's code is, either. */
static SLOW_PATH stop_t why_no_module(const struct unspool_space *space)
{
#if CONFIG_UNSPOOL_PACKED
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

static APART stop_t find_rule(const struct unspool_cursor *cursor, struct rule *rule)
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

	stop = source_rule(space, cursor->module, site, interrupted, rule);
	if (HAS_RICH_RULES && !stop && RARELY(interrupted))
		review_rule(cursor, rule);
	if (!stop && RARELY(is_handlers_rule(rule)))
		rule->caller.unsure = true;
	return stop;
}

static bool finds_no_caller(stop_t stop)
{
	return stop >= UNSPOOL_STOP_NO_TABLES && stop <= UNSPOOL_STOP_BAD_FRAME_POINTER;
}

static bool is_worth_a_scan(const struct unspool_cursor *cursor, stop_t stop)
{
	return CONFIG_UNSPOOL_SCAN && cursor->options && cursor->options->scan &&
	       stop >= UNSPOOL_STOP_NO_TABLES && stop < UNSPOOL_STOP_NO_REGISTERS &&
	       stop != UNSPOOL_STOP_STACK_SWITCHES;
}

/* Follows a rule from a table or a declaration. A guess that fails is as good as no rule. */
static stop_t follow_found(struct unspool_cursor *cursor, struct rule *rule, bool *has_no_rule)
{
	bool is_guess = rule->caller.unsure;
	stop_t stop = follow_rule(cursor, rule);

	/* A declared stub keeps no frame record, whatever the rest of its module does. */
	*has_no_rule = is_guess && stop != UNSPOOL_STOP_LOST_REGISTER &&
		       !(CONFIG_UNSPOOL_STUBS && rule->source == UNSPOOL_SOURCE_STUB);
	/* A guess cannot vouch that nothing is missing from a sure trace. */
	return is_guess && stop == UNSPOOL_STOP_COMPLETE && !cursor->regs.unsure
		       ? UNSPOOL_STOP_UNSURE
		       : stop;
}

/* Follows the rule that find_rule() gave, or looks for a way past its reason to @stop. */
static SLOW_PATH FLATTEN stop_t finish_step(struct unspool_cursor *cursor, struct rule *rule,
					    stop_t stop)
{
	bool has_no_rule, counts_from_sp = true;

	has_no_rule = is_missing_rule(stop) && !at_boundary(cursor);
	if (!HAS_FALLBACKS && has_no_rule && cursor->regs.interrupted) {
		guess_link(rule); /* all that is left of fallback.c */
		stop = 0;
	}
	if (!stop) {
		/* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult) */
		counts_from_sp = rule->cfa_column == COLUMN_SP;
		stop = follow_found(cursor, rule, &has_no_rule);
		if (!stop)
			return 0;
	}
	if (HAS_FALLBACKS && has_no_rule && stop >= UNSPOOL_STOP_UNSURE &&
	    step_without_table(cursor, rule, &stop))
		return 0;

	/* Nothing is above an empty stack, unless a rule leads to another. */
	if (counts_from_sp && at_top(cursor) && finds_no_caller(stop))
		return stop_at(cursor, UNSPOOL_STOP_COMPLETE, cursor_pc(cursor));
	return is_worth_a_scan(cursor, stop) && step_by_scan(cursor, rule) ? 0 : stop;
}

INTERNAL stop_t step(struct unspool_cursor *cursor)
{
	struct rule rule;
	stop_t stop;

	cursor->where = cursor_pc(cursor);
	stop = find_rule(cursor, &rule);
	if (CONFIG_UNSPOOL_FAST && USUALLY(!stop) && USUALLY(follow_plain(cursor, &rule)))
		return 0;
	return finish_step(cursor, &rule, stop);
}
