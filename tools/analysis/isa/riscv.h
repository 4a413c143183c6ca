/* SPDX-License-Identifier: MIT */
/* What the files of the RISC-V decoder share. */
#ifndef TOOLS_ANALYSIS_ISA_RISCV_H
#define TOOLS_ANALYSIS_ISA_RISCV_H

#include "isa.h"

enum {
	RA = 1,
	SP,
	GP,
	TP,
	S0 = 8,
	A0 = 10,
	A1,
	S2 = 18
};

static inline unsigned reg_at(uint32_t word, unsigned low)
{
	unsigned reg = bits(word, low + 4, low);

	return reg ? reg : REG_ZERO;
}

#define RD(word) reg_at(word, 7)

static inline void link_in(struct insn *insn, unsigned rd)
{
	insn->flow = rd == REG_ZERO ? FLOW_JUMP : FLOW_CALL;
	insn->link = rd;
}

static inline void add_word(struct insn *insn, unsigned rd, unsigned rs1, int64_t imm)
{
	emit_add(insn, rd, rs1, imm);
	emit_extend(insn, rd, rd, -4);
}

static inline void call_environment(struct insn *insn)
{
	insn->flow = FLOW_PAUSE;
	insn->clobbers = BIT(A0) | BIT(A1);
}

void riscv_compressed(const struct isa *isa, uint32_t half, struct insn *insn);
char *riscv_text(const struct target *target, const uint8_t *bytes, const struct insn *insn);

#endif
