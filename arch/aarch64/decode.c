// SPDX-License-Identifier: MIT
/*
 * A64: Arm Architecture Reference Manual, C4.1. Signing and authenticating a pointer count as
 * leaving it alone, since a walk strips every return address.
 */
#include "../../core/base/idiom.h"
#include "../arm/condition.h"

/* Number 31 means SP in some fields and zero in the rest. */
static unsigned or_zero(unsigned reg)
{
	return reg == UNSPOOL_REG_SP ? REG_ZERO : reg;
}

#define RD_SP(word) bits(word, 4, 0)
#define RN_SP(word) bits(word, 9, 5)
#define RD(word)    or_zero(RD_SP(word))
#define RM(word)    or_zero(bits(word, 20, 16))

#define IS_WIDE(word)	 bit(word, 31)
#define SUBTRACTS(word)	 bit(word, 30)
#define SETS_FLAGS(word) bit(word, 29)
#define IS_VECTOR(word)	 bit(word, 26)
#define LABEL(word)	 scaled(signed_bits(word, 23, 5), 2)

/* What an instruction does. The first few clobber registers, and can be combined. */
enum a64_form {
	A64_NO_RESULT,
	A64_RD = 1,
	A64_RN = 2, /* which may be SP */
	A64_RS = 4,
	A64_RT2 = 8,
	A64_RD_OR_SP = 16,
	A64_SELECT_SP,
	A64_PAIR,
	A64_SINGLE,
	A64_ADD_IMMEDIATE, /* from here, for a64_compute() */
	A64_ADD_REGISTER,
	A64_MOVE_WIDE,
	A64_MOVE,
	A64_BRANCH, /* from here, for a64_transfer() */
	A64_BRANCH_IF,
	A64_TEST_AND_BRANCH,
	A64_BRANCH_REGISTER,
	A64_RETURN,
	A64_TRAP_RETURN,
	A64_EXCEPTION,
	A64_UDF,
	A64_UNKNOWN,
	A64_RS_PAIR, /* from here, for a64_operate_more() */
	A64_ADR,
	A64_LOGICAL_IMMEDIATE,
	A64_LITERAL,
	A64_STORE_TAG,
};

/* The first line that matches counts. */
static const struct a64_class {
	uint32_t mask, value;
	uint8_t form;
} a64_classes[] = {
#if INSN_COMPLETE
	{ 0x1f000000, 0x10000000, A64_ADR },
	{ 0x1f800000, 0x12000000, A64_LOGICAL_IMMEDIATE },
#else
	{ 0x7f800000, 0x72000000, A64_RD }, /* ANDS */
	{ 0x1f800000, 0x12000000, A64_RD_OR_SP },
#endif
	{ 0x1f800000, 0x11000000, A64_ADD_IMMEDIATE },
	{ 0x1fc00000, 0x11800000, A64_RD_OR_SP }, /* ADDG, SUBG */
	{ 0x1f800000, 0x12800000, A64_MOVE_WIDE },
	{ 0x1c000000, 0x10000000, A64_RD },

	{ 0x7fe0ffe0, 0x2a0003e0, A64_MOVE },
	{ 0x1f000000, 0x0b000000, A64_ADD_REGISTER },
	{ 0xffff0000, 0xdac10000, A64_NO_RESULT }, /* PAC*, AUT*, XPAC* */
	{ 0x3fe00000, 0x3a400000, A64_NO_RESULT }, /* CCMP, CCMN */
#if INSN_COMPLETE
	{ 0x3fe00c00, 0x3a000400, A64_NO_RESULT }, /* RMIF */
	{ 0x3fe00c00, 0x3a000800, A64_NO_RESULT }, /* SETF8, SETF16 */
#endif
	{ 0xbfe0e000, 0x9a002000, A64_RD_OR_SP }, /* ADDPT, SUBPT */
	{ 0xffe0fc00, 0x9ac01000, A64_RD_OR_SP }, /* IRG */
	{ 0x0e000000, 0x0a000000, A64_RD },

	{ 0x7c000000, 0x14000000, A64_BRANCH },
	{ 0x7e000000, 0x34000000, A64_BRANCH_IF }, /* CBZ, CBNZ */
	{ 0xff000000, 0x54000000, A64_BRANCH_IF },
	{ 0x7e000000, 0x36000000, A64_TEST_AND_BRANCH },
	{ 0xfffff800, 0xd65f0800, A64_RETURN }, /* RETAA, RETAASPPCR and those for key B */
	{ 0xffc0001f, 0x5500001f, A64_RETURN }, /* RETAASPPC, RETABSPPC */
	{ 0xfe9f0000, 0xd61f0000, A64_BRANCH_REGISTER },
	{ 0xffff0000, 0xd69f0000, A64_TRAP_RETURN },
	{ 0xff000000, 0xd4000000, A64_EXCEPTION },
	{ 0xffff0000, 0x00000000, A64_UDF },
	{ 0xfffff0ff, 0xd50040bf, A64_SELECT_SP },
	{ 0xffe00000, 0xd5200000, A64_RD }, /* MRS, SYSL */
	{ 0xffe00000, 0xd5000000, A64_NO_RESULT },

	{ 0x3a000000, 0x28000000, A64_PAIR },
#if INSN_COMPLETE
	{ 0xffe0bc00, 0xf8209000, A64_UNKNOWN }, /* LD64B, ST64B */
	{ 0xffe0ec00, 0xf820a000, A64_UNKNOWN }, /* ST64BV */
#endif
	{ 0x3b200c00, 0x38200000, A64_RD },	     /* atomic operations */
	{ 0x3b200c00, 0x38200400, A64_RD },	     /* LDRAA, LDRAB */
	{ 0x3b200c00, 0x38200c00, A64_RD | A64_RN }, /* the same, writing back */
	{ 0x3a000000, 0x38000000, A64_SINGLE },
#if INSN_COMPLETE
	{ 0x3b000000, 0x18000000, A64_LITERAL },
	{ 0xbfa00000, 0x08200000, A64_RS_PAIR },      /* CASP */
	{ 0x3fa00000, 0x08a00000, A64_RS },	      /* CAS */
	{ 0x3fe00000, 0x08600000, A64_RD | A64_RT2 }, /* LDXP */
	{ 0x3f400000, 0x08400000, A64_RD },	      /* LDXR, LDAR */
	{ 0x3f800000, 0x08000000, A64_RS },	      /* STXR, STXP */
	{ 0x3f000000, 0x08000000, A64_NO_RESULT },    /* STLR */
	{ 0xbe800000, 0x0c800000, A64_RN },	      /* LD1 to ST4, writing back */
	{ 0xbe800000, 0x0c000000, A64_NO_RESULT },
	{ 0x3fe00c00, 0x19000000, A64_NO_RESULT },	      /* STLUR */
	{ 0x3f200c00, 0x19000000, A64_RD },		      /* LDAPUR */
	{ 0x3be00c00, 0x19c00400, A64_RD | A64_RN },	      /* SET* */
	{ 0x3b200c00, 0x19000400, A64_RD | A64_RN | A64_RS }, /* CPY* */
	{ 0xff600c00, 0xd9600000, A64_RD },		      /* LDG, LDGM */
	{ 0xff200000, 0xd9200000, A64_STORE_TAG },
#else
	{ 0x3b000000, 0x18000000, A64_RD },		       /* literals */
	{ 0xbfa00000, 0x08200000, A64_UNKNOWN },	       /* CASP */
	{ 0x3f000000, 0x08000000, A64_RD | A64_RS | A64_RT2 }, /* the other exclusives */
	{ 0xbe800000, 0x0c800000, A64_RN },		       /* LD1 to ST4, writing back */
	{ 0xbe800000, 0x0c000000, A64_NO_RESULT },
#endif

	/* Few vector instructions write a general register. */
	{ 0xbfe0ec00, 0x0e002c00, A64_RD },	   /* SMOV, UMOV */
	{ 0x5f06fc00, 0x1e020000, A64_NO_RESULT }, /* SCVTF, UCVTF */
	{ 0x5f27fc00, 0x1e270000, A64_NO_RESULT }, /* FMOV from a general register */
	{ 0x5f20fc00, 0x1e200000, A64_RD },	   /* the other conversions */
	{ 0x5f260000, 0x1e000000, A64_RD },	   /* FCVTZS and FCVTZU to fixed point */
	{ 0x0e000000, 0x0e000000, A64_NO_RESULT },
#if INSN_COMPLETE
	{ 0xffa0f000, 0x04205000, A64_RD_OR_SP }, /* ADDVL, ADDPL */
	{ 0xffa0f000, 0x04a05000, A64_RD },	  /* RDVL */
	{ 0xff20e000, 0x0420e000, A64_RD },	  /* CNTB, INCB and their kin */
	{ 0xff38c000, 0x25208000, A64_RD },	  /* CNTP */
	{ 0xff38f800, 0x25288800, A64_RD },	  /* INCP, DECP */
	{ 0xff2ee000, 0x0520a000, A64_RD },	  /* LASTA, CLASTA */
	{ 0x1e000000, 0x04000000, A64_NO_RESULT },
	{ 0xffff8fe0, 0xc04c03e0, A64_RD }, /* MOVT, of the matrix extension */
	{ 0x9e000000, 0x80000000, A64_NO_RESULT },
	{ 0x3f200c00, 0x1d000800, A64_NO_RESULT }, /* LDAPUR and STLUR of vectors */
#endif
	{ 0, 0, A64_UNKNOWN },
};

static void a64_add(uint32_t word, bool immediate, struct insn *insn)
{
	unsigned rd = SETS_FLAGS(word) ? RD(word) : RD_SP(word), rn = RN_SP(word);
	unsigned rm = RM(word), shift = bits(word, 15, 10);
	uint32_t imm = bits(word, 21, 10) << (bit(word, 22) ? 12 : 0);
	int size = 1 << bits(word, 14, 13);

	if (immediate) {
		if (rd == REG_ZERO && SUBTRACTS(word))
			emit_compare(insn, rn, REG_ZERO, imm);
		emit_add(insn, rd, rn, negated_if(SUBTRACTS(word), imm));
		return;
	}
	if (!bit(word, 21)) {
		rd = or_zero(rd);
		rn = or_zero(rn);
		if (bits(word, 23, 22)) /* shifted right */
			rm = REG_OTHER;
	} else {
		shift &= 7;
		if (size < 8) {
			emit_extend(insn, REG_TEMP, rm, bit(word, 15) ? -size : size);
			rm = INSN_COMPLETE ? REG_TEMP : REG_OTHER;
		}
	}
	if (rd == REG_ZERO && SUBTRACTS(word) && !shift)
		emit_compare(insn, rn, rm, 0);
	emit_sum(insn, SUBTRACTS(word), rd, rn, rm, shift);
}

/* Only a mask of low bits matters, since it bounds the index of a jump table. */
static void a64_logical_immediate(uint32_t word, struct insn *insn)
{
	enum {
		AND,
		ANDS = 3
	};
	unsigned opcode = bits(word, 30, 29), ones = bits(word, 15, 10) + 1;
	unsigned rd = opcode == ANDS ? RD(word) : RD_SP(word);

	if (opcode == AND && bit(word, 22) == IS_WIDE(word) && !bits(word, 21, 16) && ones < 32)
		emit(insn, rd, or_zero(RN_SP(word)), scaled(1, ones) - 1, OP_AND);
	else
		clobber(insn, rd);
}

static void a64_move_wide(uint32_t word, struct insn *insn)
{
	enum {
		MOVN,
		MOVK = 3
	};
	unsigned opcode = bits(word, 30, 29), shift = 16 * bits(word, 22, 21);
	insn_addr half = bits(word, 20, 5);

	if (opcode == MOVK)
		emit_insert(insn, RD(word), half, shift);
	else
		emit_constant(insn, RD(word), opcode == MOVN ? ~(half << shift) : half << shift);
}

static void a64_pair(uint32_t word, struct insn *insn)
{
	enum {
		POST_INDEXED = 1,
		WITH_TAG_OR_SIGN = 1
	};
	unsigned form = bits(word, 24, 23), opcode = bits(word, 31, 30);
	bool vector = IS_VECTOR(word), load = bit(word, 22);
	bool special = !vector && opcode == WITH_TAG_OR_SIGN, tagged = special && !load;
	unsigned scale = 2 + (vector ? opcode : opcode / 2);
	insn_imm offset = scaled(signed_bits(word, 21, 15), tagged ? 4 : scale);
	insn_imm at = form == POST_INDEXED ? 0 : offset;
	int size = tagged ? 8 : 1 << scale;

	emit_add(insn, REG_TEMP, RN_SP(word), 0);
	for (unsigned field = 0; field <= 10; field += 10, at += size)
		emit_access(insn, load, vector ? REG_OTHER : RD(word >> field), REG_TEMP, at,
			    INSN_COMPLETE && special && load ? -size : size);
	if (form & 1)
		emit_add(insn, RN_SP(word), REG_TEMP, offset);
}

static void a64_single(uint32_t word, struct insn *insn)
{
	enum {
		STORE,
		LOAD,
		LOAD_SIGNED_NARROW = 3,
		POST_INDEXED = 1
	};
	unsigned opcode = bits(word, 23, 22), form = bits(word, 11, 10), rn = RN_SP(word);
	bool vector = IS_VECTOR(word), load = vector ? opcode & 1 : opcode != STORE;
	unsigned scale = bits(word, 31, 30) + (vector && opcode > LOAD ? 4 : 0);
	bool is_signed = !vector && opcode > LOAD, prefetch = is_signed && scale == 3;
	unsigned rt = vector || prefetch ? REG_OTHER : RD(word);
	int size = is_signed ? -(1 << scale) : 1 << scale;
	insn_imm offset = signed_bits(word, 20, 12);

	if (bit(word, 24)) {
		emit_access(insn, load, rt, rn, bits(word, 21, 10) << scale, size);
	} else if (!bit(word, 21)) {
		emit_access(insn, load, rt, rn, form == POST_INDEXED ? 0 : offset, size);
		if (form & 1)
			emit_add(insn, rn, rn, offset);
	} else if (INSN_COMPLETE) {
		int index_size = 1 << bits(word, 14, 13);

		emit_extend(insn, REG_TEMP, RM(word), bit(word, 15) ? -index_size : index_size);
		set_index(emit_access(insn, load, rt, rn, 0, size), REG_TEMP,
			  bit(word, 12) ? scale : 0);
	} else if (load) {
		clobber(insn, rt);
	}
	if (INSN_COMPLETE && !vector && opcode == LOAD_SIGNED_NARROW)
		emit_extend(insn, rt, rt, 4);
}

static void a64_literal(uint32_t word, struct insn *insn)
{
	enum {
		WORD,
		DOUBLEWORD,
		PREFETCH = 3
	};
	unsigned opcode = bits(word, 31, 30);
	int size = opcode == DOUBLEWORD ? 8 : 4;

	if (!IS_VECTOR(word) && opcode != PREFETCH)
		emit_access(insn, true, RD(word), REG_ZERO, (insn_imm)insn->address + LABEL(word),
			    opcode > DOUBLEWORD ? -size : size);
}

static void a64_transfer(uint32_t word, unsigned form, struct insn *insn)
{
	insn->link = UNSPOOL_REG_LR;
	if (form == A64_BRANCH)
		go_by(insn, bit(word, 31) ? FLOW_CALL : FLOW_JUMP,
		      scaled(signed_bits(word, 25, 0), 2));
	else if (form == A64_BRANCH_IF)
		go_by(insn, FLOW_BRANCH, LABEL(word));
	else if (form == A64_TEST_AND_BRANCH)
		go_by(insn, FLOW_BRANCH, scaled(signed_bits(word, 18, 5), 2));
	else if (form == A64_BRANCH_REGISTER)
		go_via(insn, bit(word, 21) ? FLOW_CALL : FLOW_JUMP, or_zero(RN_SP(word)));
	else if (form == A64_RETURN)
		go_via(insn, FLOW_JUMP, UNSPOOL_REG_LR);
	else if (form == A64_TRAP_RETURN)
		return_from_trap(insn, UNSPOOL_REG_ELR);
	else
		insn->flow = form == A64_UDF	     ? FLOW_STOP
			     : form == A64_EXCEPTION ? FLOW_PAUSE
						     : FLOW_UNKNOWN;
}

/* The forms that only a complete decoder has. */
static void a64_operate_more(uint32_t word, unsigned form, struct insn *insn)
{
	insn_addr distance = (insn_addr)LABEL(word) + bits(word, 30, 29);

	if (form == A64_RS_PAIR) {
		clobber(insn, RM(word));
		clobber(insn, RM(word | 1 << 16));
	} else if (form == A64_ADR) {
		emit_constant(insn, RD(word),
			      bit(word, 31) ? ((insn->address >> 12) + distance) << 12
					    : insn->address + distance);
	} else if (form == A64_LOGICAL_IMMEDIATE) {
		a64_logical_immediate(word, insn);
	} else if (form == A64_LITERAL) {
		a64_literal(word, insn);
	} else if (bit(word, 10)) { /* a store of tags that writes back */
		emit_add(insn, RN_SP(word), RN_SP(word), scaled(signed_bits(word, 20, 12), 4));
	}
}

static void a64_compute(uint32_t word, unsigned form, struct insn *insn)
{
	unsigned rd;

	if (form == A64_MOVE)
		emit_add(insn, RD(word), RM(word), 0);
	else if (form == A64_MOVE_WIDE)
		a64_move_wide(word, insn);
	else
		a64_add(word, form == A64_ADD_IMMEDIATE, insn);
	rd = insn->ops[insn->op_count - 1].reg;
	if (!IS_WIDE(word))
		emit_extend(insn, rd, rd, 4);
}

/* What only the analysis asks about. */
static void a64_complete(uint32_t word, unsigned form, struct insn *insn)
{
	enum {
		SPSR = 0xc200, /* op0, op1, CRn, CRm and op2, with op1 zero for any level */
		ELR,
		SP_EL0 = 0xc208,
		ESR = 0xc290,
		TPIDR = 0xc684,
		TPIDR_EL2 = 0xc682,
		ARGUMENTS = 0xff
	};
	static const uint32_t nop = 0xd503201f, chkfeat = 0xd503251f;
	unsigned number = bits(word, 20, 5), name = number & 0xc7ff;
	bool reads = bit(word, 21);

	/* Most classes with an S bit have it here. Vector and system instructions have none. */
	insn->sets_flags = matches(word, 0x0a000000, 0x08000000)
				   ? matches(word, 0x3b200c00, 0x19000400)
				   : word != nop && (SETS_FLAGS(word) || IS_VECTOR(word)) &&
					     insn->flow == FLOW_NEXT && form != A64_ADR;
	insn->pads = word == nop;
	if (matches(word, 0xff000000, 0x54000000))
		insn->condition = arm_condition(bits(word, 3, 0));
	if (form == A64_EXCEPTION)
		insn->clobbers = ARGUMENTS;
	if (word == chkfeat)
		clobber(insn, 16);
	if (matches(word, 0xffd00000, 0xd5100000))
		note_system(insn,
			    name == ELR						   ? SYSTEM_PC
			    : name == SPSR					   ? SYSTEM_STATUS
			    : name == ESR					   ? SYSTEM_CAUSE
			    : name == SP_EL0 || name == TPIDR || name == TPIDR_EL2 ? SYSTEM_SCRATCH
										   : SYSTEM_NONE,
			    number, reads ? RD(word) : REG_ZERO, reads ? REG_ZERO : RD(word));
}

INTERNAL void arch_decode(const uint8_t *bytes, size_t size, struct insn *insn)
{
	const struct a64_class *line = a64_classes;
	uint32_t word;
	unsigned form;

	if (size < 4)
		return;
	insn->length = 4;
	word = word_at(bytes);
	while (!matches(word, line->mask, line->value))
		line++;
	form = line->form;
	if (form < A64_RD_OR_SP) {
		clobber(insn, form & A64_RD ? RD(word) : REG_ZERO);
		clobber(insn, form & A64_RN ? RN_SP(word) : REG_ZERO);
		clobber(insn, form & A64_RS ? RM(word) : REG_ZERO);
		clobber(insn, form & A64_RT2 ? RD(word >> 10) : REG_ZERO);
	} else if (form <= A64_SELECT_SP) {
		clobber(insn, form == A64_SELECT_SP ? UNSPOOL_REG_SP : RD_SP(word));
	} else if (form == A64_PAIR) {
		a64_pair(word, insn);
	} else if (form == A64_SINGLE) {
		a64_single(word, insn);
	} else if (form < A64_BRANCH) {
		a64_compute(word, form, insn);
	} else if (!INSN_COMPLETE || form <= A64_UNKNOWN) {
		a64_transfer(word, form, insn);
	} else {
		a64_operate_more(word, form, insn);
	}
	if (INSN_COMPLETE)
		a64_complete(word, form, insn);
}
