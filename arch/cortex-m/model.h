/* SPDX-License-Identifier: MIT */
/*
 * A model of the processor that runs on from an interrupted PC, to see how the frame is taken
 * down. Compiled code has the same frame at an instruction whichever way it got there, so any path
 * will do, and conditions are decided at random.
 *
 * It knows a register's value only as far as frames need: SP, r7 and constants. For each register
 * it also knows the origin: where its contents were at the interrupted PC. Instructions that
 * compute leave origins alone, as a register that matters is reloaded before the function returns.
 */
#ifndef UNSPOOL_CORTEX_M_MODEL_H
#define UNSPOOL_CORTEX_M_MODEL_H

#include "../../core/base/arch.h"
#include "../../core/space/gate.h"
#include "exception.h"

#define REG_IP UNSPOOL_REG_R12
#define REG_SP UNSPOOL_REG_SP
#define REG_LR UNSPOOL_REG_LR
#define REG_PC UNSPOOL_REG_PC

/* An origin is a register's number, this, or the address of a stack slot. */
#define ORIGIN_UNKNOWN 15U

#define MODEL_STORES 16

struct model {
	const struct unspool_cursor *cursor;
	unspool_addr at, next; /* this instruction, and the one to run after it */
	unspool_addr first_sp;
	unspool_addr end; /* of the function, where unreachable code may run off; or 0 */
	unspool_addr value[16], origin[16];
	uint32_t known; /* the registers that have a value */
	uint32_t random;
	uint8_t flags, it; /* NZCV, and ITSTATE */
	uint8_t store_count;
	bool popped_lr; /* only an epilogue does that */
	struct model_store {
		unspool_addr address, origin;
	} stores[MODEL_STORES];
};

/* What an instruction means for the path that it is on. */
enum outcome {
	PATH_GOES_ON,
	PATH_RETURNS, /* or leaves by a tail call: SP is the CFA, and LR the return address */
	PATH_CALLS,
	PATH_ENDS, /* in the body of a function: a trap, a jump table or an endless loop */
	PATH_LOST, /* perhaps in an epilogue */
};

/* model.c */

INTERNAL void model_start(struct model *m, const struct unspool_cursor *cursor, unsigned attempt);

INLINE bool model_knows(const struct model *m, unsigned reg)
{
	return (m->known >> reg) & 1;
}

INLINE void model_forget(struct model *m, unsigned reg)
{
	m->known &= ~(1U << reg);
}

/* Sets @reg to @value, which is known if all the registers in the mask @inputs are. */
INTERNAL void model_set(struct model *m, unsigned reg, unspool_addr value, uint32_t inputs);
INTERNAL void model_add(struct model *m, unsigned reg, unsigned from, unspool_addr offset);
INTERNAL unspool_addr model_slot_origin(const struct model *m, unspool_addr address);
/* Loads or stores @reg at @offset from SP. */
INTERNAL void model_transfer(struct model *m, bool load, unsigned reg, unspool_addr offset);
INTERNAL void model_push(struct model *m, unsigned mask);
INTERNAL enum outcome model_pop(struct model *m, unsigned mask);
INTERNAL bool model_condition(const struct model *m, unsigned condition);
INTERNAL void model_shuffle_flags(struct model *m);

/* thumb.c */

/* A halfword of code, or T_UNREADABLE. */
INTERNAL unsigned thumb_fetch(const struct unspool_space *space, unspool_addr address);
/* Where a 32-bit b or bl that ends at @end goes. */
INTERNAL unspool_addr thumb_branch_target(unspool_addr end, unsigned first, unsigned second);
/* Runs the instruction at m->next. */
INTERNAL enum outcome thumb_step(struct model *m);

#endif
