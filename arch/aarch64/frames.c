// SPDX-License-Identifier: MIT
/* AArch64: signed return addresses, exception levels and frame records. */
#include "../../core/base/arch.h"

/* Bit 55 is never signed. It selects the half of the address space, and so the upper bits. */
#define ADDRESS_UPPER_HALF ((unspool_addr)1 << 55)
#define ABOVE_48_BITS	   (~(unspool_addr)0 << 48)

#define SPSR_LEVEL   0x0c
#define SPSR_AARCH32 0x10

/* The processor knows how wide its addresses are. Without the extension, XPACLRI is a NOP. */
static unspool_addr strip_by_default(unspool_addr pc)
{
#ifndef UNSPOOL_FOREIGN
	register unspool_addr lr __asm__("x30") = pc;

	__asm__("hint #7" : "+r"(lr));
	return lr;
#else
	return pc & ADDRESS_UPPER_HALF ? pc | ABOVE_48_BITS : pc & ~ABOVE_48_BITS;
#endif
}

/* Stripping leaves an unsigned address as it is, so the sign state need not be tracked. */
INTERNAL unspool_addr arch_code_address(const struct unspool_space *space, unspool_addr pc)
{
	unspool_addr mask = SPACE_NUMBER(space, signature_mask);

	if (!mask)
		return strip_by_default(pc);
	return pc & ADDRESS_UPPER_HALF ? pc | mask : pc & ~mask;
}

/* SPSR does not say which level took the exception: see UNSPOOL_CFI_FROM_LOWER_LEVEL. */
INTERNAL stop_t arch_cross_trap(unspool_addr status, unspool_addr *sp)
{
	(void)sp;
	if ((status & (SPSR_AARCH32 | UNSPOOL_SPSR_LOWER_LEVEL)) || !(status & SPSR_LEVEL))
		return UNSPOOL_STOP_USER_MODE;
	return UNSPOOL_STOP_NONE;
}

/*
 * x29 points to the caller's x29, with x30 above it. gcc puts that pair below a function's
 * locals and clang above them, and both put saved registers higher still.
 */
INTERNAL bool arch_record_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	(void)cursor;
	rule->cfa_offset = 2 * WORD_SIZE;
	rule_save(rule, COLUMN_FP, -2 * UNSPOOL_ADDR_SIZE);
	rule_save(rule, COLUMN_RETURN, -UNSPOOL_ADDR_SIZE);
	return true;
}
