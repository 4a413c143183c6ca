// SPDX-License-Identifier: MIT
/* x86_64 register numbers and names: the System V psABI, "DWARF Register Number Mapping". */
#include "../../core/base/arch.h"

INTERNAL const struct register_names *arch_register_names(void)
{
	static const struct register_names names[] = {
		{ 0, 1, 0, "rax" },	 { 1, 1, 0, "rdx" },	 { 2, 1, 0, "rcx" },
		{ 3, 1, 0, "rbx" },	 { 4, 1, 0, "rsi" },	 { 5, 1, 0, "rdi" },
		{ 6, 1, 0, "rbp" },	 { 7, 1, 0, "rsp" },	 { 8, 8, 8, "r" },
		{ 16, 1, 0, "rip" },	 { 17, 16, 0, "xmm" },	 { 33, 8, 0, "st" },
		{ 41, 8, 0, "mm" },	 { 49, 1, 0, "rflags" }, { 50, 1, 0, "es" },
		{ 51, 1, 0, "cs" },	 { 52, 1, 0, "ss" },	 { 53, 1, 0, "ds" },
		{ 54, 1, 0, "fs" },	 { 55, 1, 0, "gs" },	 { 58, 1, 0, "fs.base" },
		{ 59, 1, 0, "gs.base" }, { 62, 1, 0, "tr" },	 { 63, 1, 0, "ldtr" },
		{ 64, 1, 0, "mxcsr" },	 { 65, 1, 0, "fcw" },	 { 66, 1, 0, "fsw" },
		{ 67, 16, 16, "xmm" },	 { 118, 8, 0, "k" },	 { 0, 0, 0, "" },
	};

	return names;
}
