// SPDX-License-Identifier: MIT
/* Choosing the rule for a frame, and what to do when there is none. */
#include "step.h"

static bool is_entry(const struct unspool_space *space, unspool_addr site)
{
	for (size_t n = 0; n < space->entry_count; n++) {
		const struct unspool_range *entry = &space->entries[n];

		/* A pointer to a Thumb function is odd. */
		if (site >= arch_code_address(space, entry->start) &&
		    site < arch_code_address(space, entry->end))
			return true;
	}
	return false;
}

/* A packed table that cannot be used cannot say where its module's code is, either. */
static stop_t why_no_module(const struct unspool_space *space)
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

static stop_t find_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	const struct unspool_space *space = cursor->space;
	bool interrupted = cursor->regs.interrupted;
	unspool_addr site = call_site(&cursor->regs);
	const struct unspool_stub *stub;
	stop_t stop;

	if (arch_is_boundary(cursor_pc(cursor))) {
		rule_init(rule, UNSPOOL_SOURCE_HARDWARE);
		return arch_boundary_rule(&cursor->regs, rule);
	}
	if (is_entry(space, site))
		return UNSPOOL_STOP_COMPLETE;
	stub = CONFIG_UNSPOOL_STUBS ? find_stub(space, site) : NULL;
	if (stub)
		return stub_rule(cursor, stub, rule);
	if (!cursor->module)
		return why_no_module(space);

	stop = source_rule(space, cursor->module, site, interrupted, rule);
	if (CONFIG_UNSPOOL_CODE_CHECKS && !stop && interrupted && !rule->caller.interrupted &&
	    !(rule->flags & RULE_PROVEN))
		arch_review_rule(cursor, rule);
	return stop;
}

static bool is_missing_rule(stop_t stop)
{
	return stop >= UNSPOOL_STOP_NO_TABLES && stop <= UNSPOOL_STOP_NO_MODULE;
}

static bool is_worth_a_scan(const struct unspool_cursor *cursor, stop_t stop)
{
	return CONFIG_UNSPOOL_SCAN && cursor->options && cursor->options->scan &&
	       stop >= UNSPOOL_STOP_NO_TABLES && stop < UNSPOOL_STOP_NO_REGISTERS &&
	       stop != UNSPOOL_STOP_STACK_SWITCHES;
}

INTERNAL stop_t step(struct unspool_cursor *cursor)
{
	struct rule rule;
	bool has_no_rule;
	stop_t stop;

	cursor->end.where = cursor_pc(cursor);
	stop = find_rule(cursor, &rule);
	has_no_rule = is_missing_rule(stop);
	if (!stop) {
		has_no_rule = rule.caller.unsure;
		stop = follow_rule(cursor, &rule);
		if (!stop)
			return 0;
		/* A guess cannot vouch that nothing is missing from a sure trace. */
		if (has_no_rule && stop == UNSPOOL_STOP_COMPLETE && !cursor->regs.unsure)
			stop = UNSPOOL_STOP_UNSURE;
	}
	if (has_no_rule && stop >= UNSPOOL_STOP_UNSURE && step_without_table(cursor, &rule, &stop))
		return 0;
	return is_worth_a_scan(cursor, stop) && step_by_scan(cursor, &rule) ? 0 : stop;
}
