// SPDX-License-Identifier: MIT
/* Frame records. */
#include "../../core/base/arch.h"
#include "../../core/code/code.h"
#include "../../core/space/gate.h"

/*
 *		most functions		gcc's leaves
 *	s0 ->
 *		ra			caller's s0
 *		caller's s0
 *
 * s0 is the caller's SP, except that a variadic function keeps its register arguments in between.
 * That gap matters if the caller is unwound by a table, which counts from SP.
 */
INTERNAL bool arch_record_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	const struct unspool_module *caller = NULL;
	unspool_addr fp = 0, back = 0, gap = 0;

	if (gate_column(cursor, &cursor->regs, COLUMN_FP, &fp) &&
	    gate_word(cursor, fp - WORD_SIZE, &back))
		caller = unspool_find_module(cursor->space, back - 1);
	if (!caller && cursor->regs.interrupted) {
		set_column(&rule->caller, COLUMN_RETURN, HOW_REGISTER, COLUMN_RETURN);
		rule_save(rule, COLUMN_FP, -UNSPOOL_ADDR_SIZE);
		return true;
	}
	if (!caller || !has_tables(caller)) {
		rule->flags |= RULE_SP_FLOOR;
	} else if (!HAS_CODE_CHECKS || !code_record_gap(cursor, fp, back, &gap)) {
		gap = 0;
		rule->caller.unsure = true;
	}
	rule->cfa_offset = gap;
	rule_save(rule, COLUMN_RETURN, -(signed_addr)(gap + WORD_SIZE));
	rule_save(rule, COLUMN_FP, -(signed_addr)(gap + 2 * WORD_SIZE));
	return true;
}
