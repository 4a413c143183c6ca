// SPDX-License-Identifier: MIT
/* What AArch64 instructions tell: where calls end, and what linkers' stubs do. */
#include "../../core/source/source.h"
#include "code.h"

#define STUB_MAX_INSNS 6

INTERNAL bool arch_follows_call(const struct unspool_space *space, unspool_addr pc)
{
	uint32_t insn;

	return fetch_insn(space, pc - INSN_SIZE, &insn) && (IS(insn, A64_BL) || IS(insn, A64_BLR));
}

static bool is_stub_insn(uint32_t insn)
{
	return IS(insn, A64_HINT) || IS(insn, A64_ADR_IP) || IS(insn, A64_LITERAL_IP) ||
	       IS(insn, A64_LDR_IP) || IS(insn, A64_ADDI_IP) || insn == A64_ADD_IP;
}

/*
 * PLT entries and veneers work out an address in x16 and x17, and jump to it. A switch may jump
 * through those registers too, but the instruction before its jump scales an index.
 */
static bool leaves_at_once(const struct unspool_space *space, unspool_addr pc)
{
	uint32_t insn;

	for (unsigned n = 0; n < STUB_MAX_INSNS && fetch_insn(space, pc, &insn); n++) {
		if (IS(insn, A64_BR_IP))
			return fetch_insn(space, pc - INSN_SIZE, &insn) && is_stub_insn(insn);
		if (!is_stub_insn(insn))
			return insn == A64_RET;
		pc += INSN_SIZE;
	}
	return false;
}

/*
 * A branch changes no register, so the rule at its target holds: lld's short veneer is one. The
 * veneer for Cortex-A53 erratum 843419 first runs one load or store that was moved out of line.
 */
static bool rule_at_target(const struct unspool_space *space, unspool_addr pc, struct rule *rule)
{
	const struct unspool_module *module;
	uint32_t insn;

	if (fetch_insn(space, pc, &insn) && IS(insn, A64_ACCESS) && BASE_REG(insn) != COLUMN_SP &&
	    !((UNSPOOL_PRESERVED | 1U << COLUMN_RETURN) >> DATA_REG(insn) & 1))
		pc += INSN_SIZE;
	if (!fetch_insn(space, pc, &insn) || !IS(insn, A64_B))
		return false;
	pc += sign_extend(insn & ~A64_B_MASK, BRANCH_IMM_BITS) * INSN_SIZE;
	module = unspool_find_module(space, pc);
	return module && !source_rule(space, module, pc, true, rule);
}

INTERNAL bool arch_code_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	unspool_addr pc = cursor->regs.value[COLUMN_PC];

	if (!leaves_at_once(cursor->space, pc))
		return rule_at_target(cursor->space, pc, rule);
	rule_at_entry(rule, UNSPOOL_SOURCE_CODE);
	return true;
}
