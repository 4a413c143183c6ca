// SPDX-License-Identifier: MIT
/*
 * The CIE that compilers give nearly every C function. Reading a CIE is a third of the work of a
 * step, and recognising this one is a few comparisons. Any other takes the general path.
 */
#include "dwarf.h"
#include "opcodes.h"

/* Version 1 and "zR", with each number in one byte. */
INTERNAL bool parse_usual_cie(struct cie *cie)
{
	enum {
		CODE_FACTOR = 4,
		DATA_FACTOR,
		RETURN_REGISTER,
		DATA_SIZE,
		ENCODING,
		PROGRAM
	};
	const uint8_t *at = cie->program.at;

	if (reader_left(&cie->program) < PROGRAM || load_u32(at) != (1 | 'z' << 8 | 'R' << 16) ||
	    (at[CODE_FACTOR] | at[DATA_FACTOR]) >= 0x80 || at[DATA_SIZE] != 1)
		return false;
	cie->version = 1;
	cie->code_factor = at[CODE_FACTOR];
	cie->data_factor = (int16_t)sign_extend(at[DATA_FACTOR], 7);
	cie->return_register = at[RETURN_REGISTER];
	cie->encoding = at[ENCODING];
	cie->augmented = true;
	cie->trap = false;
	cie->program.at += PROGRAM;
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
