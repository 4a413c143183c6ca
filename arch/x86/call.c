// SPDX-License-Identifier: MIT
/*
 * x86's near calls, read backwards from their end: Intel SDM volume 2, 2.1.5 and "CALL".
 *
 *	e8 rel32
 *	[REX] ff ModRM [SIB] [disp8 or disp32]
 */
#include "../../core/base/call.h"
#include "decode.h"

#define CALL_DIRECT	 0xe8
#define CALL_DIRECT_SIZE 5
#define CALL_INDIRECT	 0x10ffU /* the opcode, and the field of ModRM that completes it */
#define CALL_MAX_SIZE	 7

#define MOD_REGISTER 3
#define RM_SIB	     4 /* as an index, none */
#define RM_NO_BASE   5 /* with mod 0 */

#define REX_PREFIX 0x40

/* The last @size bytes, with the first of them lowest. */
static uint32_t last_bytes(call_bytes code, unsigned size)
{
	return (uint32_t)(code >> (64 - 8 * size));
}

static unsigned base_field(uint32_t call)
{
	return ((call >> 8 & 7) == RM_SIB ? call >> 16 : call >> 8) & 7;
}

static unsigned displacement_size(uint32_t call)
{
	unsigned mod = call >> 14 & 3;

	return mod == 1 ? 1 : mod == 2 || (!mod && base_field(call) == RM_NO_BASE) ? 4 : 0;
}

static bool has_sib(uint32_t call)
{
	return (call >> 8 & 7) == RM_SIB && (call >> 14 & 3) != MOD_REGISTER;
}

/* The size, without prefixes, of the indirect call that @code ends in, or 0. */
static unsigned indirect_size(call_bytes code)
{
	for (unsigned size = 2; size <= CALL_MAX_SIZE; size++) {
		uint32_t call = last_bytes(code, size);

		if ((call & 0x38ff) == CALL_INDIRECT &&
		    2 + has_sib(call) + displacement_size(call) == size)
			return size;
	}
	return 0;
}

INTERNAL bool arch_is_call(call_bytes code)
{
	return USUALLY((uint8_t)last_bytes(code, CALL_DIRECT_SIZE) == CALL_DIRECT) ||
	       indirect_size(code);
}

static uint8_t encoded_column(unsigned field, bool extended)
{
	return (uint8_t)x86_column(extended ? 8 + field : field);
}

INTERNAL bool arch_call_operand(call_bytes code, unspool_addr pc, struct call_operand *operand)
{
	unsigned size = indirect_size(code), rex;
	uint32_t call;

	if (!size) {
		operand->offset = pc + sign_extend(last_bytes(code, 4), 32);
		/* i386 code calls its next instruction to read the PC, and makes no frame by that.
		 */
		return arch_is_call(code) && (WORD_SIZE == 8 || operand->offset != pc);
	}
	call = last_bytes(code, size);
	rex = WORD_SIZE == 8 ? (uint8_t)last_bytes(code, size + 1) : 0;
	rex = (rex & 0xf0) == REX_PREFIX ? rex : 0;
	operand->indirect = (call >> 14 & 3) != MOD_REGISTER;
	size = displacement_size(call);
	if (size)
		operand->offset = sign_extend(last_bytes(code, size), 8 * size);
	if (has_sib(call) && ((call >> 19 & 7) != RM_SIB || rex & REX_X)) {
		operand->index = encoded_column(call >> 19 & 7, rex & REX_X);
		operand->shift = call >> 22 & 3;
	}
	if (call >> 14 & 3 || !size)
		operand->base = encoded_column(has_sib(call) ? base_field(call) : call >> 8 & 7,
					       rex & REX_B);
	else if (WORD_SIZE == 8 && !has_sib(call))
		operand->offset += pc;
	/* The call has since pushed its return address. */
	if (operand->base == COLUMN_SP)
		operand->offset += WORD_SIZE;
	return true;
}
