// SPDX-License-Identifier: MIT
/* x86_64 register numbers and names: the System V psABI, "DWARF Register Number Mapping". */
#include "../../core/base/arch.h"

INTERNAL const char *arch_column_names(void)
{
	/* clang-format off */
	return "rip\0" "rax\0" "rdx\0" "rcx\0" "rbx\0" "rsi\0" "rdi\0" "rbp\0" "rsp\0" " r8\0"
	       " r9\0" "r10\0" "r11\0" "r12\0" "r13\0" "r14\0" "r15\0" " cs";
	/* clang-format on */
}

INTERNAL const struct register_names *arch_register_names(void)
{
	static const struct register_names names[] = {
		{ 17, 16, 0, "xmm" },	 { 33, 8, 0, "st" },	  { 41, 8, 0, "mm" },
		{ 49, 1, 0, "rflags" },	 { 50, 1, 0, "es" },	  { 52, 1, 0, "ss" },
		{ 53, 1, 0, "ds" },	 { 54, 1, 0, "fs" },	  { 55, 1, 0, "gs" },
		{ 58, 1, 0, "fs.base" }, { 59, 1, 0, "gs.base" }, { 62, 1, 0, "tr" },
		{ 63, 1, 0, "ldtr" },	 { 64, 1, 0, "mxcsr" },	  { 65, 1, 0, "fcw" },
		{ 66, 1, 0, "fsw" },	 { 67, 16, 16, "xmm" },	  { 118, 8, 0, "k" },
		{ 0, 0, 0, "" },
	};

	return names;
}
