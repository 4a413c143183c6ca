// SPDX-License-Identifier: MIT
/* What AArch64 instructions tell: where calls end, and what linkers' stubs do. */
#include "../../core/base/arch.h"
#include "../../core/base/arith.h"
#include "../../core/source/source.h"

#define INSN_SIZE	 4
#define STUB_MAX_INSNS	 6
#define BRANCH_IMM_BITS	 26
#define IS(insn, family) (((insn) & family##_MASK) == (family))

/* Arm ARM, C4.1. "IP" is x16 or x17, the two registers that a linker may use. */
#define A64_B		    0x14000000
#define A64_B_MASK	    0xfc000000
#define A64_BL		    0x94000000
#define A64_BL_MASK	    0xfc000000
#define A64_BLR		    0xd63f0000 /* and BLRAA, BLRAAZ, BLRAB, BLRABZ */
#define A64_BLR_MASK	    0xfefff000
#define A64_BR_IP	    0xd61f0200
#define A64_BR_IP_MASK	    0xffffffdf
#define A64_RET		    0xd65f03c0
#define A64_HINT	    0xd503201f /* NOP, BTI, AUTIA1716 and so on */
#define A64_HINT_MASK	    0xfffff01f
#define A64_ADR_IP	    0x10000010 /* and ADRP */
#define A64_ADR_IP_MASK	    0x1f00001e
#define A64_LITERAL_IP	    0x58000010 /* LDR IP, label */
#define A64_LITERAL_IP_MASK 0xff00001e
#define A64_LDR_IP	    0xf9400210 /* LDR IP, [IP, #offset] */
#define A64_LDR_IP_MASK	    0xffc003de
#define A64_ADDI_IP	    0x91000210 /* ADD IP, IP, #offset */
#define A64_ADDI_IP_MASK    0xffc003de
#define A64_ADD_IP	    0x8b110210 /* ADD x16, x16, x17 */
#define A64_ACCESS	    0x39000000 /* a load or store with an unsigned offset */
#define A64_ACCESS_MASK	    0x3b000000

#define DATA_REG(insn) ((insn) & 0x1f)
#define BASE_REG(insn) ((insn) >> 5 & 0x1f)

static bool fetch_insn(const struct unspool_space *space, unspool_addr pc, uint32_t *insn)
{
	return !(pc & (INSN_SIZE - 1)) && unspool_read(space, pc, insn, INSN_SIZE);
}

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

/* gcc and clang describe every instruction. */
INTERNAL void arch_review_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	(void)cursor;
	(void)rule;
}
