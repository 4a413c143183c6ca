// SPDX-License-Identifier: MIT
/* A64's calls: Arm Architecture Reference Manual, C4.1. */
#include "../../core/base/call.h"

#define CALL_BL	      0x94000000U
#define CALL_BL_MASK  0xfc000000U
#define CALL_BLR      0xd63f0000U /* and BLRAA, BLRAAZ, BLRAB and BLRABZ */
#define CALL_BLR_MASK 0xfefff000U

INTERNAL bool arch_is_call(call_bytes code)
{
	return (code & CALL_BL_MASK) == CALL_BL || (code & CALL_BLR_MASK) == CALL_BLR;
}

INTERNAL bool arch_call_operand(call_bytes code, unspool_addr pc, struct call_operand *operand)
{
	(void)pc;
	operand->base = code >> 5 & 0x1f;
	return (code & CALL_BLR_MASK) == CALL_BLR;
}
