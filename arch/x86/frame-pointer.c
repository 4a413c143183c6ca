// SPDX-License-Identifier: MIT
/* Frame records. */
#include "../../core/base/arch.h"
#include "../../core/space/gate.h"

#define RECORD_SIZE (2 * WORD_SIZE)

/* Much i386 code keeps to the older ABI, which aligns SP only to a word. */
#define CALL_ALIGNMENT (WORD_SIZE == 8 ? 16 : 4)

/* Any saved register may point just above a return address, so this asks for more than that. */
static bool is_true_cfa(const struct unspool_cursor *cursor, unspool_addr fp, unspool_addr cfa)
{
	unspool_addr aligned = fp + RECORD_SIZE, alignment = aligned & -aligned, original, copy,
		     callers_fp;

	return cfa % CALL_ALIGNMENT == 0 && cfa - WORD_SIZE - aligned < alignment &&
	       gate_word(cursor, fp, &callers_fp) && (callers_fp >= cfa || callers_fp < fp) &&
	       gate_word(cursor, cfa - WORD_SIZE, &original) &&
	       gate_word(cursor, fp + WORD_SIZE, &copy) && copy == original;
}

/*
 * Where gcc must both realign the stack and allocate on it, the record sits below the padding and
 * has a copy of the return address. The CFA is in another frame register, which is then pushed with
 * the other saved registers. Returns that CFA, or 0.
 */
static NOINLINE unspool_addr realigned_cfa(const struct unspool_cursor *cursor, unspool_addr fp)
{
	enum {
		MIN_ALIGNMENT = 4 * WORD_SIZE,
		MAX_PUSHES = 6
	};
	unspool_addr cfa;
	unsigned column;

	if ((fp + RECORD_SIZE) % MIN_ALIGNMENT)
		return 0;
	for_each_column(column, UNSPOOL_ARCH_FRAME_REGS & ~column_bit(COLUMN_FP))
		if (gate_column(cursor, &cursor->regs, column, &cfa) &&
		    is_true_cfa(cursor, fp, cfa))
			return cfa;
	for (unspool_addr slot = fp - WORD_SIZE;
	     slot >= cursor_sp(cursor) && fp - slot <= WORD_SIZE * MAX_PUSHES; slot -= WORD_SIZE)
		if (gate_word(cursor, slot, &cfa) && is_true_cfa(cursor, fp, cfa))
			return cfa;
	return 0;
}

/*
 *	FP + 2 words	the caller's SP
 *	FP + 1 word	return address
 *	FP		the caller's FP
 */
INTERNAL bool arch_record_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	unspool_addr fp, sp;

	rule->cfa_offset = RECORD_SIZE;
	rule_save(rule, COLUMN_PC, -UNSPOOL_ADDR_SIZE);
	rule_save(rule, COLUMN_FP, -2 * UNSPOOL_ADDR_SIZE);
	if (gate_column(cursor, &cursor->regs, COLUMN_FP, &fp)) {
		sp = realigned_cfa(cursor, fp);
		if (sp)
			set_column(&rule->caller, COLUMN_SP, HOW_VALUE, sp);
	}
	return true;
}
