// SPDX-License-Identifier: MIT
/*
 * Thumb's 32-bit instructions: Armv7-M Architecture Reference Manual, A5.3, with those of Armv8-M.
 * The vector, loop and long-shift instructions of Armv8.1-M are unknown.
 */
#include "thumb.h"

#define RN(word) bits(word, 19, 16)
#define RT(word) bits(word, 15, 12)
#define RD(word) bits(word, 11, 8)
#define RM(word) bits(word, 3, 0)

/* The bits of loads and stores. */
#define PRE_INDEXED 24
#define UPWARD	    23
#define WRITE_BACK  21
#define LOADS	    20

enum data_opcode {
	AND,
	BIC,
	ORR,
	ORN,
	EOR,
	ADD = 8,
	SUB = 13
};

static int64_t scaled_offset(uint32_t word)
{
	return (int64_t)bits(word, 7, 0) * (bit(word, UPWARD) ? 4 : -4);
}

static void dual(uint32_t word, struct insn *insn)
{
	int64_t offset = scaled_offset(word), first = bit(word, PRE_INDEXED) ? offset : 0;

	if (RT(word) == PC || RD(word) == PC || (RN(word) == PC && bit(word, WRITE_BACK)))
		insn->flow = FLOW_UNKNOWN;
	if (RN(word) == PC)
		emit_constant(insn, REG_TEMP, literal_base(insn));
	else
		emit_add(insn, REG_TEMP, RN(word), 0);
	emit_access(insn, bit(word, LOADS), RT(word), REG_TEMP, first, 4);
	emit_access(insn, bit(word, LOADS), RD(word), REG_TEMP, first + 4, 4);
	if (bit(word, WRITE_BACK))
		emit_add(insn, RN(word), REG_TEMP, offset);
}

static void table_branch(uint32_t word, struct insn *insn)
{
	unsigned halves = bit(word, 4);

	set_index(emit_access(insn, true, REG_TEMP, operand(insn, RN(word)), 0, 1 << halves),
		  RM(word), halves);
	emit_shift_left(insn, REG_TEMP, REG_TEMP, 1);
	go_via(insn, FLOW_JUMP, REG_TEMP);
	insn->target = insn->address + PC_AHEAD;
}

static void dual_or_exclusive(uint32_t word, struct insn *insn)
{
	static const uint32_t secure_gateway = 0xe97fe97f;

	if (word == secure_gateway)
		return;
	if (bit(word, PRE_INDEXED) || bit(word, WRITE_BACK))
		dual(word, insn);
	else if ((word & 0x009000e0) == 0x00900000)
		table_branch(word, insn);
	else if (bit(word, LOADS))
		clobber(insn, RT(word));
	else /* the status of a store, or the result of TT; PC if there is none */
		clobber(insn, bit(word, UPWARD) ? RM(word) : RD(word));
}

/* The second operand is @rm shifted left, plus @imm. One of the two is zero. */
static void data_processing(uint32_t word, unsigned rm, unsigned shift, int64_t imm,
			    struct insn *insn)
{
	unsigned opcode = bits(word, 24, 21), rd = RD(word), rn = RN(word);
	bool immediate = rm == REG_ZERO;

	insn->sets_flags = bit(word, 20);
	if (rn == PC && opcode != ORR && opcode != ORN) {
		insn->flow = FLOW_UNKNOWN;
	} else if (rd == PC) {
		if (!insn->sets_flags ||
		    (opcode != AND && opcode != EOR && opcode != ADD && opcode != SUB))
			insn->flow = FLOW_UNKNOWN;
		else if (opcode == SUB && !shift)
			emit_compare(insn, rn, rm, imm);
	} else if (opcode == ADD || (opcode == ORR && rn == PC)) {
		set_index(emit(insn, OP_SET, rd, rn == PC ? REG_ZERO : rn, imm, 0), rm, shift);
	} else if (opcode == SUB) {
		if (immediate)
			emit_add(insn, rd, rn, -imm);
		else
			emit_sum(insn, true, rd, rn, rm, shift);
	} else if (immediate && (opcode == AND || opcode == BIC)) {
		emit(insn, OP_AND, rd, rn, opcode == AND ? imm : ~imm, 0);
	} else if (immediate && opcode == ORN && rn == PC) {
		emit_constant(insn, rd, ~imm);
	} else {
		clobber(insn, rd);
	}
}

static void shifted_register(uint32_t word, struct insn *insn)
{
	bool left = !bits(word, 5, 4);
	bool long_shift =
		bits(word, 24, 20) == (ORR << 1 | 1) && (RM(word) == SP || RM(word) == PC);

	if (bit(word, 15) || long_shift)
		insn->flow = FLOW_UNKNOWN;
	else
		data_processing(word, left ? RM(word) : REG_OTHER,
				bits(word, 14, 12) << 2 | bits(word, 7, 6), 0, insn);
}

static uint32_t immediate12(uint32_t word)
{
	return bit(word, 26) << 11 | bits(word, 14, 12) << 8 | bits(word, 7, 0);
}

/* ThumbExpandImm() */
static uint32_t expand(uint32_t imm12)
{
	static const uint32_t patterns[] = { 1, 0x00010001, 0x01000100, 0x01010101 };
	unsigned rotation = bits(imm12, 11, 7);

	if (!bits(imm12, 11, 10))
		return bits(imm12, 7, 0) * patterns[bits(imm12, 9, 8)];
	return (0x80 | bits(imm12, 6, 0)) << (32 - rotation);
}

static void plain_immediate(uint32_t word, struct insn *insn)
{
	enum {
		ADDW,
		MOVW = 4,
		SUBW = 10,
		MOVT = 12
	};
	unsigned opcode = bits(word, 24, 20), rd = RD(word), rn = RN(word);
	int64_t imm = immediate12(word);

	if (opcode == SUBW)
		imm = -imm;
	if ((opcode == ADDW || opcode == SUBW) && rn == PC)
		emit_constant(insn, rd, literal_base(insn) + imm);
	else if (opcode == ADDW || opcode == SUBW)
		emit_add(insn, rd, rn, imm);
	else if (opcode == MOVW)
		emit_constant(insn, rd, rn << 12 | imm);
	else if (opcode == MOVT)
		emit_insert(insn, rd, rn << 12 | imm, 16);
	else
		clobber(insn, rd);
}

static void control(uint32_t word, struct insn *insn)
{
	enum {
		MSR = 0x38,
		HINT = 0x3a,
		BARRIER,
		MRS = 0x3e,
		UDF = 0x7f
	};
	enum {
		MSP = 8,
		CONTROL = 20
	};
	enum {
		NOP,
		PACBTI = 0x0d,
		PAC = 0x1d
	};
	unsigned operand = bits(word, 7, 0);

	switch (bits(word, 26, 20)) {
	case MSR:
		/* Code that sets PSP is not running on it. */
		insn->sets_flags = true;
		if (operand == MSP || operand == CONTROL)
			clobber(insn, SP);
		break;
	case HINT:
		if (operand == NOP)
			insn->pads = true;
		else if (operand == PAC || operand == PACBTI)
			clobber(insn, IP);
		break;
	case BARRIER:
		break;
	case MRS:
		clobber(insn, RD(word));
		break;
	default:
		insn->flow = bits(word, 26, 20) == UDF ? FLOW_STOP : FLOW_UNKNOWN;
	}
}

static void branch(uint32_t word, struct insn *insn)
{
	uint32_t sign = bit(word, 26), j1 = bit(word, 13), j2 = bit(word, 11);
	uint32_t low = bits(word, 10, 0) << 1;

	if (bit(word, 12)) {
		low |= (j1 == sign) << 23 | (j2 == sign) << 22 | bits(word, 25, 16) << 12;
		go_by(insn, bit(word, 14) ? FLOW_CALL : FLOW_JUMP,
		      PC_AHEAD + sign_extend(sign << 24 | low, 25));
		insn->link = LR;
	} else if (bit(word, 14)) {
		insn->flow = FLOW_UNKNOWN;
	} else if (bits(word, 25, 23) == 7) {
		control(word, insn);
	} else {
		low |= j2 << 19 | j1 << 18 | bits(word, 21, 16) << 12;
		go_by(insn, FLOW_BRANCH, PC_AHEAD + sign_extend(sign << 20 | low, 21));
		insn->condition = arm_condition(bits(word, 25, 22));
	}
}

static void single(uint32_t word, struct insn *insn)
{
	enum {
		INDEX_WRITES_BACK = 8,
		INDEX_UP,
		INDEX_FIRST,
		HAS_INDEX,
		SIGNED = 24
	};
	int size = (bit(word, SIGNED) ? -1 : 1) * (1 << bits(word, 22, 21));
	bool load = bit(word, LOADS);
	unsigned rn = RN(word), rt = RT(word);
	int64_t offset = bits(word, 11, 0);

	if (!load && (size < 0 || rn == PC || rt == PC)) {
		insn->flow = FLOW_UNKNOWN;
		return;
	}
	if (rt == PC && size != 4) /* a hint to preload */
		rt = REG_OTHER;
	if (load)
		result(insn, rt);
	if (rn == PC) {
		offset = bit(word, UPWARD) ? offset : -offset;
		emit_access(insn, load, rt, REG_ZERO, literal_base(insn) + offset, size);
	} else if (bit(word, UPWARD)) {
		emit_access(insn, load, rt, rn, offset, size);
	} else if (bit(word, HAS_INDEX)) {
		offset = (int64_t)bits(word, 7, 0) * (bit(word, INDEX_UP) ? 1 : -1);
		emit_access(insn, load, rt, rn, bit(word, INDEX_FIRST) ? offset : 0, size);
		if (bit(word, INDEX_WRITES_BACK))
			emit_add(insn, rn, rn, offset);
	} else {
		set_index(emit_access(insn, load, rt, rn, 0, size), RM(word), bits(word, 5, 4));
	}
}

static void coprocessor_access(uint32_t word, struct insn *insn)
{
	int64_t offset = scaled_offset(word);
	bool one_register = bit(word, PRE_INDEXED) && !bit(word, WRITE_BACK);
	int size = one_register ? 4 << bit(word, 8) : 4 * (int)bits(word, 7, 0);

	if (!bit(word, LOADS) && size)
		emit_access(insn, false, REG_OTHER, RN(word), bit(word, PRE_INDEXED) ? offset : 0,
			    size);
	if (bit(word, WRITE_BACK))
		emit_add(insn, RN(word), RN(word), offset);
}

static void coprocessor(uint32_t word, struct insn *insn)
{
	enum {
		FLOATING_POINT = 5,
		TWO_REGISTERS = 2
	};

	if (bits(word, 11, 9) != FLOATING_POINT || bits(word, 25, 24) == 3) {
		insn->flow = FLOW_UNKNOWN;
	} else if (bits(word, 25, 21) == TWO_REGISTERS) {
		if (bit(word, LOADS))
			insn->clobbers = BIT(RT(word)) | BIT(RN(word));
	} else if (!bit(word, 25)) {
		coprocessor_access(word, insn);
	} else if (bit(word, 4) && bit(word, LOADS)) { /* VMOV to a register, VMRS */
		insn->sets_flags = true;
		clobber(insn, RT(word));
	}
}

static void with_registers(uint32_t word, struct insn *insn)
{
	enum {
		UXTH = 0xfa1ff080,
		UXTB = 0xfa5ff080,
		REGISTERS = 0xf0f,
		LONG_MULTIPLY = 0xfb800000
	};
	uint32_t opcode = word & ~(uint32_t)REGISTERS;

	insn->sets_flags = bit(word, 20);
	if (opcode == UXTH || opcode == UXTB)
		emit_extend(insn, RD(word), RM(word), opcode == UXTH ? 2 : 1);
	else
		clobber(insn, RD(word));
	if (word >= LONG_MULTIPLY)
		clobber(insn, RT(word));
}

void thumb_wide(uint32_t word, struct insn *insn)
{
	unsigned top = word >> 16;

	if ((top & 0xec00) == 0xec00)
		coprocessor(word, insn);
	else if ((top & 0xfe40) == 0xe800 && RN(word) != PC)
		thumb_multiple(insn, bit(word, LOADS), RN(word), bits(word, 15, 0),
			       !bit(word, UPWARD), bit(word, WRITE_BACK));
	else if ((top & 0xfe40) == 0xe840)
		dual_or_exclusive(word, insn);
	else if ((top & 0xfe00) == 0xea00)
		shifted_register(word, insn);
	else if ((top & 0xf800) == 0xf000 && bit(word, 15))
		branch(word, insn);
	else if ((top & 0xfa00) == 0xf000)
		data_processing(word, REG_ZERO, 0, expand(immediate12(word)), insn);
	else if ((top & 0xfa00) == 0xf200)
		plain_immediate(word, insn);
	else if ((top & 0xfe00) == 0xf800)
		single(word, insn);
	else if ((top & 0xfe00) == 0xfa00)
		with_registers(word, insn);
	else
		insn->flow = FLOW_UNKNOWN;
}
