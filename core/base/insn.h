/* SPDX-License-Identifier: MIT */
/*
 * A decoder turns an instruction into a few operations that all architectures share. It must
 * account for every general register that is written, and may say of any that it is clobbered.
 * An instruction that it cannot account for is FLOW_UNKNOWN. "pop {r4, pc}" becomes:
 *
 *	r4 = [sp];  r15 = [sp + 4];  sp = sp + 8;  jump via r15
 *
 * The host command defines INSN_COMPLETE as 1, and gets all that is described here. The library
 * follows only what frames are made of, so it is compiled without the parts marked "complete".
 */
#ifndef UNSPOOL_BASE_INSN_H
#define UNSPOOL_BASE_INSN_H

#ifdef INSN_COMPLETE
typedef uint64_t insn_addr;
typedef int64_t insn_imm;
#define INSN_REGS 32
#define MAX_OPS	  20
#else
#include "base.h"
#define INSN_COMPLETE 0
typedef unspool_addr insn_addr;
typedef signed_addr insn_imm;
#define INSN_REGS     (UNSPOOL_GENERAL_REGS > 16 ? 32 : 16)
#define MAX_OPS	      UNSPOOL_ARCH_MAX_OPS
#endif

#define INSN_INLINE static __inline__ __attribute__((__unused__))
#define INSN_FIELD  INSN_INLINE __attribute__((__always_inline__))

/* General registers go by their columns. These follow them. */
enum {
	REG_TEMP = INSN_REGS, /* lasts for one instruction */
	REG_ZERO,	      /* reads as zero, and ignores writes */
	REG_OTHER,	      /* any register that is not followed, such as a vector register */
	REG_COUNT
};

/* SUM stands for base + (index << shift) + imm. */
enum op_kind {
	OP_SET,		/* reg = SUM */
	OP_SUBTRACT,	/* reg = base - (index << shift) */
	OP_AND,		/* reg = base & imm */
	OP_LOAD,	/* reg = @size bytes at SUM */
	OP_STORE,	/* @size bytes at SUM = reg */
	OP_SHIFT_RIGHT, /* complete: reg = base >> shift */
	OP_EXTEND,	/* complete: reg = the low @size bytes of base */
	OP_COMPARE,	/* complete: sets the condition from reg and SUM */
};

struct op {
	uint8_t kind, reg, base, index, shift;
	int16_t size; /* negative if the value is sign-extended */
	insn_imm imm;
};

enum flow {
	FLOW_UNKNOWN, /* not an instruction that the decoder knows */
	FLOW_NEXT,
	FLOW_PAUSE,	  /* a system call or breakpoint, which may never come back */
	FLOW_STOP,	  /* always faults */
	FLOW_BRANCH,	  /* to @target if @condition holds */
	FLOW_JUMP,	  /* to the value of @via plus @target; a return is one of these */
	FLOW_CALL,	  /* the same, with the return address in @link */
	FLOW_TRAP_RETURN, /* iretq, eret, mret */
	FLOW_IF_THEN,	  /* Thumb's IT */
};

/* Comparisons are unsigned. Each is next to its opposite. */
enum condition {
	IF_OTHER,
	IF_NOT_OTHER,
	IF_EQUAL,
	IF_NOT_EQUAL,
	IF_BELOW,
	IF_NOT_BELOW,
	IF_ABOVE,
	IF_NOT_ABOVE,
};

/* The system registers that trap stubs use. */
enum system_register {
	SYSTEM_NONE,
	SYSTEM_PC, /* of the interrupted code */
	SYSTEM_STATUS,
	SYSTEM_CAUSE,
	SYSTEM_SCRATCH,
};

/* Predicates that are no condition. The second is for A32 that also leaves the flags alone. */
#define ARM_ALWAYS	14
#define ARM_KEEPS_FLAGS 15

/* The variants of a processor that has two instruction sets. */
enum {
	VARIANT_THUMB,
	VARIANT_A32,
	VARIANT_UNKNOWN, /* nothing decodes */
	VARIANTS
};

struct insn {
	insn_addr address, target;
	uint32_t clobbers; /* registers that get unknown values, after @ops */
	uint8_t length, flow, via, link;
	uint8_t variant;   /* given to the decoder: which of its instruction sets is in use */
	uint8_t predicate; /* 32-bit Arm: its condition field, or IT's condition and mask */
	bool interworks;   /* with both sets: an odd destination is Thumb, and an even one A32 */

	/* Complete. */
	uint8_t condition;
	uint8_t then_count, then_mask; /* IT: bit n is set if instruction n is a "then" */
	bool predicated;	       /* given to the decoder: it lies in an IT block */
	bool pads;		       /* it is one that compilers and linkers fill gaps with */
	bool reads_cause;	       /* of a trap, or its PC, from a system register */
	bool saves_all;		       /* the registers, as no compiled function does */
	bool sets_flags;
	/* The system register is read into @system_to and set from @system_from, unless REG_ZERO.
	 */
	uint8_t system, system_to, system_from;
	uint16_t system_number;

	uint8_t op_count;
	struct op ops[MAX_OPS];
};

/* A decoder is given a FLOW_NEXT that does nothing. It leaves the length 0 if bytes are missing. */
INSN_INLINE void insn_start(struct insn *insn, insn_addr address)
{
	insn->address = address;
	insn->target = 0;
	insn->clobbers = 0;
	insn->length = insn->op_count = 0;
	insn->flow = FLOW_NEXT;
	insn->via = insn->link = REG_ZERO;
}

/* The rest is for decoders. */

/* Sets a field that only a complete decoder gives. */
#define INSN_NOTE(insn, field, value) (INSN_COMPLETE ? (void)((insn)->field = (value)) : (void)0)

INSN_FIELD uint32_t bits(uint32_t word, unsigned high, unsigned low)
{
	return (word >> low) & (~(uint32_t)0 >> (31 - high + low));
}

INSN_FIELD insn_imm signed_bits(uint32_t word, unsigned high, unsigned low)
{
	return (int32_t)(word << (31 - high)) >> (31 - high + low);
}

INSN_FIELD uint32_t bit(uint32_t word, unsigned at)
{
	return (word >> at) & 1;
}

INSN_FIELD bool matches(uint32_t word, uint32_t mask, uint32_t value)
{
	return (word & mask) == value;
}

INSN_FIELD uint32_t halfword_at(const uint8_t *bytes)
{
	return bytes[0] | (uint32_t)bytes[1] << 8;
}

INSN_FIELD uint32_t word_at(const uint8_t *bytes)
{
	return halfword_at(bytes) | halfword_at(bytes + 2) << 16;
}

/* C leaves a left shift of a negative number undefined. */
INSN_FIELD insn_imm scaled(insn_imm value, unsigned shift)
{
	return (insn_imm)((insn_addr)value << shift);
}

INSN_FIELD insn_imm negated_if(bool negative, uint32_t value)
{
	return (insn_imm)(negative ? -(insn_addr)value : value);
}

/* The caller may go on to set an index and a shift. */
INSN_INLINE struct op *emit(struct insn *insn, unsigned reg, unsigned base, insn_imm imm,
			    enum op_kind kind)
{
	struct op *op = &insn->ops[insn->op_count++];

	op->kind = (uint8_t)kind;
	op->reg = (uint8_t)reg;
	op->base = (uint8_t)base;
	op->index = REG_ZERO;
	op->shift = 0;
	op->size = 0;
	op->imm = imm;
	return op;
}

INSN_INLINE void set_index(struct op *op, unsigned index, unsigned shift)
{
	op->index = (uint8_t)index;
	op->shift = (uint8_t)shift;
}

INSN_INLINE void clobber(struct insn *insn, unsigned reg)
{
	if (reg < INSN_REGS)
		insn->clobbers |= (uint32_t)1 << reg;
}

INSN_INLINE void emit_add(struct insn *insn, unsigned reg, unsigned base, insn_imm imm)
{
	emit(insn, reg, base, imm, OP_SET);
}

INSN_INLINE void emit_constant(struct insn *insn, unsigned reg, insn_addr value)
{
	emit_add(insn, reg, REG_ZERO, (insn_imm)value);
}

/* reg = base + (index << shift), or minus. */
INSN_INLINE void emit_sum(struct insn *insn, bool subtract, unsigned reg, unsigned base,
			  unsigned index, unsigned shift)
{
	set_index(emit(insn, reg, base, 0, subtract ? OP_SUBTRACT : OP_SET), index, shift);
}

INSN_INLINE void emit_shift_left(struct insn *insn, unsigned reg, unsigned from, unsigned shift)
{
	emit_sum(insn, false, reg, REG_ZERO, from, shift);
}

INSN_INLINE void emit_shift_right(struct insn *insn, unsigned reg, unsigned from, unsigned shift)
{
	if (INSN_COMPLETE)
		emit(insn, reg, from, 0, OP_SHIFT_RIGHT)->shift = (uint8_t)shift;
	else
		clobber(insn, reg);
}

INSN_INLINE void emit_extend(struct insn *insn, unsigned reg, unsigned from, int size)
{
	if (INSN_COMPLETE)
		emit(insn, reg, from, 0, OP_EXTEND)->size = (int16_t)size;
	else
		clobber(insn, reg);
}

/* Replaces 16 bits of a register, as movt and movk do. */
INSN_INLINE void emit_insert(struct insn *insn, unsigned reg, insn_addr half, unsigned shift)
{
	emit(insn, reg, reg, ~scaled(0xffff, shift), OP_AND);
	emit_add(insn, reg, reg, (insn_imm)(half << shift));
}

INSN_INLINE struct op *emit_access(struct insn *insn, bool load, unsigned reg, unsigned base,
				   insn_imm offset, int size)
{
	struct op *op = emit(insn, reg, base, offset, load ? OP_LOAD : OP_STORE);

	op->size = (int16_t)size;
	return op;
}

INSN_INLINE void emit_compare(struct insn *insn, unsigned reg, unsigned base, insn_imm imm)
{
	if (INSN_COMPLETE)
		emit(insn, reg, base, imm, OP_COMPARE);
	INSN_NOTE(insn, sets_flags, true);
}

INSN_INLINE void note_system(struct insn *insn, enum system_register system, unsigned number,
			     unsigned to, unsigned from)
{
	insn->system = (uint8_t)system;
	insn->system_number = (uint16_t)number;
	insn->system_to = (uint8_t)to;
	insn->system_from = (uint8_t)from;
	insn->reads_cause = to != REG_ZERO && (system == SYSTEM_PC || system == SYSTEM_CAUSE);
}

/* A transfer to a place @distance from the instruction. */
INSN_INLINE void go_by(struct insn *insn, enum flow flow, insn_imm distance)
{
	insn->flow = (uint8_t)flow;
	insn->target = insn->address + (insn_addr)distance;
}

INSN_INLINE void go_via(struct insn *insn, enum flow flow, unsigned reg)
{
	insn->flow = (uint8_t)flow;
	insn->via = (uint8_t)reg;
}

/* Complete: the target is the DWARF number of the system register that holds the PC. */
INSN_INLINE void return_from_trap(struct insn *insn, unsigned pc_register)
{
	insn->flow = FLOW_TRAP_RETURN;
	INSN_NOTE(insn, target, pc_register);
}

#endif
