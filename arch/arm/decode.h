/* SPDX-License-Identifier: MIT */
/*
 * The parts of the 32-bit Arm decoders that all profiles share. A profile's arch_decode() takes
 * the encodings that are its own, and hands the rest to these.
 */
#ifndef UNSPOOL_ARM_DECODE_H
#define UNSPOOL_ARM_DECODE_H

#include "../../core/base/idiom.h"
#include "condition.h"

enum {
	ARM_IP = 12,
	ARM_SP,
	ARM_LR,
	ARM_PC /* set before it is read; an instruction that writes it jumps */
};

#define THUMB_PC_AHEAD	 4
#define THUMB_FIRST_WIDE 0xe800 /* first halfwords from here on have a second */

/* The register fields of a 32-bit instruction, whose first halfword is the upper half. */
#define RN(word) bits(word, 19, 16)
#define RT(word) bits(word, 15, 12)
#define RD(word) bits(word, 11, 8)
#define RM(word) bits(word, 3, 0)

/* The bits of loads and stores. */
#define PRE_INDEXED(word) bit(word, 24)
#define UPWARD(word)	  bit(word, 23)
#define WRITES_BACK(word) bit(word, 21)
#define LOADS(word)	  bit(word, 20)

/* @reg, ready to be read. */
INLINE unsigned thumb_operand(struct insn *insn, unsigned reg)
{
	if (reg == ARM_PC)
		emit_constant(insn, ARM_PC, insn->address + THUMB_PC_AHEAD);
	return reg;
}

/* @reg, which is to be written. */
INLINE unsigned arm_result(struct insn *insn, unsigned reg)
{
	if (reg == ARM_PC)
		go_via(insn, FLOW_JUMP, ARM_PC);
	return reg;
}

/* Where literals count from. */
INLINE insn_imm literal_at(const struct insn *insn, insn_imm offset)
{
	return (insn_imm)(((insn->address + THUMB_PC_AHEAD) & ~(insn_addr)3) + (insn_addr)offset);
}

INLINE void thumb_branch_if(struct insn *insn, unsigned field, insn_imm distance)
{
	go_by(insn, FLOW_BRANCH, THUMB_PC_AHEAD + distance);
	insn->predicate = (uint8_t)field;
	INSN_NOTE(insn, condition, arm_condition(field));
}

/* LDM, STM, PUSH and POP. */
INTERNAL void arm_multiple(struct insn *insn, bool load, unsigned base, unsigned list, bool down,
			   bool write_back);

/* Floating-point instructions, and those of coprocessors in the same format. */
INTERNAL void arm_coprocessor(uint32_t word, struct insn *insn);

INTERNAL void thumb_narrow(uint32_t half, struct insn *insn);

/* System instructions, which differ between the profiles, are FLOW_UNKNOWN to this. */
INTERNAL void thumb_wide(uint32_t word, struct insn *insn);

#endif
