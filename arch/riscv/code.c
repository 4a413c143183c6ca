// SPDX-License-Identifier: MIT
/* Rules from RISC-V instructions, for what tables leave out or get wrong. */
#include "../../core/walk/gate.h"
#include "code.h"

#define MILLICODE_STEPS 24

/* Decodes the jump that ends at @pc, if there is one that links to @link. */
static bool find_call(const struct unspool_space *space, unspool_addr pc, unsigned link,
		      struct rv_insn *insn)
{
	for (unsigned size = 2; size <= 4; size += 2) {
		rv_decode(space, pc - size, insn);
		if (insn->kind == RV_JUMP && insn->size == size && insn->rd == link)
			return true;
	}
	return false;
}

INTERNAL bool arch_follows_call(const struct unspool_space *space, unspool_addr pc)
{
	struct rv_insn insn;

	return find_call(space, pc, UNSPOOL_REG_RA, &insn) ||
	       find_call(space, pc, UNSPOOL_REG_T0, &insn);
}

/*
 * -msave-restore's prologues and outlined code are called through t0, and leave ra alone. They
 * have no branches, so the way from the call to the PC shows how far SP has moved.
 */
static bool millicode_rule(struct rv_path *path, const struct unspool_cursor *cursor,
			   struct rule *rule)
{
	unspool_addr back, pc = cursor->regs.value[COLUMN_PC];
	struct rv_insn call;

	if (!gate_column(cursor, &cursor->regs, UNSPOOL_REG_T0, &back) ||
	    !find_call(cursor->space, back, UNSPOOL_REG_T0, &call) ||
	    !rv_path_start(path, cursor, back - (call.rs1 ? 2 * call.size : call.size)))
		return false;
	for (unsigned n = 0; n < MILLICODE_STEPS && path->pc != back; n++) {
		if (path->pc == pc && has_column(&path->written, UNSPOOL_REG_T0) &&
		    path->written.value[UNSPOOL_REG_T0] == back) {
			rule_init(rule, UNSPOOL_SOURCE_CODE);
			rule->cfa_offset = path->start_sp - path->written.value[COLUMN_SP];
			rule->return_column = UNSPOOL_REG_T0;
			set_column(&rule->caller, UNSPOOL_REG_T0, HOW_REGISTER, UNSPOOL_REG_T0);
			set_column(&rule->caller, UNSPOOL_REG_RA, HOW_REGISTER, UNSPOOL_REG_RA);
			return true;
		}
		if (rv_path_step(path, false) == RV_LOST)
			break;
	}
	return false;
}

/* The rule that undoes what is left of the frame, just as the path did. */
static void path_rule(const struct rv_path *path, struct rule *rule)
{
	unsigned reg;

	rule_init(rule, UNSPOOL_SOURCE_CODE);
	rule->cfa_offset = path->highest_sp - path->start_sp;
	for_each_column(reg, path->written.held & (UNSPOOL_PRESERVED | column_bit(COLUMN_RETURN))) {
		unspool_addr slot = path->written.value[reg];

		/* What is loaded from below the first SP was also saved on the way. */
		if (path->written.how[reg] != HOW_SAVED)
			set_column(&rule->caller, reg, HOW_LOST, 0);
		else if (slot >= path->start_sp)
			rule_save(rule, reg, (signed_addr)(slot - path->highest_sp));
	}
}

INTERNAL bool arch_code_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	struct rv_path path;

	if (millicode_rule(&path, cursor, rule))
		return true;
	if (rv_path_find(&path, cursor) != RV_FRAMELESS || path.saves)
		return false;
	path_rule(&path, rule);
	return true;
}

INTERNAL void arch_review_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	if (!rule->caller.interrupted)
		arch_code_rule(cursor, rule);
}
