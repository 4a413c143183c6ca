// SPDX-License-Identifier: MIT
/*
 * At -Oz clang describes a prologue only once it is over, and no epilogue at all. So a rule for an
 * interrupted PC is held against the straight run of instructions around it.
 */
#include "code.h"

#define RUN_MAX_INSNS 16

#define BIT_LOAD       (1U << 22)
#define BIT_SHIFT_12   (1U << 22)
#define BIT_WRITE_BACK (1U << 23)
#define BIT_VECTOR     (1U << 26)
#define BIT_SUBTRACT   (1U << 30)

struct run {
	signed_addr sp_change;
	bool loads_fp;
	uint32_t last; /* the branch that ends it, or 0 if it could not be followed that far */
};

static unspool_addr sp_change_of(uint32_t insn)
{
	if (IS(insn, A64_ADJUST_SP)) {
		unspool_addr size = (insn >> 10 & 0xfff) << (insn & BIT_SHIFT_12 ? 12 : 0);

		return insn & BIT_SUBTRACT ? -size : size;
	}
	if (BASE_REG(insn) != COLUMN_SP)
		return 0;
	if (IS(insn, A64_PAIR) && insn & BIT_WRITE_BACK)
		return sign_extend(insn >> 15 & 0x7f, 7)
		       << (2 + (insn >> (insn & BIT_VECTOR ? 30 : 31)));
	return IS(insn, A64_INDEXED) ? sign_extend(insn >> 12 & 0x1ff, 9) : 0;
}

static bool loads_fp(uint32_t insn)
{
	return IS(insn, A64_PAIR) && (insn & (BIT_LOAD | BIT_VECTOR)) == BIT_LOAD &&
	       (DATA_REG(insn) == COLUMN_FP || PAIR_REG(insn) == COLUMN_FP);
}

static void read_run(const struct unspool_space *space, unspool_addr pc, signed_addr stride,
		     struct run *run)
{
	uint32_t insn;

	run->sp_change = 0;
	run->loads_fp = false;
	run->last = 0;
	for (unsigned n = 0; n < RUN_MAX_INSNS && fetch_insn(space, pc, &insn); n++) {
		if (IS(insn, A64_CONTROL) && !IS(insn, A64_HINT)) {
			run->last = insn;
			break;
		}
		if (IS(insn, A64_ADD_SP_REG))
			break;
		run->sp_change += (signed_addr)sp_change_of(insn);
		run->loads_fp |= loads_fp(insn);
		pc += (unspool_addr)stride;
	}
}

INTERNAL void arch_review_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	unspool_addr pc = cursor->regs.value[COLUMN_PC];
	struct run before, after;
	bool leaves;

	if (has_column(&rule->caller, COLUMN_SP) || rule->return_column != COLUMN_RETURN)
		return;
	read_run(cursor->space, pc - INSN_SIZE, -INSN_SIZE, &before);
	read_run(cursor->space, pc, INSN_SIZE, &after);
	leaves = after.last == A64_RET || IS(after.last, A64_RETA) ||
		 (before.sp_change > 0 && (IS(after.last, A64_B) || IS(after.last, A64_BR)));

	if (rule->cfa_column == COLUMN_FP)
		rule->caller.unsure |= before.loads_fp;
	else if (rule->cfa_column == COLUMN_SP && !rule->cfa_offset)
		rule->caller.unsure |= before.sp_change < 0;
	else if (rule->cfa_column == COLUMN_SP && leaves)
		rule->caller.unsure |= rule->cfa_offset != (unspool_addr)after.sp_change;
}
