// SPDX-License-Identifier: MIT
#include "opcodes.h"

#include <glib.h>

#define OPERATION(name, value) [value] = #name,
#define INSTRUCTION(name)      [DW_CFA_##name] = #name

static const char *numbered_name(const char *stem, unsigned number)
{
	g_autofree char *name = g_strdup_printf("%s%u", stem, number);

	return g_intern_string(name);
}

const char *dwarf_operation_name(unsigned opcode)
{
	static const char *const names[] = { DWARF_OPERATIONS(OPERATION) };

	if (opcode < DW_OP_lit0 || opcode > DW_OP_breg31)
		return opcode < G_N_ELEMENTS(names) ? names[opcode] : NULL;
	if (opcode >= DW_OP_breg0)
		return numbered_name("breg", opcode - DW_OP_breg0);
	if (opcode >= DW_OP_reg0)
		return numbered_name("reg", opcode - DW_OP_reg0);
	return numbered_name("lit", opcode - DW_OP_lit0);
}

const char *dwarf_instruction_name(unsigned opcode)
{
	static const char *const names[] = {
		INSTRUCTION(advance_loc),
		INSTRUCTION(offset),
		INSTRUCTION(restore),
		INSTRUCTION(nop),
		INSTRUCTION(set_loc),
		INSTRUCTION(advance_loc1),
		INSTRUCTION(advance_loc2),
		INSTRUCTION(advance_loc4),
		INSTRUCTION(offset_extended),
		INSTRUCTION(restore_extended),
		INSTRUCTION(undefined),
		INSTRUCTION(same_value),
		INSTRUCTION(register),
		INSTRUCTION(remember_state),
		INSTRUCTION(restore_state),
		INSTRUCTION(def_cfa),
		INSTRUCTION(def_cfa_register),
		INSTRUCTION(def_cfa_offset),
		INSTRUCTION(def_cfa_expression),
		INSTRUCTION(expression),
		INSTRUCTION(offset_extended_sf),
		INSTRUCTION(def_cfa_sf),
		INSTRUCTION(def_cfa_offset_sf),
		INSTRUCTION(val_offset),
		INSTRUCTION(val_offset_sf),
		INSTRUCTION(val_expression),
		INSTRUCTION(MIPS_advance_loc8),
		INSTRUCTION(GNU_args_size),
		INSTRUCTION(GNU_negative_offset_extended),
	};

	/* Three instructions keep an operand in their low bits. */
	if (opcode > DW_CFA_LOW_BITS)
		opcode &= ~(unsigned)DW_CFA_LOW_BITS;
	return opcode < G_N_ELEMENTS(names) ? names[opcode] : NULL;
}
