/* SPDX-License-Identifier: MIT */
/* What the 16-bit and 32-bit halves of the Thumb decoder share. */
#ifndef TOOLS_ANALYSIS_ISA_THUMB_H
#define TOOLS_ANALYSIS_ISA_THUMB_H

#include "isa.h"

enum {
	IP = 12,
	SP,
	LR,
	PC /* set before it is read; an instruction that writes it jumps */
};

#define PC_AHEAD 4

/* @reg, ready to be read. */
static inline unsigned operand(struct insn *insn, unsigned reg)
{
	if (reg == PC)
		emit_constant(insn, PC, insn->address + PC_AHEAD);
	return reg;
}

/* @reg, which is to be written. */
static inline unsigned result(struct insn *insn, unsigned reg)
{
	if (reg == PC)
		go_via(insn, FLOW_JUMP, PC);
	return reg;
}

/* Where literals count from. */
static inline int64_t literal_base(const struct insn *insn)
{
	return (int64_t)((insn->address + PC_AHEAD) & ~UINT64_C(3));
}

/* LDM, STM, PUSH and POP. */
void thumb_multiple(struct insn *insn, bool load, unsigned base, unsigned list, bool down,
		    bool write_back);

/* @word has the first halfword in its upper half. */
void thumb_wide(uint32_t word, struct insn *insn);

#endif
