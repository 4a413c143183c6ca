// SPDX-License-Identifier: MIT
/* x86_64 return addresses, trap frames and frame records. */
#include "../../core/base/arch.h"

#define SELECTOR_PRIVILEGE 3

INTERNAL unspool_addr arch_code_address(const struct unspool_space *space, unspool_addr pc)
{
	(void)space;
	return pc;
}

INTERNAL bool arch_is_boundary(unspool_addr pc)
{
	(void)pc;
	return false;
}

INTERNAL stop_t arch_boundary_rule(const struct unspool_regs *regs, struct rule *rule)
{
	(void)regs, (void)rule;
	return UNSPOOL_STOP_BAD_TRAP_FRAME;
}

INTERNAL stop_t arch_cross_trap(unspool_addr status, unspool_addr *sp)
{
	(void)sp;
	return status & SELECTOR_PRIVILEGE ? UNSPOOL_STOP_USER_MODE : 0;
}

/*
 *	rbp + 16	the caller's SP
 *	rbp + 8		return address
 *	rbp		the caller's rbp
 */
INTERNAL bool arch_record_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	(void)cursor;
	rule->cfa_offset = 16;
	rule_save(rule, COLUMN_PC, -8);
	rule_save(rule, COLUMN_FP, -16);
	return true;
}
