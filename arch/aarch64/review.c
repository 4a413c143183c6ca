// SPDX-License-Identifier: MIT
/*
 * At -Oz, or without -fasynchronous-unwind-tables, clang describes a prologue only once it is over,
 * and no epilogue at all. So a rule for an interrupted PC is held against x30, and against the
 * straight run of instructions around it.
 */
#include "../../core/space/gate.h"
#include "code.h"

#define RUN_MAX_INSNS 16

#define BIT_LOAD       (1U << 22)
#define BIT_SHIFT_12   (1U << 22)
#define BIT_WRITE_BACK (1U << 23)
#define BIT_VECTOR     (1U << 26)
#define BIT_SUBTRACT   (1U << 30)

struct run {
	signed_addr sp_change;
	bool loads_fp, loads_link;
	unsigned length; /* in instructions, less the last */
	uint32_t last;	 /* the branch that ends it, or a NOP if it was not followed that far */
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

static bool loads(uint32_t insn, unsigned reg)
{
	if (IS(insn, A64_LDR) || IS(insn, A64_LDR_INDEXED))
		return DATA_REG(insn) == reg;
	return IS(insn, A64_PAIR) && (insn & (BIT_LOAD | BIT_VECTOR)) == BIT_LOAD &&
	       (DATA_REG(insn) == reg || PAIR_REG(insn) == reg);
}

static void read_run(const struct unspool_space *space, unspool_addr pc, signed_addr stride,
		     struct run *run)
{
	uint32_t insn;

	run->sp_change = 0;
	run->loads_fp = run->loads_link = false;
	run->length = 0;
	run->last = A64_HINT;
	for (; run->length < RUN_MAX_INSNS && fetch_insn(space, pc, &insn); run->length++) {
		if ((IS(insn, A64_CONTROL) && !IS(insn, A64_HINT)) || IS(insn, A64_UDF)) {
			run->last = insn;
			break;
		}
		if (IS(insn, A64_ADD_SP_REG))
			break;
		run->sp_change += (signed_addr)sp_change_of(insn);
		run->loads_fp |= loads(insn, COLUMN_FP);
		run->loads_link |= loads(insn, COLUMN_RETURN);
		pc += (unspool_addr)stride;
	}
}

/* A trap, or a loop with no way out. */
static bool is_dead_end(const struct run *before, const struct run *after)
{
	if (IS(after->last, A64_B))
		return (-after->last & ~A64_B_MASK) <= before->length + after->length;
	return IS(after->last, A64_BRK) || IS(after->last, A64_UDF);
}

/*
 * Inside a frame, x30 is still what was saved, or else returns from one of the function's own
 * calls. Any other return address there belongs to a block that runs with no frame.
 */
static bool link_denies_frame(const struct unspool_cursor *cursor, const struct rule *rule)
{
	const struct unspool_space *space = cursor->space;
	unspool_addr link, slot, saved;

	if (column_how(&rule->caller, COLUMN_RETURN) != HOW_OFFSET ||
	    rule->cfa_column >= UNSPOOL_GENERAL_REGS ||
	    !gate_column(cursor, &cursor->regs, rule->cfa_column, &slot) ||
	    !gate_column(cursor, &cursor->regs, COLUMN_RETURN, &link))
		return false;
	link = arch_code_address(space, link);
	slot += rule->cfa_offset + rule->caller.value[COLUMN_RETURN];
	/* A slot that an epilogue has freed says nothing. */
	if (range_holds(&rule->function, link - 1) || slot < cursor->regs.value[COLUMN_SP])
		return false;
	if (gate_word(cursor, slot, &saved) && arch_code_address(space, saved) == link)
		return false;
	return cursor->module->execute_only || arch_follows_call(space, link);
}

INTERNAL void arch_review_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	unspool_addr pc = cursor->regs.value[COLUMN_PC];
	struct run before, after;
	bool returns, leaves;

	if (has_column(&rule->caller, COLUMN_SP) || rule->return_column != COLUMN_RETURN)
		return;
	read_run(cursor->space, pc - INSN_SIZE, -INSN_SIZE, &before);
	read_run(cursor->space, pc, INSN_SIZE, &after);
	returns = after.last == A64_RET || IS(after.last, A64_RETA);
	leaves = returns ||
		 (before.sp_change > 0 && (IS(after.last, A64_B) || IS(after.last, A64_BR)));

	/*
	 * With no bounds, the function's own calls look the same, so only a block's end can tell.
	 * A task switch has another task's x30, until it loads this one's.
	 */
	if ((rule->function.end || is_dead_end(&before, &after)) && !after.loads_link &&
	    link_denies_frame(cursor, rule))
		rule->caller.unsure = true;
	else if (rule->cfa_column == COLUMN_FP)
		rule->caller.unsure |= before.loads_fp || (returns && !after.loads_fp);
	else if (rule->cfa_column == COLUMN_SP && !rule->cfa_offset)
		rule->caller.unsure |= before.sp_change < 0;
	else if (rule->cfa_column == COLUMN_SP && leaves)
		rule->caller.unsure |= rule->cfa_offset != (unspool_addr)after.sp_change;
}
