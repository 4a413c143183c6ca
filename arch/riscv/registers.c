// SPDX-License-Identifier: MIT
/* RISC-V's registers, by DWARF number. */
#include "../../core/base/arch.h"

INTERNAL const struct register_names *arch_register_names(void)
{
	static const struct register_names names[] = {
		{ 0, 1, 0, "zero" },
		{ UNSPOOL_REG_RA, 1, 0, "ra" },
		{ UNSPOOL_REG_SP, 1, 0, "sp" },
		{ UNSPOOL_REG_GP, 1, 0, "gp" },
		{ UNSPOOL_REG_TP, 1, 0, "tp" },
		{ UNSPOOL_REG_T0, 3, 0, "t" },
		{ UNSPOOL_REG_S0, 2, 0, "s" },
		{ UNSPOOL_REG_A0, 8, 0, "a" },
		{ UNSPOOL_REG_S2, 10, 2, "s" },
		{ UNSPOOL_REG_T3, 4, 3, "t" },
		{ 32, 8, 0, "ft" },
		{ 40, 2, 0, "fs" },
		{ 42, 8, 0, "fa" },
		{ 50, 10, 2, "fs" },
		{ 60, 4, 8, "ft" },
		{ UNSPOOL_REG_PC, 1, 0, "pc" },
		{ 96, 32, 0, "v" },
		{ UNSPOOL_REG_SEPC, 1, 0, "sepc" },
		{ UNSPOOL_REG_STATUS, 1, 0, "status" },
		{ UNSPOOL_REG_MEPC, 1, 0, "mepc" },
		{ UNSPOOL_REG_VLENB, 1, 0, "vlenb" },
		{ 0, 0, 0, "" },
	};

	return names;
}
