// SPDX-License-Identifier: MIT
/* Decoding call frame instructions: DWARF 5, 6.4.2. */
#include "dwarf.h"
#include "opcodes.h"

enum cfa_operand {
	OPERAND_NONE,
	OPERAND_DELTA1, /* these four are their sizes in bytes */
	OPERAND_DELTA2,
	OPERAND_DELTA4 = 4,
	OPERAND_DELTA8 = 8,
	OPERAND_PLAIN, /* a ULEB128 */
	OPERAND_FACTORED,
	OPERAND_SIGNED, /* and factored */
	OPERAND_NEGATED,
	OPERAND_BLOCK,
	OPERAND_ADDRESS,
	OPERAND_ITSELF, /* the register again */

	AFTER_REGISTER = 0x10,
};

static const struct cfa_format {
	uint8_t action, operand;
} cfa_formats[] = {
	[DW_CFA_nop] = { CFA_NOTHING, OPERAND_NONE },
	[DW_CFA_GNU_args_size] = { CFA_NOTHING, OPERAND_PLAIN },
	/* Signatures are stripped from every return address, so their state does not matter. */
	[DW_CFA_AARCH64_set_ra_state] = { CFA_NOTHING, AFTER_REGISTER | OPERAND_SIGNED },
	[DW_CFA_AARCH64_negate_ra_state] = { CFA_NOTHING, OPERAND_NONE },
	[DW_CFA_AARCH64_negate_ra_state_with_pc] = { CFA_NOTHING, OPERAND_NONE },

	[DW_CFA_set_loc] = { CFA_LOCATE, OPERAND_ADDRESS },
	[DW_CFA_advance_loc1] = { CFA_ADVANCE, OPERAND_DELTA1 },
	[DW_CFA_advance_loc2] = { CFA_ADVANCE, OPERAND_DELTA2 },
	[DW_CFA_advance_loc4] = { CFA_ADVANCE, OPERAND_DELTA4 },
	[DW_CFA_MIPS_advance_loc8] = { CFA_ADVANCE, OPERAND_DELTA8 },

	[DW_CFA_def_cfa] = { CFA_DEFINE, AFTER_REGISTER | OPERAND_PLAIN },
	[DW_CFA_def_cfa_sf] = { CFA_DEFINE, AFTER_REGISTER | OPERAND_SIGNED },
	[DW_CFA_def_cfa_register] = { CFA_SET_REGISTER, AFTER_REGISTER },
	[DW_CFA_def_cfa_offset] = { CFA_SET_OFFSET, OPERAND_PLAIN },
	[DW_CFA_def_cfa_offset_sf] = { CFA_SET_OFFSET, OPERAND_SIGNED },
	[DW_CFA_def_cfa_expression] = { CFA_SET_EXPRESSION, OPERAND_BLOCK },

	[DW_CFA_undefined] = { CFA_RULE(HOW_UNDEFINED), AFTER_REGISTER },
	[DW_CFA_same_value] = { CFA_RULE(HOW_REGISTER), AFTER_REGISTER | OPERAND_ITSELF },
	[DW_CFA_register] = { CFA_RULE(HOW_REGISTER), AFTER_REGISTER | OPERAND_PLAIN },
	[DW_CFA_offset_extended] = { CFA_RULE(HOW_OFFSET), AFTER_REGISTER | OPERAND_FACTORED },
	[DW_CFA_offset_extended_sf] = { CFA_RULE(HOW_OFFSET), AFTER_REGISTER | OPERAND_SIGNED },
	[DW_CFA_GNU_negative_offset_extended] = { CFA_RULE(HOW_OFFSET),
						  AFTER_REGISTER | OPERAND_NEGATED },
	[DW_CFA_val_offset] = { CFA_RULE(HOW_VAL_OFFSET), AFTER_REGISTER | OPERAND_FACTORED },
	[DW_CFA_val_offset_sf] = { CFA_RULE(HOW_VAL_OFFSET), AFTER_REGISTER | OPERAND_SIGNED },
	[DW_CFA_expression] = { CFA_RULE(HOW_EXPRESSION), AFTER_REGISTER | OPERAND_BLOCK },
	[DW_CFA_val_expression] = { CFA_RULE(HOW_VAL_EXPRESSION), AFTER_REGISTER | OPERAND_BLOCK },

	[DW_CFA_restore_extended] = { CFA_RESTORE, AFTER_REGISTER },
	[DW_CFA_remember_state] = { CFA_REMEMBER_STATE, OPERAND_NONE },
	[DW_CFA_restore_state] = { CFA_RESTORE_STATE, OPERAND_NONE },
};

static unspool_addr data_offset(const struct fde *fde, unspool_addr factored)
{
	return multiply((unspool_addr)fde->cie.data_factor, factored);
}

/* The copy lets the caller's reader stay in registers. */
static unspool_addr read_location(const struct fde *fde, struct reader *r)
{
	struct reader copy, *from = HAS_FAST ? &copy : r;
	unspool_addr location;

	reader_copy(from, r);
	location = read_pointer(&fde->section, from, fde->cie.encoding, fde->start);
	reader_copy(r, from);
	return location;
}

static unspool_addr read_operand(const struct fde *fde, struct reader *r, unsigned operand,
				 unspool_addr reg)
{
	unspool_addr offset;

	switch (operand) {
	case OPERAND_NONE:
	case OPERAND_ITSELF:
		return reg;
	case OPERAND_PLAIN:
		return read_uleb(r);
	case OPERAND_FACTORED:
		return data_offset(fde, read_uleb(r));
	case OPERAND_SIGNED:
		return data_offset(fde, read_sleb(r));
	case OPERAND_NEGATED:
		return -data_offset(fde, read_uleb(r));
	case OPERAND_BLOCK:
		offset = (unspool_addr)((uintptr_t)r->at - (uintptr_t)fde->section.bytes->start);
		reader_take(r, read_uleb(r));
		return offset;
	case OPERAND_ADDRESS:
		return read_location(fde, r);
	default:
		return multiply(read_fixed(r, operand), fde->cie.code_factor);
	}
}

INTERNAL void cfa_decode(const struct fde *fde, struct reader *r, struct cfa_instruction *insn)
{
	unsigned opcode = read_u8(r), operand;

	insn->reg = insn->operand = 0;
	if (opcode - DW_CFA_advance_loc <= DW_CFA_LOW_BITS) {
		insn->action = CFA_ADVANCE;
		insn->operand = multiply(opcode - DW_CFA_advance_loc, fde->cie.code_factor);
	} else if (HAS_FAST && opcode == DW_CFA_def_cfa_offset) {
		/* The table would do for this and for advance_loc1, but they are a third of all. */
		insn->action = CFA_SET_OFFSET;
		insn->operand = read_uleb(r);
	} else if (opcode - DW_CFA_offset <= DW_CFA_LOW_BITS) {
		insn->action = CFA_RULE(HOW_OFFSET);
		insn->reg = opcode - DW_CFA_offset;
		insn->operand = data_offset(fde, read_uleb(r));
	} else if (HAS_FAST && opcode == DW_CFA_advance_loc1) {
		insn->action = CFA_ADVANCE;
		insn->operand = multiply(read_u8(r), fde->cie.code_factor);
	} else if (opcode >= DW_CFA_restore) {
		insn->action = CFA_RESTORE;
		insn->reg = opcode - DW_CFA_restore;
	} else if (opcode >= COUNT_OF(cfa_formats)) {
		insn->action = CFA_INVALID;
	} else {
		insn->action = cfa_formats[opcode].action;
		operand = cfa_formats[opcode].operand;
		if (HAS_FAST && !operand)
			return;
		if (operand & AFTER_REGISTER)
			insn->reg = read_uleb(r);
		insn->operand = read_operand(fde, r, operand & (AFTER_REGISTER - 1), insn->reg);
	}
}
