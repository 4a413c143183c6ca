// SPDX-License-Identifier: MIT
/* AArch64's registers, by DWARF number. */
#include "../../core/base/arch.h"

INTERNAL const char *arch_column_names(void)
{
	/* clang-format off */
	return " pc\0" " x0\0" " x1\0" " x2\0" " x3\0" " x4\0" " x5\0" " x6\0" " x7\0" " x8\0"
	       " x9\0" "x10\0" "x11\0" "x12\0" "x13\0" "x14\0" "x15\0" "x16\0" "x17\0" "x18\0"
	       "x19\0" "x20\0" "x21\0" "x22\0" "x23\0" "x24\0" "x25\0" "x26\0" "x27\0" "x28\0"
	       "x29\0" "x30\0" " sp\0" "spsr";
	/* clang-format on */
}

INTERNAL const struct register_names *arch_register_names(void)
{
	static const struct register_names names[] = {
		{ UNSPOOL_REG_ELR, 1, 0, "elr" },
		{ 34, 1, 0, "ra_sign" },
		{ 46, 1, 0, "vg" },
		{ 47, 1, 0, "ffr" },
		{ 48, 16, 0, "p" },
		{ 64, 32, 0, "v" },
		{ 96, 32, 0, "z" },
		{ 0, 0, 0, "" },
	};

	return names;
}
