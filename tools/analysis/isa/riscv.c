// SPDX-License-Identifier: MIT
/* RV32 and RV64: the base opcode map of the unprivileged specification. */
#include "riscv.h"

#define TEMPORARIES 0xf00000e0 /* t0-t6 */

enum opcode {
	LOAD = 0x03,
	LOAD_FP = 0x07,
	MISC_MEM = 0x0f,
	OP_IMM = 0x13,
	AUIPC = 0x17,
	OP_IMM_32 = 0x1b,
	STORE = 0x23,
	STORE_FP = 0x27,
	AMO = 0x2f,
	OP = 0x33,
	LUI = 0x37,
	OP_32 = 0x3b,
	MADD = 0x43,
	MSUB = 0x47,
	NMSUB = 0x4b,
	NMADD = 0x4f,
	OP_FP = 0x53,
	OP_V = 0x57,
	BRANCH = 0x63,
	JALR = 0x67,
	JAL = 0x6f,
	SYSTEM = 0x73,
};

#define RS1(word)    reg_at(word, 15)
#define RS2(word)    reg_at(word, 20)
#define FUNCT3(word) bits(word, 14, 12)
#define FUNCT7(word) bits(word, 31, 25)

static void with_immediate(uint32_t word, struct insn *insn)
{
	enum {
		ADDI,
		SLLI,
		SRLI = 5,
		ANDI = 7
	};
	unsigned rd = RD(word), rs1 = RS1(word), funct3 = FUNCT3(word);
	int64_t imm = sign_extend(word >> 20, 12);
	bool plain_shift = !bits(word, 31, 26);

	if (funct3 == ADDI && rd == REG_ZERO)
		insn->pads = true;
	else if (funct3 == ADDI)
		emit_add(insn, rd, rs1, imm);
	else if (funct3 == SLLI && plain_shift)
		emit_shift_left(insn, rd, rs1, imm);
	else if (funct3 == SRLI && plain_shift)
		emit_shift_right(insn, rd, rs1, imm);
	else if (funct3 == ANDI)
		emit(insn, OP_AND, rd, rs1, imm, 0);
	else
		clobber(insn, rd);
}

static void with_register(uint32_t word, struct insn *insn)
{
	enum {
		ADD,
		SHIFT_ADD = 0x10,
		SUB = 0x20
	};
	unsigned funct3 = FUNCT3(word), funct7 = FUNCT7(word);

	if (!funct3 && (funct7 == ADD || funct7 == SUB))
		emit_sum(insn, funct7 == SUB, RD(word), RS1(word), RS2(word), 0);
	else if (funct7 == SHIFT_ADD && funct3 && funct3 % 2 == 0)
		emit_sum(insn, false, RD(word), RS2(word), RS1(word), funct3 / 2);
	else
		clobber(insn, RD(word));
}

static void branch(uint32_t word, struct insn *insn)
{
	static const uint8_t conditions[8] = { IF_EQUAL, IF_NOT_EQUAL, [6] = IF_BELOW,
					       IF_NOT_BELOW };

	emit_compare(insn, RS1(word), RS2(word), 0);
	go_by(insn, FLOW_BRANCH,
	      sign_extend(bit(word, 31) << 12 | bit(word, 7) << 11 | bits(word, 30, 25) << 5 |
				  bits(word, 11, 8) << 1,
			  13));
	insn->condition = conditions[FUNCT3(word)];
}

static void privileged(uint32_t word, struct insn *insn)
{
	enum {
		ECALL = 0x73,
		EBREAK = 0x100073,
		SRET = 0x10200073,
		MRET = 0x30200073
	};
	enum {
		SEPC = 0x141,
		SCAUSE,
		MEPC = 0x341,
		MCAUSE
	};
	static const uint32_t unimp = 0xc0001073;
	unsigned csr = word >> 20;

	insn->reads_cause = csr == SEPC || csr == SCAUSE || csr == MEPC || csr == MCAUSE;
	if (word == ECALL || word == EBREAK)
		call_environment(insn);
	else if (word == SRET || word == MRET)
		insn->flow = FLOW_TRAP_RETURN;
	else if (word == unimp)
		insn->flow = FLOW_STOP;
	else
		clobber(insn, RD(word));
}

/* Comparisons, conversions and moves to integers, vsetvl, and the vector unit's scalar results. */
static bool gives_integer(uint32_t word)
{
	enum {
		COMPARE = 0x14,
		CONVERT = 0x18,
		MOVE = 0x1c,
		OPMVV = 2,
		OPCFG = 7,
		VWXUNARY0 = 0x10
	};
	unsigned funct5 = bits(word, 31, 27);

	if (bits(word, 6, 0) == OP_FP)
		return funct5 == COMPARE || funct5 == CONVERT || funct5 == MOVE;
	return FUNCT3(word) == OPCFG || (FUNCT3(word) == OPMVV && bits(word, 31, 26) == VWXUNARY0);
}

static void full_size(uint32_t word, struct insn *insn)
{
	int64_t imm = sign_extend(word >> 20, 12), upper = sign_extend(word & ~0xfffU, 32);
	int64_t store_offset = sign_extend(FUNCT7(word) << 5 | bits(word, 11, 7), 12);
	int size = 1 << bits(word, 13, 12);

	switch (bits(word, 6, 0)) {
	case LOAD:
		emit_access(insn, true, RD(word), RS1(word), imm, bit(word, 14) ? size : -size);
		break;
	case STORE:
		emit_access(insn, false, RS2(word), RS1(word), store_offset, size);
		break;
	case STORE_FP:
		if (FUNCT3(word) >= 1 && FUNCT3(word) <= 4) /* the rest are vectors */
			emit_access(insn, false, REG_OTHER, RS1(word), store_offset,
				    1 << FUNCT3(word));
		break;
	case OP_IMM:
		with_immediate(word, insn);
		break;
	case OP_IMM_32:
		if (FUNCT3(word))
			clobber(insn, RD(word));
		else
			add_word(insn, RD(word), RS1(word), imm);
		break;
	case OP:
		with_register(word, insn);
		break;
	case LUI:
		emit_constant(insn, RD(word), upper);
		break;
	case AUIPC:
		emit_constant(insn, RD(word), insn->address + upper);
		break;
	case BRANCH:
		branch(word, insn);
		break;
	case JAL:
		go_by(insn, FLOW_JUMP,
		      sign_extend(bit(word, 31) << 20 | bits(word, 19, 12) << 12 |
					  bit(word, 20) << 11 | bits(word, 30, 21) << 1,
				  21));
		link_in(insn, RD(word));
		break;
	case JALR:
		insn->via = RS1(word);
		insn->target = imm;
		link_in(insn, RD(word));
		break;
	case SYSTEM:
		privileged(word, insn);
		break;
	case OP_FP:
	case OP_V:
		if (gives_integer(word))
			clobber(insn, RD(word));
		break;
	case AMO:
	case OP_32:
		clobber(insn, RD(word));
		break;
	case LOAD_FP:
	case MISC_MEM:
	case MADD:
	case MSUB:
	case NMSUB:
	case NMADD:
		break;
	default:
		insn->flow = FLOW_UNKNOWN;
	}
}

static void decode(const struct isa *isa, const uint8_t *bytes, size_t size, struct insn *insn)
{
	unsigned length = bits(bytes[0], 1, 0) == 3 ? 4 : 2;

	if (size < length)
		return;
	insn->length = length;
	if (length == 4)
		full_size(little_endian(bytes, 4), insn);
	else
		riscv_compressed(isa, little_endian(bytes, 2), insn);
}

#define RISCV(wide, has_zcmp)                \
	{                                    \
		.decode = decode,            \
		.text = riscv_text,          \
		.registers = 32,             \
		.temporaries = TEMPORARIES,  \
		.global = BIT(GP) | BIT(TP), \
		.reviewed = true,            \
		.rv64 = (wide),              \
		.zcmp = (has_zcmp),          \
	}

const struct isa isa_riscv[2][2] = {
	{ RISCV(false, false), RISCV(false, true) },
	{ RISCV(true, false), RISCV(true, true) },
};
