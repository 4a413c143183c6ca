// SPDX-License-Identifier: MIT
/* A32: Armv7-A and Armv7-R Architecture Reference Manual, A5. A result is in the field RT. */
#include "decode.h"

#define A32_PC_AHEAD 8

#define A32_NOP	     0xe320f000
#define A32_OLD_NOP  0xe1a00000 /* mov r0, r0 */
#define A32_LLD_FILL 0xd4d4d4d4

/* The register to read for @reg. For the PC that is none, and its value is added to @imm. */
static unsigned a32_base(const struct insn *insn, unsigned reg, insn_imm *imm)
{
	if (reg != ARM_PC)
		return reg;
	*imm = (insn_imm)((insn_addr)*imm + insn->address + A32_PC_AHEAD);
	return REG_ZERO;
}

/* @reg, ready to be read. */
static unsigned a32_operand(struct insn *insn, unsigned reg)
{
	if (reg == ARM_PC)
		emit_constant(insn, ARM_PC, insn->address + A32_PC_AHEAD);
	return reg;
}

/* The second operand is @rm shifted left, plus @imm. One of the two is zero. */
static void a32_data_processing(uint32_t word, unsigned rm, unsigned shift, insn_imm imm,
				struct insn *insn)
{
	enum {
		AND,
		SUB = 2,
		ADD = 4,
		TST = 8,
		CMP = 10,
		CMN,
		MOV = 13,
		BIC,
		MVN
	};
	unsigned opcode = bits(word, 24, 21), rd = RT(word), rn = RN(word);
	bool immediate = rm == REG_ZERO;

	if (opcode >= TST && opcode <= CMN) {
		if (opcode == CMP && !shift && rn != ARM_PC)
			emit_compare(insn, rn, rm, imm);
		return;
	}
	if (rd == ARM_PC && bit(word, 20)) {
		return_from_exception(insn);
		return;
	}
	arm_result(insn, rd);
	if (opcode == MOV && !immediate && !shift) {
		emit_add(insn, rd, rm, 0);
	} else if (opcode == ADD || opcode == MOV ||
		   (immediate && (opcode == SUB || opcode == MVN))) {
		imm = opcode == MVN ? ~imm : opcode == SUB ? negated_if(true, (uint32_t)imm) : imm;
		rn = opcode >= MOV ? REG_ZERO : a32_base(insn, rn, &imm);
		set_index(emit(insn, rd, rn, imm, OP_SET), rm, shift);
	} else if (opcode == SUB) {
		emit_sum(insn, true, rd, a32_operand(insn, rn), rm, shift);
	} else if (immediate && (opcode == AND || opcode == BIC)) {
		emit(insn, rd, a32_operand(insn, rn), opcode == AND ? imm : ~imm, OP_AND);
	} else {
		emit_add(insn, rd, REG_OTHER, 0);
	}
}

/* An access to @count registers from RT, at @offset or, unless it is REG_ZERO, at @index. */
struct a32_access {
	bool load;
	int size;
	unsigned count, index, shift;
	uint32_t offset;
};

static void a32_access(uint32_t word, const struct a32_access *access, struct insn *insn)
{
	insn_imm offset = negated_if(!UPWARD(word), access->offset);
	insn_imm at = PRE_INDEXED(word) ? offset : 0;
	unsigned base = a32_base(insn, RN(word), &at), rt = RT(word);
	unsigned index = UPWARD(word) || access->index == REG_ZERO ? access->index : REG_OTHER;
	bool writes_back = !PRE_INDEXED(word) || WRITES_BACK(word);

	if ((writes_back && base == REG_ZERO) || index == ARM_PC ||
	    (rt + access->count > ARM_PC && (access->size != 4 || access->count > 1))) {
		insn->flow = FLOW_UNKNOWN;
		return;
	}
	if (!PRE_INDEXED(word))
		index = REG_ZERO;
	/* The first of a pair may overwrite what the address is made of. */
	if (access->count > 1) {
		set_index(emit(insn, REG_TEMP, base, 0, OP_SET), index, 0);
		base = REG_TEMP;
		index = REG_ZERO;
	}
	for (unsigned n = 0; n < access->count; n++, at += 4) {
		unsigned reg = access->load ? arm_result(insn, rt + n) : a32_operand(insn, rt + n);

		set_index(emit_access(insn, access->load, reg, base, at, access->size), index,
			  access->shift);
	}
	if (writes_back && access->index == REG_ZERO)
		emit_add(insn, RN(word), RN(word), offset);
	else if (writes_back)
		clobber(insn, RN(word));
}

static void a32_word_or_byte(uint32_t word, struct insn *insn)
{
	bool indexed = bit(word, 25);
	struct a32_access access;

	access.load = LOADS(word);
	access.size = bit(word, 22) ? 1 : 4;
	access.count = 1;
	access.index = !indexed ? REG_ZERO : bits(word, 6, 5) ? REG_OTHER : RM(word);
	access.shift = indexed ? bits(word, 11, 7) : 0;
	access.offset = indexed ? 0 : bits(word, 11, 0);
	a32_access(word, &access, insn);
}

static void a32_other_sizes(uint32_t word, struct insn *insn)
{
	unsigned kind = bits(word, 6, 5);
	bool is_pair = !LOADS(word) && kind > 1, indexed = !bit(word, 22);
	struct a32_access access;

	access.load = is_pair ? kind == 2 : LOADS(word);
	access.size = is_pair ? 4 : kind == 1 ? 2 : 1 - (int)kind;
	access.count = 1 + is_pair;
	access.index = indexed ? RM(word) : REG_ZERO;
	access.shift = 0;
	access.offset = indexed ? 0 : RD(word) << 4 | RM(word);
	a32_access(word, &access, insn);
}

static void a32_multiply_or_exclusive(uint32_t word, struct insn *insn)
{
	if (bit(word, 24)) {
		clobber(insn, RT(word));
		if (bits(word, 23, 20) == 0xb) /* LDREXD */
			clobber(insn, RT(word) | 1);
	} else {
		clobber(insn, RN(word));
		if (bit(word, 23) || bits(word, 22, 21) == 2)
			clobber(insn, RT(word));
	}
}

static void a32_write_status(uint32_t word, struct insn *insn)
{
	if (matches(word, 0x00410000, 0x00010000))
		change_mode(insn);
}

static void a32_miscellaneous(uint32_t word, struct insn *insn)
{
	enum {
		STATUS,
		BX_OR_CLZ,
		BXJ,
		BLX,
		ERET = 6,
		TRAP
	};
	unsigned kind = bits(word, 7, 4), opcode = bits(word, 22, 21);

	if (bit(word, 7)) { /* multiplies of halfwords */
		clobber(insn, RN(word));
		if (opcode == 2)
			clobber(insn, RT(word));
	} else if (kind == STATUS && opcode & 1) {
		if (!bit(word, 9)) /* it is not for a banked register */
			a32_write_status(word, insn);
	} else if (kind >= BX_OR_CLZ && kind <= BLX && opcode == 1) {
		go_via(insn, kind == BLX ? FLOW_CALL : FLOW_JUMP, a32_operand(insn, RM(word)));
	} else if (kind == ERET) {
		return_from_exception(insn);
	} else if (kind == TRAP) {
		insn->flow = FLOW_PAUSE;
		insn->clobbers = ARM_SCRATCH;
	} else {
		clobber(insn, RT(word));
	}
}

static void a32_with_register(uint32_t word, struct insn *insn)
{
	if (matches(word, 0xf0, 0x90))
		a32_multiply_or_exclusive(word, insn);
	else if (matches(word, 0x90, 0x90))
		a32_other_sizes(word, insn);
	else if (matches(word, 0x01900000, 0x01000000))
		a32_miscellaneous(word, insn);
	else
		a32_data_processing(word,
				    bits(word, 6, 4) ? REG_OTHER : a32_operand(insn, RM(word)),
				    bits(word, 11, 7), 0, insn);
}

static void a32_with_immediate(uint32_t word, struct insn *insn)
{
	uint32_t byte = bits(word, 7, 0), rotation = 2 * RD(word);
	uint32_t half = RN(word) << 12 | bits(word, 11, 0);

	if (!matches(word, 0x01900000, 0x01000000))
		a32_data_processing(word, REG_ZERO, 0,
				    (int32_t)(byte >> rotation | byte << (32 - rotation) % 32),
				    insn);
	else if (bit(word, 21)) /* MSR, and the hints */
		a32_write_status(word, insn);
	else if (bit(word, 22))
		emit_insert(insn, RT(word), half, 16);
	else
		emit_constant(insn, RT(word), half);
}

static void a32_media(uint32_t word, struct insn *insn)
{
	unsigned opcode = bits(word, 24, 20);
	bool multiplies = opcode >= 0x10 && opcode <= 0x18;

	if (matches(word, 0x01f000f0, 0x01f000f0)) { /* UDF */
		insn->flow = FLOW_STOP;
	} else if (INSN_COMPLETE && matches(word, 0x01ef0ff0, 0x00ef0070)) { /* UXTB, UXTH */
		emit_extend(insn, RT(word), RM(word), bit(word, 20) ? 2 : 1);
	} else {
		clobber(insn, multiplies ? RN(word) : RT(word));
		if (opcode == 0x14) /* SMLALD, SMLSLD */
			clobber(insn, RT(word));
	}
}

static void a32_multiple(uint32_t word, struct insn *insn)
{
	unsigned list = bits(word, 15, 0);
	bool load = LOADS(word), has_pc = bit(list, ARM_PC);
	bool of_user = bit(word, 22) && !(load && has_pc);

	if (!load && has_pc)
		a32_operand(insn, ARM_PC);
	arm_multiple(insn, load, RN(word), list, !UPWARD(word), WRITES_BACK(word));
	for (struct op *op = insn->ops; op < insn->ops + insn->op_count; op++) {
		if (op->kind == OP_SET)
			continue;
		/* IB and DA reach one word higher than IA and DB. */
		op->imm += PRE_INDEXED(word) == UPWARD(word) ? 4 : 0;
		if (of_user && op->reg >= ARM_SP)
			op->reg = REG_OTHER;
	}
	if (bit(word, 22) && !of_user)
		return_from_exception(insn);
	if (RN(word) == ARM_PC)
		insn->flow = FLOW_UNKNOWN;
}

static void a32_branch(uint32_t word, enum flow flow, struct insn *insn)
{
	go_by(insn, flow, A32_PC_AHEAD + 4 * signed_bits(word, 23, 0));
}

static void a32_unconditional(uint32_t word, struct insn *insn)
{
	if (bits(word, 27, 25) == 5) { /* BLX */
		a32_branch(word, FLOW_CALL, insn);
		insn->target += 2 * bit(word, 24) + 1;
	} else if (matches(word, 0x0ff10020, 0x01000000) && bit(word, 17)) { /* CPS */
		change_mode(insn);
	} else if (matches(word, 0x0f100000, 0x04000000)) {
		vector_structures(word, insn);
	} else if (bits(word, 27, 25) == 4) {
		if (LOADS(word)) /* RFE */
			return_from_exception(insn);
		else /* SRS */
			clobber(insn, ARM_SP);
	} else if (bits(word, 27, 26) == 3) {
		arm_coprocessor(word, insn);
	}
}

static void a32_conditional(uint32_t word, struct insn *insn)
{
	unsigned group = bits(word, 27, 25);

	if (group == 0) {
		a32_with_register(word, insn);
	} else if (group == 1) {
		a32_with_immediate(word, insn);
	} else if (group == 3 && bit(word, 4)) {
		a32_media(word, insn);
	} else if (group <= 3) {
		a32_word_or_byte(word, insn);
	} else if (group == 4) {
		a32_multiple(word, insn);
	} else if (group == 5) {
		a32_branch(word,
			   bit(word, 24)		   ? FLOW_CALL
			   : insn->predicate == ARM_ALWAYS ? FLOW_JUMP
							   : FLOW_BRANCH,
			   insn);
	} else if (bits(word, 27, 24) == 0xf) { /* SVC */
		insn->flow = FLOW_PAUSE;
		insn->clobbers = ARM_SCRATCH;
	} else {
		arm_coprocessor(word, insn);
	}
}

/* Arithmetic with its S bit, MSR, and a move from a coprocessor to the flags. */
static bool a32_may_set_flags(uint32_t word)
{
	return (matches(word, 0x0c100000, 0x00100000) &&
		(!matches(word, 0x02000090, 0x90) || matches(word, 0x010000f0, 0x90))) ||
	       (matches(word, 0x0db8f000, 0x0128f000) && !matches(word, 0x020000f0, 0x10)) ||
	       matches(word, 0x0f10f010, 0x0e10f010);
}

INTERNAL void a32_decode(uint32_t word, struct insn *insn)
{
	unsigned condition = word >> 28;

	insn->link = ARM_LR;
	if (condition > ARM_ALWAYS) {
		a32_unconditional(word, insn);
	} else if (!word || word == A32_NOP || word == A32_OLD_NOP || word == A32_LLD_FILL) {
		INSN_NOTE(insn, pads, true);
	} else {
		insn->predicate = (uint8_t)condition;
		INSN_NOTE(insn, condition, arm_condition(condition));
		a32_conditional(word, insn);
	}
	insn->interworks = true;
	INSN_NOTE(insn, sets_flags, a32_may_set_flags(word));
	if (insn->predicate == ARM_ALWAYS && insn->flow == FLOW_NEXT && !a32_may_set_flags(word))
		insn->predicate = ARM_KEEPS_FLAGS;
}
