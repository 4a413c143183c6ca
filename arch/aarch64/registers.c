// SPDX-License-Identifier: MIT
/* AArch64's registers, by DWARF number. */
#include "../../core/base/arch.h"

INTERNAL const struct register_names *arch_register_names(void)
{
	static const struct register_names names[] = {
		{ 0, 31, 0, "x" },
		{ UNSPOOL_REG_SP, 1, 0, "sp" },
		{ UNSPOOL_REG_PC, 1, 0, "pc" },
		{ UNSPOOL_REG_ELR, 1, 0, "elr" },
		{ 34, 1, 0, "ra_sign" },
		{ 46, 1, 0, "vg" },
		{ 47, 1, 0, "ffr" },
		{ 48, 16, 0, "p" },
		{ 64, 32, 0, "v" },
		{ 96, 32, 0, "z" },
		{ UNSPOOL_REG_STATUS, 1, 0, "spsr" },
		{ 0, 0, 0, "" },
	};

	return names;
}
