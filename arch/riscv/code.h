/* SPDX-License-Identifier: MIT */
/* Reading RISC-V code, as far as it moves the PC, SP and saved registers. */
#ifndef UNSPOOL_RISCV_CODE_H
#define UNSPOOL_RISCV_CODE_H

#include "../../core/base/arch.h"

INLINE bool is_frame_base(unsigned reg)
{
	return reg == COLUMN_SP || reg == COLUMN_FP;
}

/* decode.c */

enum rv_kind {
	RV_OTHER,   /* rd = something */
	RV_ADD,	    /* rd = rs1 + rs2 + imm */
	RV_SUB,	    /* rd = rs1 - rs2 */
	RV_SHIFT,   /* rd = rs1 << imm */
	RV_LOAD,    /* rd = the word at rs1 + imm */
	RV_STORE,   /* the word at rs1 + imm = rs2 */
	RV_BRANCH,  /* may go to imm */
	RV_JUMP,    /* rd = the next instruction, and goes to rs1 + imm */
	RV_UNKNOWN, /* traps, returns from a trap, or cannot be read */
};

/* Operands that an instruction lacks are x0. The PC is already added to @imm where it counts. */
struct rv_insn {
	unspool_addr imm;
	uint8_t kind, size, rd, rs1, rs2;
};

INTERNAL void rv_decode(const struct unspool_space *space, unspool_addr pc, struct rv_insn *insn);

/* path.c */

/* What running some instructions would do to the registers of a frame. */
struct rv_path {
	const struct unspool_cursor *cursor;
	struct unspool_regs written; /* a value, or the stack slot it was loaded from, or lost */
	unspool_addr pc;
	unspool_addr end; /* of the function, where unreachable code may run off; or 0 */
	unspool_addr start_sp, highest_sp;
	unspool_addr first_jump; /* the target of a jump that comes before any branch, or 0 */
	bool branched;
	bool saves; /* it saved a register in stack space that was there at its start */
};

#define RV_ANYWHERE 1 /* the target of an indirect jump */

enum rv_end {
	RV_GOES_ON,
	RV_FRAMELESS, /* it returns or begins a function, so @highest_sp is the CFA */
	RV_CALLS,
	RV_MOVES_SP, /* to where it cannot follow, as alloca does, which takes a frame */
	RV_LOST,
};

INTERNAL void rv_path_start(struct rv_path *path, const struct unspool_cursor *cursor,
			    unspool_addr pc);
INTERNAL bool rv_path_value(const struct rv_path *path, unsigned reg, unspool_addr *value);
INTERNAL enum rv_end rv_path_step(struct rv_path *path, bool take_branch);

/* Tries a few paths from the cursor's PC, until one is not lost. */
INTERNAL enum rv_end rv_path_find(struct rv_path *path, const struct unspool_cursor *cursor,
				  unspool_addr function_end, bool through_calls);

/* code.c */

/* How far above its frame pointer @fp the caller's SP is, for a function that returns to @back. */
INTERNAL bool rv_record_gap(const struct unspool_cursor *cursor, unspool_addr fp, unspool_addr back,
			    unspool_addr *gap);

#endif
