// SPDX-License-Identifier: MIT
/* RISC-V's calls, which are the jumps that link: the unprivileged ISA, and its Zca and Zcmt. */
#include "../../core/base/call.h"

#define CALL_JAL       0x006fU
#define CALL_JAL_MASK  0x007fU
#define CALL_JALR      0x0067U
#define CALL_JALR_MASK 0x707fU
#define CALL_RD	       0x0f80U

/* The compressed ones are the high halfword. */
#define CALL_C_JAL	  0x2001U /* RV64 has c.addiw there */
#define CALL_C_JAL_MASK	  0xe003U
#define CALL_C_JALR	  0x9002U
#define CALL_C_JALR_MASK  0xf07fU
#define CALL_CM_JALT	  0xa002U
#define CALL_CM_JALT_MASK 0xfc03U
#define CALL_CM_JALT_LINK 0x0380U /* with none of these bits it is cm.jt */

static bool is_jalr(call_bytes code)
{
	return (code & CALL_JALR_MASK) == CALL_JALR && code & CALL_RD;
}

static bool is_c_jalr(uint32_t half)
{
	return (half & CALL_C_JALR_MASK) == CALL_C_JALR && half & CALL_RD;
}

INTERNAL bool arch_is_call(call_bytes code)
{
	uint32_t half = code >> 16;

	return ((code & CALL_JAL_MASK) == CALL_JAL && code & CALL_RD) || is_jalr(code) ||
	       is_c_jalr(half) || (WORD_SIZE == 4 && (half & CALL_C_JAL_MASK) == CALL_C_JAL) ||
	       ((half & CALL_CM_JALT_MASK) == CALL_CM_JALT && half & CALL_CM_JALT_LINK);
}

INTERNAL bool arch_call_operand(call_bytes code, unspool_addr pc, struct call_operand *operand)
{
	(void)pc;
	if (is_c_jalr(code >> 16)) {
		operand->base = code >> 23 & 0x1f;
		return true;
	}
	operand->base = code >> 15 & 0x1f;
	operand->offset = sign_extend(code >> 20, 12);
	return is_jalr(code);
}
