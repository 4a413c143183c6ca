// SPDX-License-Identifier: MIT
/* Thumb's 16-bit instructions: Armv7-M Architecture Reference Manual, A5.2. */
#include "decode.h"

INTERNAL void arm_multiple(struct insn *insn, bool load, unsigned base, unsigned list, bool down,
			   bool write_back)
{
	int size = 0, offset;

	for (unsigned left = list; left; left &= left - 1)
		size += 4;
	offset = down ? -size : 0;
	emit_add(insn, REG_TEMP, base, 0);
	for (unsigned reg = 0; reg <= ARM_PC; reg++) {
		if (!bit(list, reg))
			continue;
		emit_access(insn, load, load ? arm_result(insn, reg) : reg, REG_TEMP, offset, 4);
		offset += 4;
	}
	if (write_back && !(load && bit(list, base)))
		emit_add(insn, base, REG_TEMP, down ? -size : size);
}

static void t16_shift_or_add(uint32_t half, struct insn *insn)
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
			emit_add(insn, rd, rn, negated_if(subtract, third));
		else
			emit_sum(insn, subtract, rd, rn, third, 0);
	}
}

static void t16_with_immediate(uint32_t half, struct insn *insn)
{
	enum {
		MOV,
		CMP,
		ADD,
		SUB
	};
	unsigned rd = bits(half, 10, 8), opcode = bits(half, 12, 11);
	uint32_t imm = bits(half, 7, 0);

	if (opcode == CMP)
		emit_compare(insn, rd, REG_ZERO, (insn_imm)imm);
	else
		emit_add(insn, rd, opcode == MOV ? REG_ZERO : rd, negated_if(opcode == SUB, imm));
}

static void t16_with_register(uint32_t half, struct insn *insn)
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
		INSN_NOTE(insn, sets_flags, true);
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

static void t16_with_high_register(uint32_t half, struct insn *insn)
{
	enum {
		ADD,
		CMP,
		MOV,
		BX
	};
	unsigned rd = bits(half, 2, 0) | bit(half, 7) << 3;
	unsigned rm = thumb_operand(insn, bits(half, 6, 3));

	switch (bits(half, 9, 8)) {
	case ADD:
		emit_sum(insn, false, arm_result(insn, rd), thumb_operand(insn, rd), rm, 0);
		break;
	case CMP:
		emit_compare(insn, rd, rm, 0);
		break;
	case MOV:
		if (rd == rm && rd != ARM_PC)
			INSN_NOTE(insn, pads, true);
		else
			emit_add(insn, arm_result(insn, rd), rm, 0);
		break;
	case BX:
		go_via(insn, bit(half, 7) ? FLOW_CALL : FLOW_JUMP, rm);
		insn->link = ARM_LR;
	}
}

static void t16_access_by_register(uint32_t half, struct insn *insn)
{
	/* STR, STRH, STRB, LDRSB, LDR, LDRH, LDRB, LDRSH */
	static const int8_t sizes[] = { 4, 2, 1, -1, 4, 2, 1, -2 };
	unsigned opcode = bits(half, 11, 9);
	struct op *op = emit_access(insn, opcode >= 3, bits(half, 2, 0), bits(half, 5, 3), 0,
				    sizes[opcode]);

	set_index(op, bits(half, 8, 6), 0);
}

static void t16_access_by_offset(uint32_t half, int size, struct insn *insn)
{
	emit_access(insn, bit(half, 11), bits(half, 2, 0), bits(half, 5, 3),
		    (insn_imm)bits(half, 10, 6) * size, size);
}

/* The lowest set bit ends the mask. A bit above it equals the condition's lowest for a "then". */
static void t16_if_then(uint32_t half, struct insn *insn)
{
	insn->flow = FLOW_IF_THEN;
	insn->predicate = (uint8_t)half;
	if (!INSN_COMPLETE)
		return;
	insn->then_count = (uint8_t)(4 - __builtin_ctz(half));
	insn->then_mask = 1;
	for (unsigned i = 1; i < insn->then_count; i++)
		insn->then_mask |= (uint8_t)((bit(half, 4 - i) == bit(half, 4)) << i);
}

static void t16_miscellaneous(uint32_t half, struct insn *insn)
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
	static const int8_t extensions[] = { -2, -1, 2, 1 };
	unsigned rd = bits(half, 2, 0), list = bits(half, 7, 0);

	if ((half & 0x500) == 0x100) { /* CBZ, CBNZ */
		go_by(insn, FLOW_BRANCH,
		      THUMB_PC_AHEAD + (insn_imm)(bit(half, 9) << 6 | bits(half, 7, 3) << 1));
		return;
	}
	switch (bits(half, 11, 8)) {
	case ADJUST_SP:
		emit_add(insn, ARM_SP, ARM_SP, negated_if(bit(half, 7), 4 * bits(half, 6, 0)));
		break;
	case EXTEND:
		emit_extend(insn, rd, bits(half, 5, 3), extensions[bits(half, 7, 6)]);
		break;
	case PUSH:
	case PUSH_LR:
		arm_multiple(insn, false, ARM_SP, list | bit(half, 8) << ARM_LR, true, true);
		break;
	case POP:
	case POP_PC:
		arm_multiple(insn, true, ARM_SP, list | bit(half, 8) << ARM_PC, false, true);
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
			t16_if_then(half, insn);
		else if (!list)
			INSN_NOTE(insn, pads, true);
		break;
	default:
		insn->flow = FLOW_UNKNOWN;
	}
}

static void t16_conditional_branch(uint32_t half, struct insn *insn)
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
		insn->clobbers = 0xf | 1 << ARM_IP;
	} else {
		thumb_branch_if(insn, condition, 2 * signed_bits(half, 7, 0));
	}
}

INTERNAL void thumb_narrow(uint32_t half, struct insn *insn)
{
	unsigned high_reg = bits(half, 10, 8);
	insn_imm words = 4 * (insn_imm)bits(half, 7, 0);
	bool load = bit(half, 11);

	/* Arithmetic on low registers sets the flags, except in an IT block. */
	INSN_NOTE(insn, sets_flags, half < 0x4400 && !insn->predicated);

	if (half < 0x2000)
		t16_shift_or_add(half, insn);
	else if (half < 0x4000)
		t16_with_immediate(half, insn);
	else if (half < 0x4400)
		t16_with_register(half, insn);
	else if (half < 0x4800)
		t16_with_high_register(half, insn);
	else if (half < 0x5000) /* LDR of a literal */
		emit_access(insn, true, high_reg, REG_ZERO, literal_at(insn, words), 4);
	else if (half < 0x6000)
		t16_access_by_register(half, insn);
	else if (half < 0x9000)
		t16_access_by_offset(half, half < 0x7000 ? 4 : half < 0x8000 ? 1 : 2, insn);
	else if (half < 0xa000) /* LDR and STR by SP */
		emit_access(insn, load, high_reg, ARM_SP, words, 4);
	else if (half < 0xa800) /* ADR */
		emit_add(insn, high_reg, REG_ZERO, literal_at(insn, words));
	else if (half < 0xb000)
		emit_add(insn, high_reg, ARM_SP, words);
	else if (half < 0xc000)
		t16_miscellaneous(half, insn);
	else if (half < 0xd000)
		arm_multiple(insn, load, high_reg, bits(half, 7, 0), false, true);
	else if (half < 0xe000)
		t16_conditional_branch(half, insn);
	else
		go_by(insn, FLOW_JUMP, THUMB_PC_AHEAD + 2 * signed_bits(half, 10, 0));
}
