// SPDX-License-Identifier: MIT
/* RISC-V: privilege modes and frame records. */
#include "../../core/code/code.h"
#include "../../core/walk/step.h"

#define STATUS_SPP 0x0100
#define STATUS_MPP 0x1800

INTERNAL unspool_addr arch_code_address(const struct unspool_space *space, unspool_addr pc)
{
	(void)space;
	return pc;
}

/*
 * One test serves mstatus and sstatus. MPP reads as zero in sstatus; and in an mstatus saved from
 * user mode SPP is clear, as the sret that went there left it.
 */
INTERNAL stop_t arch_cross_trap(unspool_addr status, unspool_addr *sp)
{
	(void)sp;
	if ((status & STATUS_MPP) == STATUS_MPP ||
	    (status & (STATUS_MPP | STATUS_SPP)) == STATUS_SPP)
		return UNSPOOL_STOP_NONE;
	return UNSPOOL_STOP_USER_MODE;
}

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
	} else if (!CONFIG_UNSPOOL_CODE_CHECKS || !code_record_gap(cursor, fp, back, &gap)) {
		gap = 0;
		rule->caller.unsure = true;
	}
	rule->cfa_offset = gap;
	rule_save(rule, COLUMN_RETURN, -(signed_addr)(gap + WORD_SIZE));
	rule_save(rule, COLUMN_FP, -(signed_addr)(gap + 2 * WORD_SIZE));
	return true;
}
