// SPDX-License-Identifier: MIT
/* RISC-V's registers, by DWARF number. */
#include "../../core/base/arch.h"

INTERNAL const char *arch_column_names(void)
{
	/* clang-format off */
	return " pc\0" "zero\0" " ra\0" " sp\0" " gp\0" " tp\0" " t0\0" " t1\0" " t2\0"
	       " s0\0" " s1\0" " a0\0" " a1\0" " a2\0" " a3\0" " a4\0" " a5\0" " a6\0" " a7\0"
	       " s2\0" " s3\0" " s4\0" " s5\0" " s6\0" " s7\0" " s8\0" " s9\0" "s10\0" "s11\0"
	       " t3\0" " t4\0" " t5\0" " t6\0" "status";
	/* clang-format on */
}

INTERNAL const struct register_names *arch_register_names(void)
{
	static const struct register_names names[] = {
		{ 32, 8, 0, "ft" },
		{ 40, 2, 0, "fs" },
		{ 42, 8, 0, "fa" },
		{ 50, 10, 2, "fs" },
		{ 60, 4, 8, "ft" },
		{ 96, 32, 0, "v" },
		{ UNSPOOL_REG_SEPC, 1, 0, "sepc" },
		{ UNSPOOL_REG_MEPC, 1, 0, "mepc" },
		{ UNSPOOL_REG_VLENB, 1, 0, "vlenb" },
		{ 0, 0, 0, "" },
	};

	return names;
}
