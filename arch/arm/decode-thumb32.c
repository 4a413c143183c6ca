// SPDX-License-Identifier: MIT
/* Thumb's 32-bit instructions: Armv7-M Architecture Reference Manual, A5.3. */
#include "decode.h"

static insn_imm t32_scaled_offset(uint32_t word)
{
	return negated_if(!UPWARD(word), 4 * bits(word, 7, 0));
}

static void t32_dual(uint32_t word, struct insn *insn)
{
	insn_imm offset = t32_scaled_offset(word), first = PRE_INDEXED(word) ? offset : 0;

	if (RT(word) == ARM_PC || RD(word) == ARM_PC || (RN(word) == ARM_PC && WRITES_BACK(word)))
		insn->flow = FLOW_UNKNOWN;
	if (RN(word) == ARM_PC)
		emit_add(insn, REG_TEMP, REG_ZERO, literal_at(insn, 0));
	else
		emit_add(insn, REG_TEMP, RN(word), 0);
	emit_access(insn, LOADS(word), RT(word), REG_TEMP, first, 4);
	emit_access(insn, LOADS(word), RD(word), REG_TEMP, first + 4, 4);
	if (WRITES_BACK(word))
		emit_add(insn, RN(word), REG_TEMP, offset);
}

static void t32_table_branch(uint32_t word, struct insn *insn)
{
	unsigned halves = bit(word, 4), rn = RN(word);
	insn_addr next = insn->address + THUMB_PC_AHEAD;

	set_index(emit_access(insn, true, REG_TEMP, rn == ARM_PC ? REG_ZERO : rn,
			      rn == ARM_PC ? (insn_imm)next : 0, 1 << halves),
		  RM(word), halves);
	emit_shift_left(insn, REG_TEMP, REG_TEMP, 1);
	go_via(insn, FLOW_JUMP, REG_TEMP);
	insn->target = next;
}

static void t32_dual_or_exclusive(uint32_t word, struct insn *insn)
{
	bool two = matches(word, 0x00800070, 0x00800070);

	if (PRE_INDEXED(word) || WRITES_BACK(word))
		t32_dual(word, insn);
	else if (matches(word, 0x009000e0, 0x00900000))
		t32_table_branch(word, insn);
	else if (LOADS(word))
		insn->clobbers = 1U << RT(word) | (uint32_t)two << RD(word);
	else /* the status of a store, or the result of TT; PC if there is none */
		clobber(insn, UPWARD(word) ? RM(word) : RD(word));
}

/* The second operand is @rm shifted left, plus @imm. One of the two is zero. */
static void t32_data_processing(uint32_t word, unsigned rm, unsigned shift, insn_imm imm,
				struct insn *insn)
{
	enum {
		AND,
		BIC,
		ORR,
		ORN,
		EOR,
		ADD = 8,
		SUB = 13
	};
	unsigned opcode = bits(word, 24, 21), rd = RD(word), rn = RN(word);
	bool immediate = rm == REG_ZERO;

	INSN_NOTE(insn, sets_flags, bit(word, 20));
	if (rn == ARM_PC && opcode != ORR && opcode != ORN) {
		insn->flow = FLOW_UNKNOWN;
	} else if (rd == ARM_PC) {
		if (!bit(word, 20) ||
		    (opcode != AND && opcode != EOR && opcode != ADD && opcode != SUB))
			insn->flow = FLOW_UNKNOWN;
		else if (opcode == SUB && !shift)
			emit_compare(insn, rn, rm, imm);
	} else if (opcode == ADD || (opcode == ORR && rn == ARM_PC)) {
		set_index(emit(insn, rd, rn == ARM_PC ? REG_ZERO : rn, imm, OP_SET), rm, shift);
	} else if (opcode == SUB) {
		if (immediate)
			emit_add(insn, rd, rn, negated_if(true, (uint32_t)imm));
		else
			emit_sum(insn, true, rd, rn, rm, shift);
	} else if (immediate && (opcode == AND || opcode == BIC)) {
		emit(insn, rd, rn, opcode == AND ? imm : ~imm, OP_AND);
	} else if (immediate && opcode == ORN && rn == ARM_PC) {
		emit_add(insn, rd, REG_ZERO, ~imm);
	} else {
		clobber(insn, rd);
	}
}

static void t32_shifted_register(uint32_t word, struct insn *insn)
{
	bool left = !bits(word, 5, 4);

	t32_data_processing(word, left ? RM(word) : REG_OTHER,
			    bits(word, 14, 12) << 2 | bits(word, 7, 6), 0, insn);
}

static uint32_t t32_immediate12(uint32_t word)
{
	return bit(word, 26) << 11 | bits(word, 14, 12) << 8 | bits(word, 7, 0);
}

/* ThumbExpandImm() */
static uint32_t t32_expand(uint32_t imm12)
{
	static const uint32_t patterns[] = { 1, 0x00010001, 0x01000100, 0x01010101 };
	unsigned rotation = bits(imm12, 11, 7);

	if (!bits(imm12, 11, 10))
		return bits(imm12, 7, 0) * patterns[bits(imm12, 9, 8)];
	return (0x80 | bits(imm12, 6, 0)) << (32 - rotation);
}

static void t32_plain_immediate(uint32_t word, struct insn *insn)
{
	enum {
		ADDW,
		MOVW = 4,
		SUBW = 10,
		MOVT = 12
	};
	unsigned opcode = bits(word, 24, 20), rd = RD(word), rn = RN(word);
	insn_imm imm = negated_if(opcode == SUBW, t32_immediate12(word));

	if ((opcode == ADDW || opcode == SUBW) && rn == ARM_PC)
		emit_add(insn, rd, REG_ZERO, literal_at(insn, imm));
	else if (opcode == ADDW || opcode == SUBW)
		emit_add(insn, rd, rn, imm);
	else if (opcode == MOVW)
		emit_constant(insn, rd, rn << 12 | (insn_addr)imm);
	else if (opcode == MOVT)
		emit_insert(insn, rd, rn << 12 | (insn_addr)imm, 16);
	else
		clobber(insn, rd);
}

static void t32_branch(uint32_t word, struct insn *insn)
{
	insn_imm sign = signed_bits(word, 26, 26);
	uint32_t j1 = bit(word, 13), j2 = bit(word, 11), low = bits(word, 10, 0) << 1;

	if (bit(word, 12)) {
		low |= ((j1 << 1 | j2) ^ (sign ? 0 : 3)) << 22 | bits(word, 25, 16) << 12;
		go_by(insn, bit(word, 14) ? FLOW_CALL : FLOW_JUMP,
		      THUMB_PC_AHEAD + scaled(sign, 24) + (insn_imm)low);
		insn->link = ARM_LR;
	} else if (!bit(word, 14) && bits(word, 25, 22) < ARM_ALWAYS) {
		low |= j2 << 19 | j1 << 18 | bits(word, 21, 16) << 12;
		thumb_branch_if(insn, bits(word, 25, 22), scaled(sign, 20) + (insn_imm)low);
	} else if (matches(word, 0xffe0d700, 0xf3a08000) || matches(word, 0xfff0d000, 0xf3b08000)) {
		INSN_NOTE(insn, pads, word == 0xf3af8000); /* of hints and barriers, the NOP */
	} else {
		insn->flow = matches(word, 0xfff0f000, 0xf7f0a000) ? FLOW_STOP : FLOW_UNKNOWN;
	}
}

static void t32_single(uint32_t word, struct insn *insn)
{
	enum {
		INDEX_WRITES_BACK = 8,
		INDEX_UP,
		INDEX_FIRST,
		HAS_INDEX,
		SIGNED = 24
	};
	int size = (int)negated_if(bit(word, SIGNED), 1U << bits(word, 22, 21));
	bool load = LOADS(word);
	unsigned rn = RN(word), rt = RT(word);
	insn_imm offset = negated_if(!UPWARD(word), bits(word, 11, 0));

	if (!load && (size < 0 || rn == ARM_PC || rt == ARM_PC)) {
		insn->flow = FLOW_UNKNOWN;
		return;
	}
	if (rt == ARM_PC && size != 4) /* a hint to preload */
		rt = REG_OTHER;
	if (load)
		arm_result(insn, rt);
	if (rn == ARM_PC) {
		emit_access(insn, load, rt, REG_ZERO, literal_at(insn, offset), size);
	} else if (UPWARD(word)) {
		emit_access(insn, load, rt, rn, offset, size);
	} else if (bit(word, HAS_INDEX)) {
		offset = negated_if(!bit(word, INDEX_UP), bits(word, 7, 0));
		emit_access(insn, load, rt, rn, bit(word, INDEX_FIRST) ? offset : 0, size);
		if (bit(word, INDEX_WRITES_BACK))
			emit_add(insn, rn, rn, offset);
	} else {
		set_index(emit_access(insn, load, rt, rn, 0, size), RM(word), bits(word, 5, 4));
	}
}

INTERNAL void arm_coprocessor(uint32_t word, struct insn *insn)
{
	enum {
		TWO_REGISTERS = 2
	};
	insn_imm offset = t32_scaled_offset(word);
	bool one_register = PRE_INDEXED(word) && !WRITES_BACK(word);
	int size = one_register ? 4 << bit(word, 8) : 4 * (int)bits(word, 7, 0);

	if (bits(word, 25, 21) == TWO_REGISTERS) {
		if (LOADS(word))
			insn->clobbers = 1U << RT(word) | 1U << RN(word);
	} else if (!bit(word, 25)) {
		if (size && !LOADS(word) && INSN_COMPLETE)
			emit_access(insn, false, REG_OTHER, RN(word),
				    PRE_INDEXED(word) ? offset : 0, size);
		if (WRITES_BACK(word))
			emit_add(insn, RN(word), RN(word), offset);
	} else if (matches(word, 0x01100010, 0x00100010)) { /* VMOV to a register, VMRS, MRC */
		INSN_NOTE(insn, sets_flags, true);
		clobber(insn, RT(word));
	}
}

static void t32_with_registers(uint32_t word, struct insn *insn)
{
	INSN_NOTE(insn, sets_flags, bit(word, 20));
	if (INSN_COMPLETE && matches(word, 0xffbff0f0, 0xfa1ff080)) /* UXTH, UXTB */
		emit_extend(insn, RD(word), RM(word), bit(word, 22) ? 1 : 2);
	else
		clobber(insn, RD(word));
	if (matches(word, 0xff800000, 0xfb800000)) /* long multiplication; PC for a division */
		clobber(insn, RT(word));
}

INTERNAL void thumb_wide(uint32_t word, struct insn *insn)
{
	unsigned top = word >> 16;

	if ((top & 0xec00) == 0xec00)
		arm_coprocessor(word, insn);
	else if ((top & 0xfe40) == 0xe800 && RN(word) != ARM_PC &&
		 PRE_INDEXED(word) != UPWARD(word))
		arm_multiple(insn, LOADS(word), RN(word), bits(word, 15, 0), !UPWARD(word),
			     WRITES_BACK(word));
	else if ((top & 0xfe40) == 0xe840)
		t32_dual_or_exclusive(word, insn);
	else if ((top & 0xfe00) == 0xea00)
		t32_shifted_register(word, insn);
	else if ((top & 0xf800) == 0xf000 && bit(word, 15))
		t32_branch(word, insn);
	else if ((top & 0xfa00) == 0xf000)
		t32_data_processing(word, REG_ZERO, 0, (insn_imm)t32_expand(t32_immediate12(word)),
				    insn);
	else if ((top & 0xfa00) == 0xf200)
		t32_plain_immediate(word, insn);
	else if ((top & 0xfe00) == 0xf800)
		t32_single(word, insn);
	else if ((top & 0xfe00) == 0xfa00)
		t32_with_registers(word, insn);
	else
		insn->flow = FLOW_UNKNOWN;
}
