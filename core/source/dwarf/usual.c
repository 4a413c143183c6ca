// SPDX-License-Identifier: MIT
/*
 * What compilers give nearly every C function, recognised in a few comparisons. Anything else is
 * left to the general path, which has the same result for these too.
 */
#include "dwarf.h"
#include "opcodes.h"

/* Version 1 and "zR", with each number in one byte. It has @room bytes of its section. */
static bool parse_usual_cie(struct cie *cie, const uint8_t *at, size_t room)
{
	enum {
		ID = 4, /* then the version and the letters */
		CODE_FACTOR = 12,
		DATA_FACTOR,
		RETURN_REGISTER,
		DATA_SIZE,
		ENCODING,
		PROGRAM
	};
	uint32_t length = load_u32(at);

	if (length < PROGRAM - ID || length > room - ID ||
	    load_u64(at + ID) != (uint64_t)(1 | 'z' << 8 | 'R' << 16) << 32 ||
	    (at[CODE_FACTOR] | at[DATA_FACTOR]) >= 0x80 || at[DATA_SIZE] != 1 ||
	    at[ENCODING] != PCREL_SDATA4)
		return false;
	cie->program.at = at + PROGRAM;
	cie->program.end = at + ID + length;
	cie->version = 1;
	cie->code_factor = at[CODE_FACTOR];
	cie->data_factor = (int16_t)sign_extend(at[DATA_FACTOR], 7);
	cie->return_register = at[RETURN_REGISTER];
	cie->encoding = PCREL_SDATA4;
	cie->augmented = true;
	cie->trap = false;
	return true;
}

/* In .eh_frame, with that CIE, a 32-bit length and no augmentation data. */
INTERNAL bool parse_usual_fde(struct fde *fde, size_t *offset)
{
	enum {
		ID = 4,
		START = 8,
		SIZE = 12,
		DATA_SIZE = 16,
		PROGRAM
	};
	const struct unspool_bytes *bytes = fde->section.bytes;
	size_t size = bytes_size(bytes), here = *offset;
	const uint8_t *at = bytes->start;
	uint32_t length, back;

	if (RARELY(is_debug_frame(&fde->section) || here >= size || size - here < PROGRAM))
		return false;
	at += here;
	length = load_u32(at);
	back = load_u32(at + ID) - ID;
	if (RARELY(length < PROGRAM - ID || length > size - here - ID || back > here ||
		   at[DATA_SIZE] || !parse_usual_cie(&fde->cie, at - back, size - here + back)))
		return false;
	fde->cie.offset = (uint32_t)(here - back);
	fde->start = bytes_address(bytes, at + START) + (unspool_addr)(int32_t)load_u32(at + START);
	fde->size = (unspool_addr)(int32_t)load_u32(at + SIZE);
	fde->program.at = at + PROGRAM;
	fde->program.end = at + ID + length;
	*offset = here + ID + length;
	return true;
}

/* Does the CIE's program, with its padding, say just what rule_at_entry() does? */
INTERNAL bool is_usual_program(const struct cie *cie)
{
	enum {
		PUSHED = HAS_LINK_REGISTER ? 0 : UNSPOOL_ADDR_SIZE
	};
	const uint8_t *at = cie->program.at;

	if (reader_left(&cie->program) != (PUSHED ? 7 : 3) || at[0] != DW_CFA_def_cfa ||
	    at[1] != UNSPOOL_REG_SP || at[2] != PUSHED)
		return false;
	return !PUSHED || (cie->data_factor == -PUSHED &&
			   load_u32(at + 3) == ((DW_CFA_offset + UNSPOOL_REG_PC) | 1 << 8));
}

/* A prologue is short advances, CFA offsets and saved registers. Stops before anything else. */
INTERNAL void run_usual_instructions(const struct cie *cie, struct reader *r,
				     struct cfa_state *state, unspool_addr pc, struct rule *rule)
{
	unspool_addr ahead = pc - state->location, offset = state->offset;
	unspool_addr code_factor = cie->code_factor, data_factor = (unspool_addr)cie->data_factor;
	unspool_mask saved = 0;
	const uint8_t *at = r->at;

	if (RARELY(state->location > pc || rule->cfa_column == CFA_BY_EXPRESSION))
		return;
	for (const uint8_t *end = r->end; USUALLY(end - at > 1); at += 2) {
		unsigned opcode = at[0], operand = at[1];

		if (opcode - DW_CFA_advance_loc <= DW_CFA_LOW_BITS) {
			unspool_addr advance = multiply(opcode - DW_CFA_advance_loc, code_factor);

			if (RARELY(advance > ahead || end - at < 3))
				break;
			ahead -= advance;
			opcode = operand;
			operand = *(++at + 1);
		}
		if (RARELY(operand >= 0x80))
			break;
		if (opcode == DW_CFA_def_cfa_offset) {
			offset = operand;
		} else if (USUALLY(opcode - DW_CFA_offset < UNSPOOL_GENERAL_REGS)) {
			saved |= column_bit(opcode - DW_CFA_offset);
			rule->caller.how[opcode - DW_CFA_offset] = HOW_OFFSET;
			rule->caller.value[opcode - DW_CFA_offset] = multiply(data_factor, operand);
		} else {
			break;
		}
	}
	r->at = at;
	state->location = pc - ahead;
	rule->cfa_offset = state->offset = offset;
	rule->caller.held |= saved;
}
