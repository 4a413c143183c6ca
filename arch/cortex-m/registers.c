// SPDX-License-Identifier: MIT
#include "../../core/base/arch.h"

INTERNAL unsigned arch_dwarf_number(unsigned column)
{
	if (column == COLUMN_PC)
		return UNSPOOL_REG_PC;
	return column == COLUMN_STATUS ? UNSPOOL_REG_XPSR : UNSPOOL_REG_PSP;
}

INTERNAL const char *arch_column_names(void)
{
	/* clang-format off */
	return " pc\0" " r0\0" " r1\0" " r2\0" " r3\0" " r4\0" " r5\0" " r6\0" " r7\0" " r8\0"
	       " r9\0" "r10\0" "r11\0" "r12\0" " sp\0" " lr\0" "psp\0" "xpsr";
	/* clang-format on */
}

INTERNAL const struct register_names *arch_register_names(void)
{
	static const struct register_names names[] = {
		{ 64, 32, 0, "s" },
		{ 256, 32, 0, "d" },
		{ 0, 0, 0, "" },
	};

	return names;
}
