// SPDX-License-Identifier: MIT
/* What Arm compilers and linkers use indirect jumps for, and how conditions hang together. */
#include "../../core/base/idiom.h"
#include "decode.h"

#define T16_POP	      0xbc00
#define T16_STR_R0_SP 0x9000

INTERNAL enum jump_kind arch_jump_kind(const struct insn *insn, const uint8_t *code)
{
	uint32_t half = halfword_at(code), before = halfword_at(code - 2);
	const struct op *last = &insn->ops[insn->op_count ? insn->op_count - 1 : 0];

	/* Armv6-M cannot pop LR, so a variadic function ends in "pop {rN}; add sp, #n; bx rN". */
	if (insn->via < 4) {
		if (matches(before, 0xff80, 0xb000))
			before = halfword_at(code - 4);
		return before == (T16_POP | 1U << insn->via) ? JUMP_RETURN : JUMP_ANYWHERE;
	}
	if (insn->via < ARM_PC)
		return insn->via == ARM_LR   ? JUMP_RETURN
		       : insn->via == ARM_IP ? JUMP_VENEER
					     : JUMP_ANYWHERE;
	/* "str r0, [sp, #4]; pop {r0, pc}" is how an Armv6-M veneer jumps with no free register. */
	if (matches(before, 0xfff8, T16_STR_R0_SP) &&
	    half == (T16_POP | 0x100) + (1U << before % 8) - 1)
		return JUMP_VENEER;
	/* A pop ends by moving SP, and the others that return are "mov pc, lr" and loads by SP. */
	if (last->reg == ARM_SP || last->base == ARM_LR || last->base == ARM_SP)
		return JUMP_RETURN;
	return last->kind == OP_LOAD && last->base == REG_ZERO &&
			       (!UNSPOOL_ARCH_STATUS_THUMB || last->index == REG_ZERO)
		       ? JUMP_VENEER
		       : JUMP_SWITCH;
}

static bool condition_holds(unsigned condition, unsigned flags)
{
	/* For eq, cs, mi, vs, hi, ge, gt and al, a bit for each value of NZCV that passes. */
	static const uint16_t passes[] = {
		0xf0f0, 0xcccc, 0xff00, 0xaaaa, 0x0c0c, 0xaa55, 0x0a05, 0xffff,
	};

	return (((unsigned)passes[condition >> 1] >> flags) ^ condition) & 1;
}

/*
 * The status has the flags and the state of an IT block where the processor keeps them. Conditional
 * instructions in a row may depend on each other, so only the others give the flags new values.
 */
INTERNAL bool arch_takes_effect(const struct insn *insn, unspool_addr *status, uint32_t random)
{
	unsigned it = (*status >> 8 & 0xfc) | (*status >> 25 & 3), flags = *status >> 28;
	unsigned condition = it & 0xf ? it >> 4 : insn->predicate;
	bool holds = insn->flow == FLOW_IF_THEN || condition_holds(condition, flags);

	if (UNSPOOL_ARCH_STATUS_THUMB && insn->predicate == ARM_KEEPS_FLAGS &&
	    insn->flow == FLOW_NEXT)
		return true;
	if (insn->flow == FLOW_IF_THEN) {
		it = insn->predicate;
	} else {
		it = it & 7 ? (it & 0xe0) | (it << 1 & 0x1f) : 0;
		if (condition == ARM_ALWAYS && insn->flow == FLOW_BRANCH)
			holds = random & 1;
		if (condition == ARM_ALWAYS || (holds && insn->flow == FLOW_BRANCH))
			flags = random >> 28;
	}
	*status = flags << 28 | (it & 3) << 25 | (it & 0xfc) << 8;
	return holds;
}
