// SPDX-License-Identifier: MIT
/* RV32 and RV64: the base opcode map of the unprivileged specification. */
#include "decode.h"

/* Bits 6:2. */
enum rv_opcode {
	RV_LOAD = 0x00,
	RV_LOAD_FP = 0x01,
	RV_MISC_MEM = 0x03,
	RV_OP_IMM = 0x04,
	RV_AUIPC = 0x05,
	RV_OP_IMM_32 = 0x06,
	RV_STORE = 0x08,
	RV_STORE_FP = 0x09,
	RV_AMO = 0x0b,
	RV_OP = 0x0c,
	RV_LUI = 0x0d,
	RV_OP_32 = 0x0e,
	RV_MADD = 0x10, /* and the next three */
	RV_OP_FP = 0x14,
	RV_OP_V = 0x15,
	RV_BRANCH = 0x18,
	RV_JALR = 0x19,
	RV_JAL = 0x1b,
	RV_SYSTEM = 0x1c,
	RV_OP_VE = 0x1d,
};

/* The others are for vendors, and for instructions of more than 32 bits. */
#define RV_KNOWN_OPCODES 0x3b3f7b7b
#define RV_WRITING_RD                                                                    \
	(1 << RV_OP_IMM | 1 << RV_OP_IMM_32 | 1 << RV_AMO | 1 << RV_OP | 1 << RV_OP_32 | \
	 1 << RV_SYSTEM)

#define RS1(word)    reg_at(word, 15)
#define RS2(word)    reg_at(word, 20)
#define FUNCT3(word) bits(word, 14, 12)

/* These return false for an instruction whose result is not followed. */

static bool rv_with_immediate(uint32_t word, struct insn *insn)
{
	enum {
		ADDI,
		SLLI,
		SRLI = 5,
		ANDI = 7
	};
	unsigned rd = RD(word), rs1 = RS1(word), funct3 = FUNCT3(word);
	insn_imm imm = signed_bits(word, 31, 20);
	bool plain_shift = (insn_addr)imm < WORD_BITS;

	INSN_NOTE(insn, pads, funct3 == ADDI && rd == REG_ZERO);
	if (funct3 == ADDI || (INSN_COMPLETE && funct3 == ANDI))
		emit(insn, rd, rs1, imm, funct3 == ADDI ? OP_SET : OP_AND);
	else if (funct3 == SLLI && plain_shift)
		emit_shift_left(insn, rd, rs1, (unsigned)imm);
	else if (INSN_COMPLETE && funct3 == SRLI && plain_shift)
		emit_shift_right(insn, rd, rs1, (unsigned)imm);
	return insn->op_count;
}

static bool rv_with_register(uint32_t word, struct insn *insn)
{
	if (matches(word, 0xbe007000, 0)) /* add, sub */
		emit_sum(insn, bit(word, 30), RD(word), RS1(word), RS2(word), 0);
	else if (matches(word, 0xfe001000, 0x20000000)) /* sh1add to sh3add */
		emit_sum(insn, false, RD(word), RS2(word), RS1(word), FUNCT3(word) / 2);
	return insn->op_count;
}

static void rv_branch(uint32_t word, struct insn *insn)
{
	static const uint8_t conditions[8] = { IF_EQUAL, IF_NOT_EQUAL, [6] = IF_BELOW,
					       IF_NOT_BELOW };

	emit_compare(insn, RS1(word), RS2(word), 0);
	go_by(insn, FLOW_BRANCH, rv_immediate(word, 31, "-ca98765.............4321b"));
	INSN_NOTE(insn, condition, conditions[FUNCT3(word)]);
}

static void rv_note_csr(uint32_t word, struct insn *insn)
{
	enum {
		CSRRW = 1,
		SSTATUS = 0x100, /* those of machine mode are 0x200 higher */
		SSCRATCH = 0x140,
		SEPC,
		SCAUSE,
		MNEPC = 0x741,
		MNSTATUS = 0x744
	};
	unsigned number = word >> 20;
	unsigned name = number == MNEPC ? SEPC : number == MNSTATUS ? SSTATUS : number & ~0x200U;
	bool writes = FUNCT3(word) % 4 == CSRRW || RS1(word) != REG_ZERO;

	note_system(insn,
		    name == SEPC       ? SYSTEM_PC
		    : name == SSTATUS  ? SYSTEM_STATUS
		    : name == SCAUSE   ? SYSTEM_CAUSE
		    : name == SSCRATCH ? SYSTEM_SCRATCH
				       : SYSTEM_NONE,
		    number, RD(word),
		    !writes					     ? REG_ZERO
		    : FUNCT3(word) == CSRRW && RS1(word) != REG_ZERO ? RS1(word)
								     : REG_OTHER);
}

static void rv_system(uint32_t word, struct insn *insn)
{
	static const uint32_t unimp = 0xc0001073, dret = 0x7b200073;

	if (matches(word, 0xffefffff, 0x00000073)) /* ecall, ebreak */
		call_environment(insn);
	else if (matches(word, 0x8fffffff, 0x00200073)) /* sret, mret, mnret */
		return_from_trap(insn, (UNSPOOL_REG_SEPC & ~0x700U) | bits(word, 30, 28) << 8);
	else if (word == unimp || word == dret)
		insn->flow = word == unimp ? FLOW_STOP : FLOW_UNKNOWN;
	else if (INSN_COMPLETE && FUNCT3(word) % 4)
		rv_note_csr(word, insn);
}

/* Comparisons, conversions and moves to integers, vsetvl, and the vector unit's scalar results. */
static bool rv_gives_integer(uint32_t word, unsigned opcode)
{
	enum {
		COMPARE = 0x14,
		CONVERT = 0x18,
		MOVE = 0x1c,
		OPCFG = 7
	};

	if (opcode == RV_OP_FP)
		return bit(1 << COMPARE | 1 << CONVERT | 1 << MOVE, word >> 27);
	return opcode == RV_OP_V &&
	       (FUNCT3(word) == OPCFG || matches(word, 0xfc007000, 0x40002000));
}

static void rv_full_size(uint32_t word, struct insn *insn)
{
	unsigned opcode = bits(word, 6, 2), rd = RD(word), rs1 = RS1(word), funct3 = FUNCT3(word);
	insn_imm imm = signed_bits(word, 31, 20), upper = scaled(signed_bits(word, 31, 12), 12);
	insn_imm store_offset = (imm & ~0x1f) | (insn_imm)bits(word, 11, 7);
	int size = 1 << funct3 % 4;

	if (!bit(RV_KNOWN_OPCODES, opcode) ||
	    (!RV64 && size == 8 && (opcode == RV_LOAD || opcode == RV_STORE))) {
		insn->flow = FLOW_UNKNOWN;
	} else if (opcode == RV_LOAD) {
		emit_access(insn, true, rd, rs1, imm, funct3 >= 4 ? size : -size);
	} else if (opcode == RV_STORE) {
		emit_access(insn, false, RS2(word), rs1, store_offset, size);
	} else if (INSN_COMPLETE && opcode == RV_STORE_FP && funct3 >= 1 && funct3 <= 4) {
		emit_access(insn, false, REG_OTHER, rs1, store_offset, 1 << funct3);
	} else if (RV64 && opcode == RV_OP_IMM_32 && !funct3) {
		add_word(insn, rd, rs1, imm);
	} else if (opcode == RV_LUI || opcode == RV_AUIPC) {
		emit_constant(insn, rd, (opcode == RV_LUI ? 0 : insn->address) + (insn_addr)upper);
	} else if (opcode == RV_BRANCH) {
		rv_branch(word, insn);
	} else if (opcode == RV_JAL) {
		go_by(insn, FLOW_JUMP, rv_immediate(word, 31, "-ka987654321bjihgfedc"));
		link_in(insn, rd);
	} else if (opcode == RV_JALR) {
		insn->via = (uint8_t)rs1;
		insn->target = (insn_addr)imm;
		link_in(insn, rd);
	} else if (!(opcode == RV_OP_IMM && rv_with_immediate(word, insn)) &&
		   !(opcode == RV_OP && rv_with_register(word, insn))) {
		if (bit(RV_WRITING_RD, opcode) || rv_gives_integer(word, opcode))
			clobber(insn, rd);
		if (opcode == RV_SYSTEM)
			rv_system(word, insn);
		/* An amocas of twice the register size writes a pair. */
		if (opcode == RV_AMO && 1 << funct3 > UNSPOOL_ADDR_SIZE)
			clobber(insn, rd + 1);
	}
}

INTERNAL void arch_decode(const uint8_t *bytes, size_t size, struct insn *insn)
{
	uint8_t length = bits(bytes[0], 1, 0) == 3 ? 4 : 2;

	if (size < length)
		return;
	insn->length = length;
	if (length == 4)
		rv_full_size(word_at(bytes), insn);
	else
		rv_compressed(halfword_at(bytes), insn);
}
