// SPDX-License-Identifier: MIT
#include "../../core/base/arch.h"

INTERNAL unsigned arch_dwarf_number(unsigned column)
{
	if (column == COLUMN_PC)
		return UNSPOOL_REG_PC;
	return column == COLUMN_STATUS ? UNSPOOL_REG_XPSR : UNSPOOL_REG_PSP;
}

INTERNAL const struct register_names *arch_register_names(void)
{
	static const struct register_names names[] = {
		{ UNSPOOL_REG_SP, 1, 0, "sp" },
		{ UNSPOOL_REG_LR, 1, 0, "lr" },
		{ UNSPOOL_REG_PC, 1, 0, "pc" },
		{ UNSPOOL_REG_XPSR, 1, 0, "xpsr" },
		{ UNSPOOL_REG_PSP, 1, 0, "psp" },
		{ 64, 32, 0, "s" },
		{ 256, 32, 0, "d" },
		{ 0, 0, 0, "" },
	};

	return names;
}
