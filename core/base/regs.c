// SPDX-License-Identifier: MIT
#include "arch.h"
#include "regs-layout.h"

_Static_assert(offsetof(struct unspool_regs, value) == (size_t)REGS_VALUE(0) &&
		       offsetof(struct unspool_regs, how) == REGS_HOW &&
		       offsetof(struct unspool_regs, unsure) == REGS_HOW + REGS_HOW_SIZE - 1,
	       "regs-layout.h is out of date");

UNSPOOL_API void unspool_regs_clear(struct unspool_regs *regs)
{
	clear_regs(regs);
}

UNSPOOL_API void unspool_regs_set(struct unspool_regs *regs, unsigned dwarf_number,
				  unspool_addr value)
{
	unsigned column = column_of(dwarf_number);

	if (column != COLUMN_NONE)
		set_column(regs, column, HOW_VALUE, value);
}

UNSPOOL_API void unspool_regs_set_pc(struct unspool_regs *regs, unspool_addr pc, bool interrupted)
{
	set_column(regs, COLUMN_PC, HOW_VALUE, pc);
	regs->interrupted = interrupted;
}

UNSPOOL_API void unspool_regs_set_overflowed(struct unspool_regs *regs)
{
	regs->held |= REGS_OVERFLOWED;
}

UNSPOOL_API bool unspool_regs_get(const struct unspool_regs *regs, unsigned dwarf_number,
				  unspool_addr *value)
{
	unsigned column = column_of(dwarf_number);

	if (column_how(regs, column) != HOW_VALUE)
		return false;
	*value = regs->value[column];
	return true;
}
