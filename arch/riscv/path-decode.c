// SPDX-License-Identifier: MIT
/* RISC-V unprivileged ISA: "RV32/64G Instruction Set Listings" and "RVC Instruction Set Listings".
 */
#include "../../core/base/arith.h"
#include "code.h"

#define RV64 (UNSPOOL_RISCV_XLEN == 64)

/* Bits 6:2. */
enum {
	RV_OP_LOAD = 0x00,
	RV_OP_LOAD_FP = 0x01,
	RV_OP_IMM = 0x04,
	RV_OP_AUIPC = 0x05,
	RV_OP_IMM_32 = 0x06,
	RV_OP_STORE = 0x08,
	RV_OP_STORE_FP = 0x09,
	RV_OP_REG = 0x0c,
	RV_OP_LUI = 0x0d,
	RV_OP_MADD = 0x10,
	RV_OP_MSUB,
	RV_OP_NMSUB,
	RV_OP_NMADD,
	RV_OP_FP,
	RV_OP_VECTOR,
	RV_OP_BRANCH = 0x18,
	RV_OP_JALR = 0x19,
	RV_OP_JAL = 0x1b,
	RV_OP_SYSTEM = 0x1c,
};

#define FUNCT3_WORD (RV64 ? 3 : 2)
#define FUNCT3_SLL  1
#define FUNCT7_SUB  0x20
#define INSN_WFI    0x10500073
#define INSN_UNIMP  0xc0001073

/* Of OP-FP's funct5 values, the comparisons, FCVT.W and FMV.X write an integer register. */
#define FUNCT5_TO_INTEGER (1U << 0x14 | 1U << 0x18 | 1U << 0x1c)

/* The quadrant, then funct3, in octal. */
enum {
	RVC_ADDI4SPN = 000,
	RVC_LW = 002,
	RVC_LD = 003,
	RVC_ADDI = 010,
	RVC_ADDIW = 011, /* C.JAL on RV32 */
	RVC_LI = 012,
	RVC_LUI = 013, /* and C.ADDI16SP */
	RVC_ARITHMETIC = 014,
	RVC_J = 015,
	RVC_BEQZ = 016,
	RVC_BNEZ = 017,
	RVC_SLLI = 020,
	RVC_LWSP = 022,
	RVC_LDSP = 023,
	RVC_MV = 024, /* and C.ADD, C.JR, C.JALR, C.EBREAK */
	RVC_FSDSP = 025,
	RVC_SWSP = 026,
	RVC_SDSP = 027,
};

/* Bits @high to @low of @bits, moved to bit @to. */
#define FIELD(bits, high, low, to) (((bits) >> (low) & ((2U << ((high) - (low))) - 1)) << (to))

/* Immediates are scattered: a layout gives the place of each bit from @high down, to a 0. */
static unspool_addr gather(uint32_t bits, unsigned high, const char *layout)
{
	unspool_addr value = 0;

	for (; *layout; layout++, high--)
		if (*layout != '.')
			value |= (unspool_addr)(bits >> high & 1)
				 << (*layout <= '9' ? *layout - '0' : *layout - 'a' + 10);
	return value;
}

static void set_insn(struct rv_insn *insn, enum rv_kind kind, unsigned rd, unsigned rs1,
		     unspool_addr imm)
{
	insn->kind = (uint8_t)kind;
	insn->rd = (uint8_t)rd;
	insn->rs1 = (uint8_t)rs1;
	insn->imm = imm;
}

static void decode_full(uint32_t bits, unspool_addr pc, struct rv_insn *insn)
{
	unsigned rd = FIELD(bits, 11, 7, 0), rs1 = FIELD(bits, 19, 15, 0);
	unsigned funct3 = FIELD(bits, 14, 12, 0), funct7 = FIELD(bits, 31, 25, 0);
	unspool_addr imm = sign_extend(bits >> 20, 12), upper = sign_extend(bits & ~0xfffU, 32);

	set_insn(insn, RV_OTHER, rd, 0, 0);
	switch (FIELD(bits, 6, 2, 0)) {
	case RV_OP_LOAD:
		if (funct3 == FUNCT3_WORD)
			set_insn(insn, RV_LOAD, rd, rs1, imm);
		break;
	case RV_OP_STORE:
		set_insn(insn, funct3 == FUNCT3_WORD ? RV_STORE : RV_OTHER, 0, rs1,
			 (imm & ~(unspool_addr)0x1f) | rd);
		insn->rs2 = (uint8_t)FIELD(bits, 24, 20, 0);
		break;
	case RV_OP_IMM:
	case RV_OP_IMM_32: /* the same for frame sizes, which is all that it is needed for */
		if (!funct3)
			set_insn(insn, RV_ADD, rd, rs1, imm);
		else if (funct3 == FUNCT3_SLL && imm < 32)
			set_insn(insn, RV_SHIFT, rd, rs1, imm);
		break;
	case RV_OP_REG:
		if (!funct3 && (!funct7 || funct7 == FUNCT7_SUB))
			set_insn(insn, funct7 ? RV_SUB : RV_ADD, rd, rs1, 0);
		insn->rs2 = (uint8_t)FIELD(bits, 24, 20, 0);
		break;
	case RV_OP_AUIPC:
		set_insn(insn, RV_ADD, rd, 0, pc + upper);
		break;
	case RV_OP_LUI:
		set_insn(insn, RV_ADD, rd, 0, upper);
		break;
	case RV_OP_BRANCH:
		imm = gather(bits, 31, "ca98765.............4321b");
		set_insn(insn, RV_BRANCH, 0, 0, pc + sign_extend(imm, 13));
		break;
	case RV_OP_JAL:
		imm = gather(bits, 31, "ka987654321bjihgfedc");
		set_insn(insn, RV_JUMP, rd, 0, pc + sign_extend(imm, 21));
		break;
	case RV_OP_JALR:
		set_insn(insn, RV_JUMP, rd, rs1, imm);
		break;
	case RV_OP_SYSTEM:
		if ((!funct3 && bits != INSN_WFI) || bits == INSN_UNIMP)
			insn->kind = RV_UNKNOWN;
		break;
	case RV_OP_FP:
		if (!(FUNCT5_TO_INTEGER >> (funct7 >> 2) & 1))
			insn->rd = 0;
		break;
	case RV_OP_LOAD_FP:
	case RV_OP_STORE_FP:
	case RV_OP_MADD:
	case RV_OP_MSUB:
	case RV_OP_NMSUB:
	case RV_OP_NMADD:
	case RV_OP_VECTOR:
		insn->rd = 0;
		break;
	}
}

static void decode_compressed_move(uint32_t bits, unsigned rd, struct rv_insn *insn)
{
	bool adds = FIELD(bits, 12, 12, 0);

	insn->rs2 = (uint8_t)FIELD(bits, 6, 2, 0);
	if (insn->rs2)
		set_insn(insn, RV_ADD, rd, adds ? rd : 0, 0);
	else if (rd)
		set_insn(insn, RV_JUMP, adds ? UNSPOOL_REG_RA : 0, rd, 0);
	else
		insn->kind = RV_UNKNOWN;
}

static void decode_compressed(uint32_t bits, unspool_addr pc, struct rv_insn *insn)
{
	unsigned op = FIELD(bits, 1, 0, 3) | FIELD(bits, 15, 13, 0), rd = FIELD(bits, 11, 7, 0);
	unsigned short_rd = UNSPOOL_REG_S0 + FIELD(bits, 4, 2, 0);
	unspool_addr imm = sign_extend(gather(bits, 12, "5.....43210"), 6);

	set_insn(insn, RV_OTHER, 0, 0, 0);
	if (op == RVC_J || (op == RVC_ADDIW && !RV64)) {
		imm = sign_extend(gather(bits, 12, "b498a673215"), 12);
		set_insn(insn, RV_JUMP, op == RVC_J ? 0 : UNSPOOL_REG_RA, 0, pc + imm);
	} else if (op == RVC_BEQZ || op == RVC_BNEZ) {
		imm = sign_extend(gather(bits, 12, "843...76215"), 9);
		set_insn(insn, RV_BRANCH, 0, 0, pc + imm);
	} else if (op == RVC_ADDI || op == RVC_ADDIW || op == RVC_LI) {
		set_insn(insn, RV_ADD, rd, op == RVC_LI ? 0 : rd, imm);
	} else if (op == RVC_LUI && rd == COLUMN_SP) {
		set_insn(insn, RV_ADD, rd, rd, sign_extend(gather(bits, 12, "9.....46875"), 10));
	} else if (op == RVC_LUI) {
		set_insn(insn, RV_ADD, rd, 0, imm << 12);
	} else if (op == RVC_MV) {
		decode_compressed_move(bits, rd, insn);
	} else if (op == (RV64 ? RVC_LDSP : RVC_LWSP)) {
		imm = gather(bits, 12, RV64 ? "5.....43876" : "5.....43276");
		set_insn(insn, RV_LOAD, rd, COLUMN_SP, imm);
	} else if (op == (RV64 ? RVC_SDSP : RVC_SWSP)) {
		set_insn(insn, RV_STORE, 0, COLUMN_SP,
			 gather(bits, 12, RV64 ? "543876" : "543276"));
		insn->rs2 = (uint8_t)FIELD(bits, 6, 2, 0);
	} else if (!bits || op == RVC_FSDSP) {
		/* Zcmp's pushes and pops have the encodings of C.FSDSP. */
		insn->kind = RV_UNKNOWN;
	} else if (op == RVC_ADDI4SPN) {
		set_insn(insn, RV_ADD, short_rd, COLUMN_SP, gather(bits, 12, "54987623"));
	} else if (op == RVC_LW || (op == RVC_LD && RV64)) {
		insn->rd = (uint8_t)short_rd;
	} else if (op == RVC_ARITHMETIC) {
		insn->rd = (uint8_t)(UNSPOOL_REG_S0 + FIELD(bits, 9, 7, 0));
	} else if (op == RVC_SLLI && imm < 32) {
		set_insn(insn, RV_SHIFT, rd, rd, imm);
	} else if (op == RVC_SLLI || op == RVC_LWSP) {
		insn->rd = (uint8_t)rd;
	}
}

INTERNAL void rv_decode(const struct unspool_space *space, unspool_addr pc, struct rv_insn *insn)
{
	uint16_t low, high;

	set_insn(insn, RV_UNKNOWN, 0, 0, 0);
	insn->rs2 = 0;
	insn->size = sizeof(low);
	if (pc & 1 || !unspool_read(space, pc, &low, sizeof(low)))
		return;
	if (FIELD(low, 1, 0, 0) != 3) {
		decode_compressed(low, pc, insn);
	} else if (unspool_read(space, pc + sizeof(low), &high, sizeof(high))) {
		insn->size += sizeof(high);
		decode_full((uint32_t)high << 16 | low, pc, insn);
	}
}
