// SPDX-License-Identifier: MIT
/* i386 register numbers and names: the System V psABI, "DWARF Register Number Mapping". */
#include "../../core/base/arch.h"

INTERNAL const char *arch_column_names(void)
{
	/* clang-format off */
	return "eip\0" "eax\0" "ecx\0" "edx\0" "ebx\0" "esp\0" "ebp\0" "esi\0" "edi\0" " cs";
	/* clang-format on */
}

INTERNAL const struct register_names *arch_register_names(void)
{
	static const struct register_names names[] = {
		{ 9, 1, 0, "eflags" }, { 11, 8, 0, "st" },    { 21, 8, 0, "xmm" },
		{ 29, 8, 0, "mm" },    { 39, 1, 0, "mxcsr" }, { 40, 1, 0, "es" },
		{ 42, 1, 0, "ss" },    { 43, 1, 0, "ds" },    { 44, 1, 0, "fs" },
		{ 45, 1, 0, "gs" },    { 48, 1, 0, "tr" },    { 49, 1, 0, "ldtr" },
		{ 0, 0, 0, "" },
	};

	return names;
}
