// SPDX-License-Identifier: MIT
/* The 16-bit instructions of RISC-V: the C, Zcb, Zcmp, Zcmt and Zcmop extensions. */
#include "decode.h"

/* Most register fields have three bits, and count from s0. */
#define RS1_SHORT(half) (UNSPOOL_REG_S0 + bits(half, 9, 7))
#define RS2_SHORT(half) (UNSPOOL_REG_S0 + bits(half, 4, 2))

INTERNAL insn_imm rv_immediate(uint32_t word, unsigned top, const char *places)
{
	insn_addr value = 0, weight = *places == '-' ? (places++, ~(insn_addr)0) : 1;

	for (; *places; places++, top--, weight = 1)
		if (*places != '.' && bit(word, top))
			value |= weight << (*places - (*places > '9' ? 'a' - 10 : '0'));
	return (insn_imm)value;
}

static insn_imm rvc_immediate(uint32_t half, const char *places)
{
	return rv_immediate(half, 12, places);
}

/* The low two bits of funct3 give a double, a word, and then a float on RV32 or a double word. */
static void rvc_access(uint32_t half, struct insn *insn)
{
	enum {
		FLOAT_64 = 1,
		WORD
	};
	unsigned form = bits(half, 14, 13), reg = RS2_SHORT(half), base = RS1_SHORT(half);
	bool load = !bit(half, 15), wide = form == FLOAT_64 || (form != WORD && RV64);
	const char *places = wide ? "543...76" : "543...26";

	if (bit(half, 1)) {
		base = UNSPOOL_REG_SP;
		reg = reg_at(half, load ? 7 : 2);
		if (load)
			places = wide ? "5.....43876" : "5.....43276";
		else
			places = wide ? "543876" : "543276";
	}
	if (form == FLOAT_64 || (form != WORD && !RV64))
		reg = REG_OTHER;
	emit_access(insn, load, reg, base, rvc_immediate(half, places), wide ? 8 : load ? -4 : 4);
}

static void rvc_arithmetic(uint32_t half, insn_imm imm, struct insn *insn)
{
	enum {
		SRLI,
		ANDI = 2
	};
	unsigned rd = RS1_SHORT(half), form = bits(half, 11, 10);

	if (form == SRLI && INSN_COMPLETE)
		emit_shift_right(insn, rd, rd, imm & 0x3f);
	else if (INSN_COMPLETE && form == ANDI)
		emit(insn, rd, rd, imm, OP_AND);
	else if (INSN_COMPLETE && matches(half, 0x1c60, 0x0c00)) /* c.sub */
		emit_sum(insn, true, rd, rd, RS2_SHORT(half), 0);
	else
		clobber(insn, rd);
}

static void rvc_quadrant1(uint32_t half, insn_imm imm, struct insn *insn)
{
	enum {
		ADDI,
		JAL_OR_ADDIW,
		LI,
		LUI_OR_ADDI16SP,
		ARITHMETIC,
		J
	};
	unsigned rd = RD(half), funct3 = bits(half, 15, 13);

	INSN_NOTE(insn, pads, funct3 == ADDI && rd == REG_ZERO);
	if (funct3 == ADDI || funct3 == LI) {
		emit_add(insn, rd, funct3 == LI ? REG_ZERO : rd, imm);
	} else if (funct3 == JAL_OR_ADDIW && RV64) {
		add_word(insn, rd, rd, imm);
	} else if (funct3 == JAL_OR_ADDIW || funct3 == J) {
		go_by(insn, FLOW_JUMP, rvc_immediate(half, "-b498a673215"));
		link_in(insn, funct3 == J ? REG_ZERO : UNSPOOL_REG_RA);
	} else if (funct3 == ARITHMETIC) {
		rvc_arithmetic(half, imm, insn);
	} else if (funct3 != LUI_OR_ADDI16SP) { /* c.beqz, c.bnez */
		go_by(insn, FLOW_BRANCH, rvc_immediate(half, "-843...76215"));
	} else if (rd == UNSPOOL_REG_SP) {
		emit_add(insn, rd, rd, rvc_immediate(half, "-9.....46875"));
	} else if (imm) { /* with zero it is c.mop, such as c.sspush, which writes no register */
		emit_add(insn, rd, REG_ZERO, scaled(imm, 12));
	}
}

/* c.mv, c.add, c.jr, c.jalr and c.ebreak */
static void rvc_with_registers(uint32_t half, struct insn *insn)
{
	unsigned rd = RD(half), rs2 = reg_at(half, 2);
	bool second_form = bit(half, 12);

	if (rs2 != REG_ZERO) {
		emit_sum(insn, false, rd, second_form ? rd : rs2, second_form ? rs2 : REG_ZERO, 0);
	} else if (rd != REG_ZERO) {
		insn->via = (uint8_t)rd;
		link_in(insn, second_form ? UNSPOOL_REG_RA : REG_ZERO);
	} else {
		call_environment(insn);
	}
}

static unsigned saved_register(unsigned number)
{
	return number < 2 ? UNSPOOL_REG_S0 + number : UNSPOOL_REG_S2 + number - 2;
}

/* cm.push, cm.pop, cm.popretz and cm.popret. ra is lowest, and the last s register is highest. */
static void rvc_push_or_pop(uint32_t half, struct insn *insn)
{
	enum {
		PUSH,
		RETURN_ZERO = 2,
		RA_ALONE = 4,
		ALL = 15,
		ALIGNMENT = 16
	};
	unsigned list = bits(half, 7, 4), form = bits(half, 10, 9);
	unsigned count = list - RA_ALONE + 1 + (list == ALL), saved = count * UNSPOOL_ADDR_SIZE;
	unsigned size = ((saved + ALIGNMENT - 1) / ALIGNMENT + bits(half, 3, 2)) * ALIGNMENT;
	int at = (form == PUSH ? 0 : (int)size) - (int)saved;

	if (list < RA_ALONE) {
		insn->flow = FLOW_UNKNOWN;
		return;
	}
	for (unsigned i = 0; i < count; i++, at += UNSPOOL_ADDR_SIZE)
		emit_access(insn, form != PUSH, i ? saved_register(i - 1) : UNSPOOL_REG_RA,
			    UNSPOOL_REG_SP, at, UNSPOOL_ADDR_SIZE);
	emit_add(insn, UNSPOOL_REG_SP, UNSPOOL_REG_SP, negated_if(form == PUSH, size));
	if (form == RETURN_ZERO)
		emit_constant(insn, UNSPOOL_REG_A0, 0);
	if (form >= RETURN_ZERO)
		go_via(insn, FLOW_JUMP, UNSPOOL_REG_RA);
}

static void rvc_zcmp(uint32_t half, struct insn *insn)
{
	enum {
		TABLE_JUMP,
		MOVE = 3,
		FIRST_CALL = 32
	};

	if (bits(half, 12, 11) == 3) {
		rvc_push_or_pop(half, insn);
	} else if (bits(half, 12, 10) == TABLE_JUMP) {
		insn->via = REG_OTHER;
		link_in(insn, bits(half, 9, 2) < FIRST_CALL ? REG_ZERO : UNSPOOL_REG_RA);
	} else if (bits(half, 12, 10) == MOVE) { /* cm.mva01s, cm.mvsa01 */
		for (unsigned i = 0; i < 2; i++) {
			unsigned a = UNSPOOL_REG_A0 + i,
				 s = saved_register(half >> (i ? 2 : 7) & 7);

			emit_add(insn, bit(half, 6) ? a : s, bit(half, 6) ? s : a, 0);
		}
	} else {
		insn->flow = FLOW_UNKNOWN;
	}
}

INTERNAL void rv_compressed(uint32_t half, struct insn *insn)
{
	unsigned quadrant = bits(half, 1, 0), funct3 = bits(half, 15, 13);
	unsigned variant = INSN_COMPLETE ? insn->variant : RV_VARIANT;
	insn_imm imm = rvc_immediate(half, "-5.....43210");
	bool is_vendors = !funct3 && !RV64 && imm < 0; /* a shift by 32 or more */

	if (!half)
		insn->flow = FLOW_STOP;
	else if (quadrant == 1)
		rvc_quadrant1(half, imm, insn);
	else if (quadrant == 2 && funct3 == 5 && variant == RV_WITH_ZCMP)
		rvc_zcmp(half, insn);
	else if (quadrant == 2 && (funct3 == 5 ? variant == RV_WITH_EITHER : is_vendors))
		insn->flow = FLOW_UNKNOWN;
	else if (funct3 % 4)
		rvc_access(half, insn);
	else if (quadrant == 2 && funct3)
		rvc_with_registers(half, insn);
	else if (quadrant == 2)
		emit_shift_left(insn, RD(half), RD(half), imm & (WORD_BITS - 1));
	else if (!funct3) /* c.addi4spn */
		emit_add(insn, RS2_SHORT(half), UNSPOOL_REG_SP, rvc_immediate(half, "54987623"));
	else if (!bit(half, 11)) /* Zcb's loads; its stores are too narrow to save a register */
		clobber(insn, RS2_SHORT(half));
}
