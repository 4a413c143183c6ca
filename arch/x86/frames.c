// SPDX-License-Identifier: MIT
/* x86 return addresses and trap frames. */
#include "../../core/base/arch.h"

#define SELECTOR_PRIVILEGE 3

INTERNAL unspool_addr arch_code_address(const struct unspool_space *space, unspool_addr pc)
{
	(void)space;
	return pc;
}

INTERNAL stop_t arch_cross_trap(unspool_addr status, unspool_addr *sp)
{
	(void)sp;
	return status & SELECTOR_PRIVILEGE ? UNSPOOL_STOP_USER_MODE : 0;
}
