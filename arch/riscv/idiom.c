// SPDX-License-Identifier: MIT
/* What RISC-V compilers and linkers use indirect jumps for. */
#include "../../core/base/idiom.h"

INTERNAL enum jump_kind arch_jump_kind(const struct insn *insn, const uint8_t *code)
{
	(void)code;
	if (insn->link == UNSPOOL_REG_T1 && insn->via == UNSPOOL_REG_T3) /* a PLT entry */
		return JUMP_VENEER;
	if (insn->flow == FLOW_JUMP && !insn->target &&
	    (insn->via == UNSPOOL_REG_RA || insn->via == UNSPOOL_ARCH_SECOND_LINK))
		return JUMP_RETURN;
	return JUMP_ANYWHERE;
}
