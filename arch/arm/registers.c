// SPDX-License-Identifier: MIT
/* The register names that all profiles share. */
#include "../../core/base/arch.h"

/* clang-format off */
#define ARM_COLUMN_NAMES \
	" pc\0" " r0\0" " r1\0" " r2\0" " r3\0" " r4\0" " r5\0" " r6\0" " r7\0" " r8\0" " r9\0" \
	"r10\0" "r11\0" "r12\0" " sp\0" " lr\0"
/* clang-format on */

INTERNAL const struct register_names *arch_register_names(void)
{
	static const struct register_names names[] = {
		{ 64, 32, 0, "s" },
		{ 256, 32, 0, "d" },
		{ 0, 0, 0, "" },
	};

	return names;
}
