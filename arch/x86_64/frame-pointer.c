// SPDX-License-Identifier: MIT
/* Frame records. */
#include "../../core/base/arch.h"
#include "../../core/space/gate.h"

/* Any saved register may point just above a return address, so this asks for more than that. */
static bool is_true_cfa(const struct unspool_cursor *cursor, unspool_addr fp, unspool_addr cfa)
{
	unspool_addr aligned = fp + 16, alignment = aligned & -aligned, original, copy, callers_fp;

	return cfa % 16 == 0 && cfa - 8 - aligned < alignment &&
	       gate_word(cursor, fp, &callers_fp) && (callers_fp >= cfa || callers_fp < fp) &&
	       gate_word(cursor, cfa - 8, &original) && gate_word(cursor, fp + 8, &copy) &&
	       copy == original;
}

/*
 * Where gcc must both realign the stack and allocate on it, the record sits below the padding and
 * has a copy of the return address. The CFA is in r10 or r13, which is then pushed with the other
 * saved registers. Returns that CFA, or 0.
 */
static NOINLINE unspool_addr realigned_cfa(const struct unspool_cursor *cursor, unspool_addr fp)
{
	enum {
		MIN_ALIGNMENT = 32,
		MAX_PUSHES = 6
	};
	unspool_addr cfa;
	unsigned column;

	if ((fp + 16) % MIN_ALIGNMENT)
		return 0;
	for_each_column(column, column_bit(UNSPOOL_REG_R10) | column_bit(UNSPOOL_REG_R13))
		if (gate_column(cursor, &cursor->regs, column, &cfa) &&
		    is_true_cfa(cursor, fp, cfa))
			return cfa;
	for (unspool_addr slot = fp - 8; slot >= cursor_sp(cursor) && fp - slot <= 8 * MAX_PUSHES;
	     slot -= 8)
		if (gate_word(cursor, slot, &cfa) && is_true_cfa(cursor, fp, cfa))
			return cfa;
	return 0;
}

/*
 *	rbp + 16	the caller's SP
 *	rbp + 8		return address
 *	rbp		the caller's rbp
 */
INTERNAL bool arch_record_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	unspool_addr fp, sp;

	rule->cfa_offset = 16;
	rule_save(rule, COLUMN_PC, -8);
	rule_save(rule, COLUMN_FP, -16);
	if (gate_column(cursor, &cursor->regs, COLUMN_FP, &fp)) {
		sp = realigned_cfa(cursor, fp);
		if (sp)
			set_column(&rule->caller, COLUMN_SP, HOW_VALUE, sp);
	}
	return true;
}
