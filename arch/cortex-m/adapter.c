// SPDX-License-Identifier: MIT
/* Registers from an exception, by the same rule that a walk crosses one with. */
#include <unspool/trap.h>

#include "../../core/walk/gate.h"
#include "../../core/base/arch.h"
#include "exception.h"

static bool read_stacked(const struct unspool_space *space, unspool_addr slot, unspool_addr *value)
{
#ifndef UNSPOOL_FOREIGN
	if (!space) {
		*value = gate_load(slot);
		return true;
	}
#endif
	return unspool_read(space, slot, value, sizeof(*value));
}

UNSPOOL_API bool unspool_regs_from_exception(struct unspool_regs *regs,
					     const struct unspool_space *space,
					     const struct unspool_exception *exception)
{
	unspool_addr sp = exception->psp, value;
	struct rule rule;
	unsigned column;
	bool whole = true;

	unspool_regs_clear(regs);
	for (column = 0; column < COUNT_OF(exception->r4_r11); column++)
		unspool_regs_set(regs, UNSPOOL_REG_R4 + column, exception->r4_r11[column]);
	if (!(exception->exc_return & EXC_RETURN_SPSEL)) {
		unspool_regs_set(regs, UNSPOOL_REG_PSP, sp);
		sp = exception->msp;
	}

	regs->value[COLUMN_PC] = exception->exc_return;
	rule_init(&rule, UNSPOOL_SOURCE_HARDWARE);
	if (arch_boundary_rule(regs, &rule)) {
		/* A walk from here says why there is no frame to read. */
		unspool_regs_set(regs, UNSPOOL_REG_SP, sp);
		unspool_regs_set_pc(regs, exception->exc_return, false);
		return false;
	}
	sp += rule.cfa_offset;
	for_each_column(column, rule.caller.held) {
		if (read_stacked(space, sp + rule.caller.value[column], &value))
			set_column(regs, column, HOW_VALUE, value);
		else
			whole = false;
	}
	if (whole)
		arch_cross_trap(regs->value[COLUMN_STATUS], &sp);
	unspool_regs_set(regs, UNSPOOL_REG_SP, sp);
	unspool_regs_set_pc(regs, whole ? regs->value[COLUMN_PC] : UNSPOOL_PC_UNKNOWN, true);
	regs->unsure = !whole;
	return whole;
}
