// SPDX-License-Identifier: MIT
/* What AArch64 compilers and linkers use indirect jumps for. */
#include "../../core/base/idiom.h"

INTERNAL enum jump_kind arch_jump_kind(const struct insn *insn, const uint8_t *code)
{
	static const uint32_t add_x16_x17 = 0x8b110210;
	uint32_t before = word_at(code - 4);

	if (insn->via == UNSPOOL_REG_LR || matches(word_at(code), 0xfffffc1f, 0xd65f0000))
		return JUMP_RETURN;
	/* A switch adds an offset from its table, and so does one kind of veneer. */
	if (matches(before, 0xff000000, 0x8b000000) && before != add_x16_x17)
		return JUMP_SWITCH;
	return (insn->via | 1) == 17 ? JUMP_VENEER : JUMP_ANYWHERE;
}
