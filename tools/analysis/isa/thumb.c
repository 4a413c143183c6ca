// SPDX-License-Identifier: MIT
/* Thumb's 16-bit instructions: Armv7-M Architecture Reference Manual, A5.2. */
#include <capstone.h>

#include "thumb.h"

#define ARGUMENTS (0xf | BIT(IP))

void thumb_multiple(struct insn *insn, bool load, unsigned base, unsigned list, bool down,
		    bool write_back)
{
	int size = 4 * __builtin_popcount(list);
	int offset = down ? -size : 0;

	emit_add(insn, REG_TEMP, base, 0);
	for (unsigned reg = 0; reg <= PC; reg++) {
		if (!bit(list, reg))
			continue;
		emit_access(insn, load, load ? result(insn, reg) : reg, REG_TEMP, offset, 4);
		offset += 4;
	}
	if (write_back && !(load && bit(list, base)))
		emit_add(insn, base, REG_TEMP, down ? -size : size);
}

static void shift_or_add(uint32_t half, struct insn *insn)
{
	enum {
		LSL,
		LSR,
		ASR,
		ADD_OR_SUB
	};
	unsigned rd = bits(half, 2, 0), rn = bits(half, 5, 3), third = bits(half, 8, 6);
	unsigned shift = bits(half, 10, 6);
	bool subtract = bit(half, 9);

	switch (bits(half, 12, 11)) {
	case LSL:
		emit_shift_left(insn, rd, rn, shift);
		break;
	case LSR:
		emit_shift_right(insn, rd, rn, shift ? shift : 32);
		break;
	case ASR:
		clobber(insn, rd);
		break;
	case ADD_OR_SUB:
		if (bit(half, 10))
			emit_add(insn, rd, rn, subtract ? -(int64_t)third : third);
		else
			emit_sum(insn, subtract, rd, rn, third, 0);
	}
}

static void with_immediate(uint32_t half, struct insn *insn)
{
	enum {
		MOV,
		CMP,
		ADD,
		SUB
	};
	unsigned rd = bits(half, 10, 8), opcode = bits(half, 12, 11);
	int64_t imm = bits(half, 7, 0);

	if (opcode == CMP)
		emit_compare(insn, rd, REG_ZERO, imm);
	else
		emit_add(insn, rd, opcode == MOV ? REG_ZERO : rd, opcode == SUB ? -imm : imm);
}

static void with_register(uint32_t half, struct insn *insn)
{
	enum {
		TST = 8,
		NEG,
		CMP,
		CMN,
		MVN = 15
	};
	unsigned rd = bits(half, 2, 0), rm = bits(half, 5, 3), opcode = bits(half, 9, 6);

	switch (opcode) {
	case CMP:
		emit_compare(insn, rd, rm, 0);
		break;
	case TST:
	case CMN:
		insn->sets_flags = true;
		break;
	case NEG:
	case MVN:
		emit_sum(insn, true, rd, REG_ZERO, rm, 0);
		emit_add(insn, rd, rd, opcode == MVN ? -1 : 0);
		break;
	default:
		clobber(insn, rd);
	}
}

static void with_high_register(uint32_t half, struct insn *insn)
{
	enum {
		ADD,
		CMP,
		MOV,
		BX
	};
	unsigned rd = bits(half, 2, 0) | bit(half, 7) << 3;
	unsigned rm = operand(insn, bits(half, 6, 3));

	switch (bits(half, 9, 8)) {
	case ADD:
		emit_sum(insn, false, result(insn, rd), operand(insn, rd), rm, 0);
		break;
	case CMP:
		emit_compare(insn, rd, rm, 0);
		break;
	case MOV:
		if (rd == rm && rd != PC)
			insn->pads = true;
		else
			emit_add(insn, result(insn, rd), rm, 0);
		break;
	case BX:
		go_via(insn, bit(half, 7) ? FLOW_CALL : FLOW_JUMP, rm);
		insn->link = LR;
	}
}

static void access_by_register(uint32_t half, struct insn *insn)
{
	/* STR, STRH, STRB, LDRSB, LDR, LDRH, LDRB, LDRSH */
	static const int sizes[] = { 4, 2, 1, -1, 4, 2, 1, -2 };
	unsigned opcode = bits(half, 11, 9);
	struct op *op = emit_access(insn, opcode >= 3, bits(half, 2, 0), bits(half, 5, 3), 0,
				    sizes[opcode]);

	set_index(op, bits(half, 8, 6), 0);
}

static void access_by_offset(uint32_t half, int size, struct insn *insn)
{
	emit_access(insn, bit(half, 11), bits(half, 2, 0), bits(half, 5, 3),
		    (int64_t)bits(half, 10, 6) * size, size);
}

/* The lowest set bit of the mask ends it. Each bit above is the condition's lowest, for a "then".
 */
static void if_then(uint32_t half, struct insn *insn)
{
	unsigned mask = bits(half, 3, 0);

	insn->flow = FLOW_IF_THEN;
	insn->then_count = 4 - __builtin_ctz(mask);
	insn->then_mask = 1;
	for (unsigned i = 1; i < insn->then_count; i++)
		insn->then_mask |= (bit(mask, 4 - i) == bit(half, 4)) << i;
}

static void miscellaneous(uint32_t half, struct insn *insn)
{
	enum {
		ADJUST_SP,
		EXTEND = 2,
		PUSH = 4,
		PUSH_LR,
		CPS,
		REV = 10,
		POP = 12,
		POP_PC,
		BKPT,
		IT
	};
	static const int extensions[] = { -2, -1, 2, 1 };
	unsigned rd = bits(half, 2, 0), list = bits(half, 7, 0);

	if ((half & 0x500) == 0x100) { /* CBZ, CBNZ */
		go_by(insn, FLOW_BRANCH, PC_AHEAD + (bit(half, 9) << 6 | bits(half, 7, 3) << 1));
		return;
	}
	switch (bits(half, 11, 8)) {
	case ADJUST_SP:
		emit_add(insn, SP, SP, (int64_t)bits(half, 6, 0) * (bit(half, 7) ? -4 : 4));
		break;
	case EXTEND:
		emit_extend(insn, rd, bits(half, 5, 3), extensions[bits(half, 7, 6)]);
		break;
	case PUSH:
	case PUSH_LR:
		thumb_multiple(insn, false, SP, list | bit(half, 8) << LR, true, true);
		break;
	case POP:
	case POP_PC:
		thumb_multiple(insn, true, SP, list | bit(half, 8) << PC, false, true);
		break;
	case CPS:
		break;
	case REV:
		clobber(insn, rd);
		break;
	case BKPT:
		insn->flow = FLOW_PAUSE;
		clobber(insn, 0); /* semihosting's result */
		break;
	case IT:
		if (bits(half, 3, 0))
			if_then(half, insn);
		else if (!list)
			insn->pads = true;
		break;
	default:
		insn->flow = FLOW_UNKNOWN;
	}
}

static void conditional_branch(uint32_t half, struct insn *insn)
{
	enum {
		UDF = 14,
		SVC
	};
	unsigned condition = bits(half, 11, 8);

	if (condition == UDF) {
		insn->flow = FLOW_STOP;
	} else if (condition == SVC) {
		insn->flow = FLOW_PAUSE;
		insn->clobbers = ARGUMENTS;
	} else {
		go_by(insn, FLOW_BRANCH, PC_AHEAD + sign_extend(half << 1, 9));
		insn->condition = arm_condition(condition);
	}
}

static void narrow(uint32_t half, struct insn *insn)
{
	unsigned high_reg = bits(half, 10, 8);
	int64_t words = 4 * (int64_t)bits(half, 7, 0);
	bool load = bit(half, 11);

	/* Arithmetic on low registers sets the flags, except in an IT block. */
	insn->sets_flags = half < 0x4400 && !insn->predicated;

	if (half < 0x2000)
		shift_or_add(half, insn);
	else if (half < 0x4000)
		with_immediate(half, insn);
	else if (half < 0x4400)
		with_register(half, insn);
	else if (half < 0x4800)
		with_high_register(half, insn);
	else if (half < 0x5000) /* LDR of a literal */
		emit_access(insn, true, high_reg, REG_ZERO, literal_base(insn) + words, 4);
	else if (half < 0x6000)
		access_by_register(half, insn);
	else if (half < 0x9000)
		access_by_offset(half, half < 0x7000 ? 4 : half < 0x8000 ? 1 : 2, insn);
	else if (half < 0xa000) /* LDR and STR by SP */
		emit_access(insn, load, high_reg, SP, words, 4);
	else if (half < 0xa800) /* ADR */
		emit_constant(insn, high_reg, literal_base(insn) + words);
	else if (half < 0xb000)
		emit_add(insn, high_reg, SP, words);
	else if (half < 0xc000)
		miscellaneous(half, insn);
	else if (half < 0xd000)
		thumb_multiple(insn, load, high_reg, bits(half, 7, 0), false, true);
	else if (half < 0xe000)
		conditional_branch(half, insn);
	else
		go_by(insn, FLOW_JUMP, PC_AHEAD + sign_extend(half << 1, 12));
}

static void decode(G_GNUC_UNUSED const struct isa *isa, const uint8_t *bytes, size_t size,
		   struct insn *insn)
{
	enum {
		FIRST_WIDE = 0xe800
	};
	uint32_t half = size >= 2 ? little_endian(bytes, 2) : FIRST_WIDE;

	if (half < FIRST_WIDE) {
		insn->length = 2;
		narrow(half, insn);
	} else if (size >= 4) {
		insn->length = 4;
		thumb_wide(half << 16 | little_endian(bytes + 2, 2), insn);
	}
}

static char *text(G_GNUC_UNUSED const struct target *target, const uint8_t *bytes,
		  const struct insn *insn)
{
	return capstone_text(CS_ARCH_ARM, CS_MODE_THUMB | CS_MODE_MCLASS, bytes, insn);
}

const struct isa isa_thumb = {
	.decode = decode,
	.text = text,
	.registers = PC,
	.thumb = true,
	.reviewed = true,
};
