// SPDX-License-Identifier: MIT
/* The test kernel runs at a new address after each reset, unless one scenario was chosen. */
#include "kernel.h"

#define TOP_2_GIB  0xffffffff80000000
#define SLOT_SIZE  0x200000
#define SLOT_COUNT 500

uintptr_t pc_choose_bias(void)
{
	extern __attribute__((__visibility__("hidden"))) volatile char chosen_scenario[];
	static __attribute__((__section__(".noinit"))) volatile uintptr_t boots;

	return chosen_scenario[0] ? 0 : TOP_2_GIB + boots++ * 37 % SLOT_COUNT * SLOT_SIZE;
}
