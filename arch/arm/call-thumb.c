// SPDX-License-Identifier: MIT
/* Thumb's calls: Armv7-M Architecture Reference Manual, A7.7.18 and A7.7.19. */
#include "../../core/base/call.h"

/* The later halfword is the high one. Armv8-M's BLXNS differs from BLX in bit 2. */
#define CALL_BL	      0xd000f000U
#define CALL_BL_MASK  0xd000f800U
#define CALL_BLX      0x8fU
#define CALL_BLX_BITS 9

static bool is_blx(call_bytes code)
{
	return code >> (32 - CALL_BLX_BITS) == CALL_BLX;
}

INTERNAL bool arch_is_call(call_bytes code)
{
	return is_blx(code) || (code & CALL_BL_MASK) == CALL_BL;
}

INTERNAL bool arch_call_operand(call_bytes code, unspool_addr pc, struct call_operand *operand)
{
	(void)pc;
	operand->base = code >> 19 & 0xf;
	return is_blx(code);
}
