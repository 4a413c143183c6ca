// SPDX-License-Identifier: MIT
/*
 * The calls of A32 and Thumb: Armv7-A and Armv7-R Architecture Reference Manual, A8.8.25 and
 * A8.8.26.
 */
#include "../arm/call-thumb.h"
#include "a32-call.h"

static bool is_a32_blx(uint32_t last)
{
	return (last & 0x0ffffff0) == 0x012fff30;
}

INTERNAL bool arch_is_call_in_set(call_bytes code, bool thumb)
{
	uint32_t last = (uint32_t)(code >> 32);

	if (thumb)
		return is_thumb_call(last) || (last & 0xd001f800) == 0xc000f000; /* BLX to A32 */
	return (last >> 24 & 0xf) == 0xb || last >> 24 == 0xfa || is_a32_blx(last) ||
	       (uint32_t)code == A32_MOV_LR_PC;
}

INTERNAL bool arch_is_call(call_bytes code)
{
	return arch_is_call_in_set(code, true) || arch_is_call_in_set(code, false);
}

INTERNAL bool arch_call_operand(call_bytes code, unspool_addr pc, struct call_operand *operand)
{
	uint32_t last = (uint32_t)(code >> 32);

	(void)pc;
	operand->base = is_a32_blx(last) ? last & 0xf : thumb_blx_register(last);
	return is_a32_blx(last) || is_thumb_blx(last);
}
