// SPDX-License-Identifier: MIT
/*
 * A64: Arm Architecture Reference Manual, C4.1. Signing and authenticating a pointer count as
 * leaving it alone, since a walk strips every return address.
 */
#include <capstone.h>

#include "isa.h"

enum {
	LR = 30,
	SP
};

#define TEMPORARIES 0x3fe00 /* x9-x17 */
#define ARGUMENTS   0xff

/* Number 31 means SP in some fields and zero in the rest. */
static unsigned or_zero(unsigned reg)
{
	return reg == SP ? REG_ZERO : reg;
}

#define RD_SP(word) bits(word, 4, 0)
#define RN_SP(word) bits(word, 9, 5)
#define RD(word)    or_zero(RD_SP(word))
#define RN(word)    or_zero(RN_SP(word))
#define RT2(word)   or_zero(bits(word, 14, 10))
#define RM(word)    or_zero(bits(word, 20, 16))

#define WIDE	   31
#define SUBTRACTS  30
#define SETS_FLAGS 29
#define VECTOR	   26

static void narrow_result(uint32_t word, unsigned rd, struct insn *insn)
{
	if (!bit(word, WIDE))
		emit_extend(insn, rd, rd, 4);
}

static void add_immediate(uint32_t word, struct insn *insn)
{
	int64_t imm = (int64_t)bits(word, 21, 10) << (bit(word, 22) ? 12 : 0);
	unsigned rd = bit(word, SETS_FLAGS) ? RD(word) : RD_SP(word);

	insn->sets_flags = bit(word, SETS_FLAGS);
	if (rd == REG_ZERO && bit(word, SUBTRACTS))
		emit_compare(insn, RN_SP(word), REG_ZERO, imm);
	emit_add(insn, rd, RN_SP(word), bit(word, SUBTRACTS) ? -imm : imm);
	narrow_result(word, rd, insn);
}

/* Only a mask of low bits matters, since it bounds the index of a jump table. */
static void logical_immediate(uint32_t word, struct insn *insn)
{
	enum {
		AND,
		ANDS = 3
	};
	unsigned opcode = bits(word, 30, 29), ones = bits(word, 15, 10) + 1;
	unsigned rd = opcode == ANDS ? RD(word) : RD_SP(word);

	insn->sets_flags = opcode == ANDS;
	if (opcode == AND && bit(word, 22) == bit(word, WIDE) && !bits(word, 21, 16) && ones < 32)
		emit(insn, OP_AND, rd, RN(word), (int64_t)BIT(ones) - 1, 0);
	else
		clobber(insn, rd);
}

static void move_wide(uint32_t word, struct insn *insn)
{
	enum {
		MOVN,
		MOVK = 3
	};
	unsigned opcode = bits(word, 30, 29), shift = 16 * bits(word, 22, 21);
	uint64_t half = bits(word, 20, 5);

	if (opcode == MOVK)
		emit_insert(insn, RD(word), half, shift);
	else
		emit_constant(insn, RD(word), opcode == MOVN ? ~(half << shift) : half << shift);
	narrow_result(word, RD(word), insn);
}

static void with_immediate(uint32_t word, struct insn *insn)
{
	enum {
		ADR,
		ADR_TOO,
		ADD,
		ADD_WITH_TAG,
		LOGICAL,
		MOVE
	};
	int64_t distance = sign_extend(bits(word, 23, 5) << 2 | bits(word, 30, 29), 21);

	switch (bits(word, 25, 23)) {
	case ADR:
	case ADR_TOO:
		emit_constant(insn, RD(word),
			      bit(word, 31) ? (insn->address & ~UINT64_C(0xfff)) + distance * 4096
					    : insn->address + distance);
		break;
	case ADD:
		add_immediate(word, insn);
		break;
	case ADD_WITH_TAG:
		clobber(insn, RD_SP(word));
		break;
	case LOGICAL:
		logical_immediate(word, insn);
		break;
	case MOVE:
		move_wide(word, insn);
		break;
	default:
		clobber(insn, RD(word));
	}
}

/* Leaves the extended second operand in REG_TEMP. */
static void extend_operand(uint32_t word, struct insn *insn)
{
	int size = 1 << bits(word, 14, 13);

	emit_extend(insn, REG_TEMP, RM(word), bit(word, 15) ? -size : size);
}

static void add_register(uint32_t word, struct insn *insn)
{
	unsigned rd = RD(word), rn = RN(word), rm = RM(word), shift = bits(word, 15, 10);

	insn->sets_flags = bit(word, SETS_FLAGS);
	if (bit(word, 21)) {
		extend_operand(word, insn);
		rd = insn->sets_flags ? rd : RD_SP(word);
		rn = RN_SP(word);
		rm = REG_TEMP;
		shift = bits(word, 12, 10);
	} else if (bits(word, 23, 22)) { /* shifted right */
		rm = REG_OTHER;
	}
	if (rd == REG_ZERO && bit(word, SUBTRACTS) && !shift)
		emit_compare(insn, rn, rm, 0);
	emit_sum(insn, bit(word, SUBTRACTS), rd, rn, rm, shift);
	narrow_result(word, rd, insn);
}

static void with_register(uint32_t word, struct insn *insn)
{
	if ((word & 0x7fe0ffe0) == 0x2a0003e0) { /* MOV */
		emit_add(insn, RD(word), RM(word), 0);
		narrow_result(word, RD(word), insn);
	} else if ((word & 0x1f000000) == 0x0b000000) {
		add_register(word, insn);
	} else if ((word & 0x1fe00000) == 0x1a400000) { /* CCMP, CCMN */
		insn->sets_flags = true;
	} else if ((word & 0xffff8000) != 0xdac10000) { /* PAC, AUT, XPAC */
		insn->sets_flags = bit(word, SETS_FLAGS);
		clobber(insn, RD(word));
	}
}

static void branch_register(uint32_t word, struct insn *insn)
{
	enum {
		BR,
		BLR,
		RET,
		ERET = 4
	};
	unsigned opcode = bits(word, 23, 21);
	bool authenticates = bit(word, 11);

	if (opcode == ERET)
		insn->flow = FLOW_TRAP_RETURN;
	else if (opcode > RET)
		insn->flow = FLOW_UNKNOWN;
	else
		go_via(insn, opcode == BLR ? FLOW_CALL : FLOW_JUMP,
		       opcode == RET && authenticates ? LR : RN(word));
}

static void privileged(uint32_t word, struct insn *insn)
{
	static const uint32_t nop = 0xd503201f, select_sp = 0xd50040bf, select_sp_mask = 0xfffff0ff;
	static const uint32_t read_elr = 0xd5384020, read_esr = 0xd5385200, any_level = 0xfff8ffe0;

	insn->reads_cause = (word & any_level) == read_elr || (word & any_level) == read_esr;
	if (word == nop)
		insn->pads = true;
	else if ((word & select_sp_mask) == select_sp)
		clobber(insn, SP);
	else if (bit(word, 21)) /* MRS, SYSL */
		clobber(insn, RD(word));
	else
		insn->sets_flags = true;
}

static void branch(uint32_t word, struct insn *insn)
{
	int64_t distance = sign_extend(bits(word, 23, 5) << 2, 21);

	insn->link = LR;
	if ((word & 0x7c000000) == 0x14000000) {
		go_by(insn, bit(word, 31) ? FLOW_CALL : FLOW_JUMP, sign_extend(word << 2, 28));
	} else if ((word & 0x7e000000) == 0x34000000) { /* CBZ, CBNZ */
		go_by(insn, FLOW_BRANCH, distance);
	} else if ((word & 0x7e000000) == 0x36000000) { /* TBZ, TBNZ */
		go_by(insn, FLOW_BRANCH, sign_extend(bits(word, 18, 5) << 2, 16));
	} else if ((word & 0xff000000) == 0x54000000) {
		go_by(insn, FLOW_BRANCH, distance);
		insn->condition = arm_condition(bits(word, 3, 0));
	} else if ((word & 0xff000000) == 0xd4000000) { /* SVC, HVC, SMC, BRK, HLT */
		insn->flow = FLOW_PAUSE;
		insn->clobbers = ARGUMENTS;
	} else if ((word & 0xffc00000) == 0xd5000000) {
		privileged(word, insn);
	} else if ((word & 0xfe000000) == 0xd6000000) {
		branch_register(word, insn);
	} else {
		insn->flow = FLOW_UNKNOWN;
	}
}

static void pair(uint32_t word, struct insn *insn)
{
	enum {
		POST_INDEXED = 1,
		WITH_TAG_OR_SIGN = 1
	};
	unsigned form = bits(word, 24, 23), opcode = bits(word, 31, 30);
	bool vector = bit(word, VECTOR), load = bit(word, 22);
	bool special = !vector && opcode == WITH_TAG_OR_SIGN, tagged = special && !load;
	int size = tagged ? 8 : 4 << (vector ? opcode : opcode / 2);
	int64_t offset = sign_extend(bits(word, 21, 15), 7) * (tagged ? 16 : size);
	int64_t first = form == POST_INDEXED ? 0 : offset;
	int extended = special && load ? -size : size;

	emit_add(insn, REG_TEMP, RN_SP(word), 0);
	emit_access(insn, load, vector ? REG_OTHER : RD(word), REG_TEMP, first, extended);
	emit_access(insn, load, vector ? REG_OTHER : RT2(word), REG_TEMP, first + size, extended);
	if (form & 1)
		emit_add(insn, RN_SP(word), REG_TEMP, offset);
}

static void single(uint32_t word, struct insn *insn)
{
	enum {
		STORE,
		LOAD,
		LOAD_SIGNED,
		LOAD_SIGNED_NARROW,
		POST_INDEXED = 1,
		BY_REGISTER
	};
	unsigned opcode = bits(word, 23, 22), form = bits(word, 11, 10), rn = RN_SP(word);
	bool vector = bit(word, VECTOR), load = vector ? opcode & 1 : opcode != STORE;
	unsigned scale = bits(word, 31, 30) + (vector && opcode > LOAD ? 4 : 0);
	bool is_signed = !vector && opcode > LOAD, prefetch = is_signed && scale == 3;
	unsigned rt = vector || prefetch ? REG_OTHER : RD(word);
	int size = is_signed ? -(1 << scale) : 1 << scale;
	int64_t offset = sign_extend(bits(word, 20, 12), 9);

	if (bit(word, 24)) {
		emit_access(insn, load, rt, rn, (int64_t)bits(word, 21, 10) << scale, size);
	} else if (!bit(word, 21)) {
		emit_access(insn, load, rt, rn, form == POST_INDEXED ? 0 : offset, size);
		if (form & 1)
			emit_add(insn, rn, rn, offset);
	} else if (form == BY_REGISTER) {
		extend_operand(word, insn);
		set_index(emit_access(insn, load, rt, rn, 0, size), REG_TEMP,
			  bit(word, 12) ? scale : 0);
	} else { /* an atomic operation, or LDRAA, which may write back */
		insn->clobbers = BIT(RD(word)) | (form == 3 ? BIT(rn) : 0);
	}
	if (!vector && opcode == LOAD_SIGNED_NARROW)
		emit_extend(insn, rt, rt, 4);
}

static void exclusive(uint32_t word, struct insn *insn)
{
	bool ordered = bit(word, 23), load = bit(word, 22), two = bit(word, 21);
	unsigned rs = bits(word, 20, 16);

	if (two && !ordered && !bit(word, 31)) /* CASP */
		insn->clobbers = BIT(or_zero(rs)) | BIT(or_zero(rs | 1));
	else if ((two && ordered) || !load) /* CAS, or a store's status */
		clobber(insn, or_zero(rs));
	else
		insn->clobbers = BIT(RD(word)) | BIT(RT2(word));
}

static void load_or_store(uint32_t word, struct insn *insn)
{
	enum {
		PREFETCH = 3
	};
	unsigned opcode = bits(word, 31, 30);

	if ((word & 0x38000000) == 0x28000000) {
		pair(word, insn);
	} else if ((word & 0x38000000) == 0x38000000) {
		single(word, insn);
	} else if ((word & 0x3b000000) == 0x18000000) { /* a literal */
		if (!bit(word, VECTOR) && opcode != PREFETCH)
			emit_access(
				insn, true, RD(word), REG_ZERO,
				(int64_t)(insn->address + sign_extend(bits(word, 23, 5) << 2, 21)),
				(const int[]){ 4, 8, -4 }[opcode]);
	} else if ((word & 0x3f000000) == 0x08000000) {
		exclusive(word, insn);
	} else if ((word & 0xbe000000) == 0x0c000000) { /* LD1 to ST4 */
		if (bit(word, 23))
			clobber(insn, RN_SP(word));
	} else if ((word & 0x3f200c00) == 0x19000000) { /* LDAPUR, STLUR */
		if (bits(word, 23, 22))
			clobber(insn, RD(word));
	} else { /* memory tags, copying and setting */
		insn->flow = FLOW_UNKNOWN;
	}
}

static void vector(uint32_t word, struct insn *insn)
{
	enum {
		SCVTF = 2,
		UCVTF,
		FMOV_FROM_GENERAL = 7
	};
	unsigned opcode = bits(word, 18, 16);
	bool converts = (word & 0x5f20fc00) == 0x1e200000 || (word & 0x5f200000) == 0x1e000000;
	bool moves_lane = (word & 0xbfe0ec00) == 0x0e002c00;

	insn->sets_flags = true;
	if (moves_lane ||
	    (converts && opcode != SCVTF && opcode != UCVTF && opcode != FMOV_FROM_GENERAL))
		clobber(insn, RD(word));
}

static void scalable(uint32_t word, struct insn *insn)
{
	insn->sets_flags = true;
	if ((word & 0xffa0f000) == 0x04205000) /* ADDVL, ADDPL */
		clobber(insn, RD_SP(word));
	else if ((word & 0xffa0f000) == 0x04a05000 || /* RDVL */
		 (word & 0xff20e000) == 0x0420e000 || /* CNTB, INCB and their kin */
		 (word & 0xff38c000) == 0x25208000 || /* CNTP */
		 (word & 0xff38f800) == 0x25288800 || /* INCP */
		 (word & 0xff2ee000) == 0x0520a000)   /* LASTA, CLASTA */
		clobber(insn, RD(word));
}

static void decode(G_GNUC_UNUSED const struct isa *isa, const uint8_t *bytes, size_t size,
		   struct insn *insn)
{
	uint32_t word;

	if (size < 4)
		return;
	word = little_endian(bytes, 4);
	insn->length = 4;
	if (!bits(word, 31, 16))
		insn->flow = FLOW_STOP;
	else if ((word & 0x1c000000) == 0x10000000)
		with_immediate(word, insn);
	else if ((word & 0x1c000000) == 0x14000000)
		branch(word, insn);
	else if ((word & 0x0a000000) == 0x08000000)
		load_or_store(word, insn);
	else if ((word & 0x0e000000) == 0x0a000000)
		with_register(word, insn);
	else if ((word & 0x0e000000) == 0x0e000000)
		vector(word, insn);
	else if ((word & 0x1e000000) == 0x04000000)
		scalable(word, insn);
	else
		insn->flow = FLOW_UNKNOWN;
}

static char *text(G_GNUC_UNUSED const struct target *target, const uint8_t *bytes,
		  const struct insn *insn)
{
	return capstone_text(CS_ARCH_ARM64, CS_MODE_ARM, bytes, insn);
}

const struct isa isa_aarch64 = {
	.decode = decode,
	.text = text,
	.registers = 32,
	.temporaries = TEMPORARIES,
};
