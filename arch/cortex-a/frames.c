// SPDX-License-Identifier: MIT
/* Return addresses, trap frames and frame records. */
#include "../../core/base/arch.h"

INTERNAL unspool_addr arch_code_address(const struct unspool_space *space, unspool_addr pc)
{
	(void)space;
	return pc & ~(unspool_addr)1;
}

INTERNAL stop_t arch_cross_trap(unspool_addr status, unspool_addr *sp)
{
	(void)sp;
	return (status & UNSPOOL_CPSR_MODE) == UNSPOOL_MODE_USR ? UNSPOOL_STOP_USER_MODE : 0;
}

/* A32 and Thumb use different registers, and gcc and clang different records, so none is followed.
 */
INTERNAL bool arch_record_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	(void)cursor, (void)rule;
	return false;
}

#ifndef UNSPOOL_FOREIGN
/* DCCMVAC, which user mode may not use. */
INTERNAL void arch_clean_cache(const void *line)
{
	unspool_addr status;

	__asm__("mrs %0, cpsr" : "=r"(status));
	if (!arch_cross_trap(status, NULL))
		__asm__ __volatile__("dsb; mcr p15, 0, %0, c7, c10, 1; dsb"
				     :
				     : "r"(line)
				     : "memory");
}
#endif
