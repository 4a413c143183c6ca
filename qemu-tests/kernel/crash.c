// SPDX-License-Identifier: MIT
#include "kernel.h"

TRACED void crash_by_store(void)
{
	TRUTH;

	*(volatile uint32_t *)opaque(BOARD_BAD_ADDRESS) = 1;
}

TRACED void crash_by_trap(void)
{
	TRUTH;

	if (opaque(1))
		__builtin_trap();
}
