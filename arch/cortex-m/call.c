// SPDX-License-Identifier: MIT
#include "../arm/call-thumb.h"

INTERNAL bool arch_is_call(call_bytes code)
{
	return is_thumb_call(code);
}

INTERNAL bool arch_call_operand(call_bytes code, unspool_addr pc, struct call_operand *operand)
{
	(void)pc;
	operand->base = thumb_blx_register(code);
	return is_thumb_blx(code);
}
