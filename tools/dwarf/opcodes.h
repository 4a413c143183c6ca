/* SPDX-License-Identifier: MIT */
/* The operations of DWARF expressions (DWARF 5, 7.7.1), and the call frame instructions. */
#ifndef TOOLS_DWARF_OPCODES_H
#define TOOLS_DWARF_OPCODES_H

#include "../../core/source/dwarf/opcodes.h"

/* Those that CFI may use, but for the three runs of 32 below. */
/* clang-format off */
#define DWARF_OPERATIONS(X) \
	X(addr, 0x03)          X(deref, 0x06)         X(const1u, 0x08)       X(const1s, 0x09) \
	X(const2u, 0x0a)       X(const2s, 0x0b)       X(const4u, 0x0c)       X(const4s, 0x0d) \
	X(const8u, 0x0e)       X(const8s, 0x0f)       X(constu, 0x10)        X(consts, 0x11) \
	X(dup, 0x12)           X(drop, 0x13)          X(over, 0x14)          X(pick, 0x15) \
	X(swap, 0x16)          X(rot, 0x17)           X(xderef, 0x18)        X(abs, 0x19) \
	X(and, 0x1a)           X(div, 0x1b)           X(minus, 0x1c)         X(mod, 0x1d) \
	X(mul, 0x1e)           X(neg, 0x1f)           X(not, 0x20)           X(or, 0x21) \
	X(plus, 0x22)          X(plus_uconst, 0x23)   X(shl, 0x24)           X(shr, 0x25) \
	X(shra, 0x26)          X(xor, 0x27)           X(bra, 0x28)           X(eq, 0x29) \
	X(ge, 0x2a)            X(gt, 0x2b)            X(le, 0x2c)            X(lt, 0x2d) \
	X(ne, 0x2e)            X(skip, 0x2f)          X(regx, 0x90)          X(fbreg, 0x91) \
	X(bregx, 0x92)         X(deref_size, 0x94)    X(xderef_size, 0x95)   X(nop, 0x96) \
	X(call_frame_cfa, 0x9c) X(stack_value, 0x9f)
/* clang-format on */

#define DWARF_OPERATION_VALUE(name, value) DW_OP_##name = (value),

enum {
	DW_OP_lit0 = 0x30,
	DW_OP_reg0 = 0x50,
	DW_OP_breg0 = 0x70,
	DW_OP_breg31 = 0x8f,
	DWARF_OPERATIONS(DWARF_OPERATION_VALUE)
};

/* "breg7" or "def_cfa", without the prefix. NULL if the opcode is not known. */
const char *dwarf_operation_name(unsigned opcode);
const char *dwarf_instruction_name(unsigned opcode);

#endif
