// SPDX-License-Identifier: MIT
/* The 16-bit instructions of RISC-V: the C, Zcb and Zcmp extensions. */
#include "riscv.h"

/* Most register fields have three bits, and count from s0. */
#define RS1_SHORT(half) (S0 + bits(half, 9, 7))
#define RS2_SHORT(half) (S0 + bits(half, 4, 2))

static int64_t small_immediate(uint32_t half)
{
	return sign_extend(bit(half, 12) << 5 | bits(half, 6, 2), 6);
}

/* The low two bits of funct3 give a double, a word, and then a float on RV32 or a double word. */
static void load_or_store(uint32_t half, bool rv64, struct insn *insn)
{
	enum {
		FLOAT_64 = 1,
		WORD
	};
	unsigned form = bits(half, 14, 13), reg, offset;
	bool load = !bit(half, 15), by_sp = bit(half, 1);
	bool wide = form == FLOAT_64 || (form != WORD && rv64);

	if (!by_sp) {
		reg = RS2_SHORT(half);
		offset = bits(half, 12, 10) << 3 | bit(half, 5) << 6 |
			 bit(half, 6) << (wide ? 7 : 2);
	} else {
		/* Those low bits that alignment makes zero hold the high ones. */
		unsigned field = load ? small_immediate(half) & 0x3f : bits(half, 12, 7);
		unsigned low = field & (wide ? 7 : 3);

		reg = load ? RD(half) : reg_at(half, 2);
		offset = (field - low) | low << 6;
	}
	if (form == FLOAT_64 || (form != WORD && !rv64))
		reg = REG_OTHER;
	emit_access(insn, load, reg, by_sp ? SP : RS1_SHORT(half), offset,
		    wide   ? 8
		    : load ? -4
			   : 4);
}

static void arithmetic(uint32_t half, struct insn *insn)
{
	enum {
		SRLI,
		ANDI = 2,
		REGISTERS
	};
	unsigned rd = RS1_SHORT(half), form = bits(half, 11, 10);

	if (form == SRLI)
		emit_shift_right(insn, rd, rd, small_immediate(half) & 0x3f);
	else if (form == ANDI)
		emit(insn, OP_AND, rd, rd, small_immediate(half), 0);
	else if (form == REGISTERS && !bit(half, 12) && !bits(half, 6, 5))
		emit_sum(insn, true, rd, rd, RS2_SHORT(half), 0);
	else
		clobber(insn, rd);
}

static void jump(uint32_t half, unsigned link, struct insn *insn)
{
	go_by(insn, FLOW_JUMP,
	      sign_extend(bit(half, 12) << 11 | bit(half, 8) << 10 | bits(half, 10, 9) << 8 |
				  bit(half, 6) << 7 | bit(half, 7) << 6 | bit(half, 2) << 5 |
				  bit(half, 11) << 4 | bits(half, 5, 3) << 1,
			  12));
	link_in(insn, link);
}

static void quadrant1(uint32_t half, bool rv64, struct insn *insn)
{
	enum {
		ADDI,
		JAL_OR_ADDIW,
		LI,
		LUI_OR_ADDI16SP,
		ARITHMETIC,
		J
	};
	unsigned rd = RD(half);
	int64_t imm = small_immediate(half);

	switch (bits(half, 15, 13)) {
	case ADDI:
		if (rd == REG_ZERO)
			insn->pads = true;
		else
			emit_add(insn, rd, rd, imm);
		break;
	case JAL_OR_ADDIW:
		if (rv64)
			add_word(insn, rd, rd, imm);
		else
			jump(half, RA, insn);
		break;
	case LI:
		emit_constant(insn, rd, imm);
		break;
	case LUI_OR_ADDI16SP:
		if (rd != SP)
			emit_constant(insn, rd, imm * 4096);
		else
			emit_add(insn, SP, SP,
				 sign_extend(bit(half, 12) << 9 | bits(half, 4, 3) << 7 |
						     bit(half, 5) << 6 | bit(half, 2) << 5 |
						     bit(half, 6) << 4,
					     10));
		break;
	case ARITHMETIC:
		arithmetic(half, insn);
		break;
	case J:
		jump(half, REG_ZERO, insn);
		break;
	default: /* c.beqz, c.bnez */
		go_by(insn, FLOW_BRANCH,
		      sign_extend(bit(half, 12) << 8 | bits(half, 6, 5) << 6 | bit(half, 2) << 5 |
					  bits(half, 11, 10) << 3 | bits(half, 4, 3) << 1,
				  9));
	}
}

/* c.mv, c.add, c.jr, c.jalr and c.ebreak */
static void with_registers(uint32_t half, struct insn *insn)
{
	unsigned rd = RD(half), rs2 = reg_at(half, 2);
	bool second_form = bit(half, 12);

	if (rs2 != REG_ZERO) {
		emit_sum(insn, false, rd, second_form ? rd : REG_ZERO, rs2, 0);
	} else if (rd != REG_ZERO) {
		insn->via = rd;
		link_in(insn, second_form ? RA : REG_ZERO);
	} else {
		call_environment(insn);
	}
}

static unsigned saved_register(unsigned number)
{
	return number < 2 ? S0 + number : S2 + number - 2;
}

/* cm.push, cm.pop, cm.popretz and cm.popret. ra is lowest, and the last s register is at the top.
 */
static void push_or_pop(uint32_t half, int word, struct insn *insn)
{
	enum {
		PUSH,
		POP,
		RETURN_ZERO,
		RA_ALONE = 4,
		ALL = 15,
		ALIGNMENT = 16
	};
	unsigned list = bits(half, 7, 4), form = bits(half, 10, 9);
	int count = (int)list - RA_ALONE + 1 + (list == ALL);
	int size = (count * word + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT +
		   (int)bits(half, 3, 2) * ALIGNMENT;
	int lowest = (form == PUSH ? 0 : size) - count * word;

	for (int i = 0; i < count; i++)
		emit_access(insn, form != PUSH, i ? saved_register(i - 1) : RA, SP,
			    lowest + i * word, word);
	emit_add(insn, SP, SP, form == PUSH ? -size : size);
	if (form == RETURN_ZERO)
		emit_constant(insn, A0, 0);
	if (form >= RETURN_ZERO)
		go_via(insn, FLOW_JUMP, RA);
}

static void zcmp(uint32_t half, int word, struct insn *insn)
{
	enum {
		MOVE = 3
	};

	if (bits(half, 12, 11) == 3)
		push_or_pop(half, word, insn);
	else if (bits(half, 12, 10) != MOVE)
		insn->flow = FLOW_UNKNOWN;
	else if (bit(half, 6)) /* cm.mva01s */
		insn->clobbers = BIT(A0) | BIT(A1);
	else
		insn->clobbers = BIT(saved_register(bits(half, 9, 7))) |
				 BIT(saved_register(bits(half, 4, 2)));
}

void riscv_compressed(const struct isa *isa, uint32_t half, struct insn *insn)
{
	unsigned quadrant = bits(half, 1, 0), funct3 = bits(half, 15, 13);

	if (!half)
		insn->flow = FLOW_STOP;
	else if (quadrant == 1)
		quadrant1(half, isa->rv64, insn);
	else if (isa->zcmp && quadrant == 2 && funct3 == 5) /* in place of c.fsdsp */
		zcmp(half, isa->rv64 ? 8 : 4, insn);
	else if (funct3 % 4)
		load_or_store(half, isa->rv64, insn);
	else if (quadrant == 2 && funct3)
		with_registers(half, insn);
	else if (quadrant == 2)
		emit_shift_left(insn, RD(half), RD(half), small_immediate(half) & 0x3f);
	else if (!funct3) /* c.addi4spn */
		emit_add(insn, RS2_SHORT(half), SP,
			 bits(half, 10, 7) << 6 | bits(half, 12, 11) << 4 | bit(half, 5) << 3 |
				 bit(half, 6) << 2);
	else if (!bit(half, 11)) /* Zcb's loads; its stores are too narrow to save a register */
		clobber(insn, RS2_SHORT(half));
}
