// SPDX-License-Identifier: MIT
#include "../arm/registers.c"

INTERNAL unsigned arch_dwarf_number(unsigned column)
{
	if (column == COLUMN_PC)
		return UNSPOOL_REG_PC;
	return column == COLUMN_STATUS ? UNSPOOL_REG_XPSR : UNSPOOL_REG_PSP;
}

INTERNAL const char *arch_column_names(void)
{
	return ARM_COLUMN_NAMES "psp\0xpsr";
}
