/* SPDX-License-Identifier: MIT */
/*
 * A decoder turns an instruction into a few operations that all architectures share. It must
 * account for every general register that is written, and may say of any that it is clobbered.
 * "pop {r4, pc}" becomes:
 *
 *	r4 = [sp];  r15 = [sp + 4];  sp = sp + 8;  jump via r15
 */
#ifndef TOOLS_ANALYSIS_ISA_ISA_H
#define TOOLS_ANALYSIS_ISA_ISA_H

#include "../../image/image.h"

/* General registers go by their columns. These follow them. */
enum {
	REG_TEMP = 32, /* lasts for one instruction */
	REG_ZERO,      /* reads as zero, and ignores writes */
	REG_OTHER,     /* any register that is not followed, such as a vector register */
	REG_COUNT
};

#define BIT(n) (UINT64_C(1) << (n))

/* SUM stands for base + (index << shift) + imm. */
enum op_kind {
	OP_SET,		/* reg = SUM */
	OP_SUBTRACT,	/* reg = base - (index << shift) */
	OP_AND,		/* reg = base & imm */
	OP_SHIFT_RIGHT, /* reg = base >> shift */
	OP_EXTEND,	/* reg = the low @size bytes of base */
	OP_LOAD,	/* reg = @size bytes at SUM */
	OP_STORE,	/* @size bytes at SUM = reg */
	OP_COMPARE,	/* sets the condition from reg and SUM */
};

struct op {
	uint8_t kind, reg, base, index, shift;
	int16_t size; /* negative if the value is sign-extended */
	int64_t imm;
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

#define MAX_OPS 20

struct insn {
	uint64_t address, target;
	uint64_t clobbers; /* registers that get unknown values, after @ops */
	uint8_t length, flow, condition, via, link;
	uint8_t then_count, then_mask; /* IT: bit n is set if instruction n is a "then" */
	bool predicated;	       /* given to the decoder: it lies in an IT block */
	bool pads;		       /* it is one that compilers and linkers fill gaps with */
	bool reads_cause;	       /* of a trap, or its PC, from a system register */
	bool sets_flags;
	uint8_t op_count;
	struct op ops[MAX_OPS];
};

struct isa {
	/* @insn comes with its address, as a FLOW_NEXT that does nothing. */
	void (*decode)(const struct isa *isa, const uint8_t *bytes, size_t size, struct insn *insn);
	/* Spells an instruction, or returns NULL. */
	char *(*text)(const struct target *target, const uint8_t *bytes, const struct insn *insn);

	unsigned registers;   /* general ones */
	uint64_t temporaries; /* those that no call passes or preserves */
	uint64_t global;      /* those that belong to no function */
	unsigned red_zone;    /* bytes below SP that compilers may use */
	bool thumb;	      /* code addresses are odd, and hardware calls trap handlers */
	bool reviewed; /* a walk reads the code at an interrupted PC, unless its rule is proven */
	bool rv64, zcmp;

	/* Where a trap pushes these, counted from just above its PC. Zero if it pushes nothing. */
	int trap_sp, trap_status;
};

extern const struct isa isa_thumb, isa_aarch64, isa_x86_64;
extern const struct isa isa_riscv[2][2]; /* by @rv64, then @zcmp */

const struct isa *isa_of(const struct image *image);
void isa_decode(const struct isa *isa, const uint8_t *bytes, size_t size, uint64_t address,
		bool predicated, struct insn *insn);

/* The rest is for decoders. */

char *capstone_text(int arch, int mode, const uint8_t *bytes, const struct insn *insn);

/* The four-bit condition field of both Arm instruction sets. */
enum condition arm_condition(unsigned field);

static inline uint32_t bits(uint32_t word, unsigned high, unsigned low)
{
	return (word >> low) & (UINT32_MAX >> (31 - high + low));
}

static inline bool bit(uint32_t word, unsigned at)
{
	return (word >> at) & 1;
}

static inline int64_t sign_extend(uint64_t value, unsigned width)
{
	return (int64_t)(value << (64 - width)) >> (64 - width);
}

static inline uint64_t little_endian(const uint8_t *bytes, unsigned size)
{
	uint64_t value = 0;

	while (size--)
		value = value << 8 | bytes[size];
	return value;
}

/* The caller may go on to set an index and a shift. */
static inline struct op *emit(struct insn *insn, enum op_kind kind, unsigned reg, unsigned base,
			      int64_t imm, int size)
{
	struct op *op = &insn->ops[insn->op_count++];

	*op = (struct op){ kind, reg, base, REG_ZERO, 0, (int16_t)size, imm };
	return op;
}

static inline void set_index(struct op *op, unsigned index, unsigned shift)
{
	op->index = index;
	op->shift = shift;
}

static inline void emit_add(struct insn *insn, unsigned reg, unsigned base, int64_t imm)
{
	emit(insn, OP_SET, reg, base, imm, 0);
}

static inline void emit_constant(struct insn *insn, unsigned reg, uint64_t value)
{
	emit_add(insn, reg, REG_ZERO, (int64_t)value);
}

/* reg = base + (index << shift), or minus. */
static inline void emit_sum(struct insn *insn, bool subtract, unsigned reg, unsigned base,
			    unsigned index, unsigned shift)
{
	set_index(emit(insn, subtract ? OP_SUBTRACT : OP_SET, reg, base, 0, 0), index, shift);
}

static inline void emit_shift_left(struct insn *insn, unsigned reg, unsigned from, unsigned shift)
{
	emit_sum(insn, false, reg, REG_ZERO, from, shift);
}

static inline void emit_shift_right(struct insn *insn, unsigned reg, unsigned from, unsigned shift)
{
	emit(insn, OP_SHIFT_RIGHT, reg, from, 0, 0)->shift = shift;
}

static inline void emit_extend(struct insn *insn, unsigned reg, unsigned from, int size)
{
	emit(insn, OP_EXTEND, reg, from, 0, size);
}

/* Replaces 16 bits of a register, as movt and movk do. */
static inline void emit_insert(struct insn *insn, unsigned reg, uint64_t half, unsigned shift)
{
	emit(insn, OP_AND, reg, reg, (int64_t)~(UINT64_C(0xffff) << shift), 0);
	emit_add(insn, reg, reg, (int64_t)(half << shift));
}

static inline struct op *emit_access(struct insn *insn, bool load, unsigned reg, unsigned base,
				     int64_t offset, int size)
{
	return emit(insn, load ? OP_LOAD : OP_STORE, reg, base, offset, size);
}

static inline void emit_compare(struct insn *insn, unsigned reg, unsigned base, int64_t imm)
{
	emit(insn, OP_COMPARE, reg, base, imm, 0);
	insn->sets_flags = true;
}

static inline void clobber(struct insn *insn, unsigned reg)
{
	insn->clobbers |= BIT(reg);
}

/* A transfer to a place @distance from the instruction. */
static inline void go_by(struct insn *insn, enum flow flow, int64_t distance)
{
	insn->flow = flow;
	insn->target = insn->address + (uint64_t)distance;
}

static inline void go_via(struct insn *insn, enum flow flow, unsigned reg)
{
	insn->flow = flow;
	insn->via = reg;
}

#endif
