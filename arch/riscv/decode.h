/* SPDX-License-Identifier: MIT */
/* What the files of the RISC-V decoder share. */
#ifndef UNSPOOL_RISCV_DECODE_H
#define UNSPOOL_RISCV_DECODE_H

#include "../../core/base/idiom.h"

#define RV64 (UNSPOOL_RISCV_XLEN == 64)

/* insn.variant. Zcmp and Zcmt take over the encodings of c.fsdsp. */
enum {
	RV_WITH_DOUBLES,
	RV_WITH_ZCMP,
	RV_WITH_EITHER
};

/* The library goes by how it was compiled itself. */
#if defined(__riscv_zcmp) || defined(__riscv_zcmt)
#define RV_VARIANT RV_WITH_ZCMP
#elif defined(__riscv_d)
#define RV_VARIANT RV_WITH_DOUBLES
#else
#define RV_VARIANT RV_WITH_EITHER
#endif

INLINE unsigned reg_at(uint32_t word, unsigned low)
{
	unsigned reg = bits(word >> low, 4, 0);

	return reg ? reg : REG_ZERO;
}

#define RD(word) reg_at(word, 7)

INLINE void link_in(struct insn *insn, unsigned rd)
{
	insn->flow = rd == REG_ZERO ? FLOW_JUMP : FLOW_CALL;
	insn->link = (uint8_t)rd;
}

/* The library needs this sum only for the size of a frame, which fits in 32 bits. */
INLINE void add_word(struct insn *insn, unsigned rd, unsigned rs1, insn_imm imm)
{
	emit_add(insn, rd, rs1, imm);
	if (INSN_COMPLETE)
		emit_extend(insn, rd, rd, -4);
}

INLINE void call_environment(struct insn *insn)
{
	insn->flow = FLOW_PAUSE;
	insn->clobbers = 3 << UNSPOOL_REG_A0;
}

/*
 * Collects an immediate whose bits are scattered. From bit @top of @word down, @places has the
 * place of each as a digit, as the specification draws it, or '.' to skip one. A leading '-' makes
 * the first bit the sign.
 */
INTERNAL insn_imm rv_immediate(uint32_t word, unsigned top, const char *places);

INTERNAL void rv_compressed(uint32_t half, struct insn *insn);

#endif
