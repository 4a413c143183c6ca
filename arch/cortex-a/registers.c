// SPDX-License-Identifier: MIT
#include "../arm/registers.c"

INTERNAL const char *arch_column_names(void)
{
	return ARM_COLUMN_NAMES "cpsr";
}
