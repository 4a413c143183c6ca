/* SPDX-License-Identifier: MIT */
/* The ordinary step: by the head of a rule, from a return address, within one stack. */
#ifndef UNSPOOL_WALK_TRAIL_H
#define UNSPOOL_WALK_TRAIL_H

#include "../base/arith.h"
#include "../base/head.h"
#include "step.h"
#if CONFIG_UNSPOOL_PACKED
#include "../source/packed/map.h"
#endif

/* Bits of a distance that is not whole words, or is negative, or so large that a sum could wrap. */
#define BAD_GAP (~((unspool_addr) - 1 >> 2) | (WORD_SIZE - 1))

/* The registers that a head needs. */
struct trail {
	unspool_addr pc, sp, fp;
};

/* False unless @regs are those of an ordinary frame, on a stack that can be read directly. */
INLINE bool open_trail(const struct unspool_cursor *cursor, const struct unspool_regs *regs,
		       struct trail *at)
{
	unspool_addr fp;

	if (!can_load(cursor->space) || regs->interrupted || regs->unsure || !has_pc_and_sp(regs) ||
	    has_column(regs, COLUMN_STATUS) || !gate_column(cursor, regs, COLUMN_FP, &fp))
		return false;
	at->pc = regs->value[COLUMN_PC];
	at->sp = regs->value[COLUMN_SP];
	at->fp = fp;
	return gate_admits(&cursor->stack.range, at->sp);
}

/* The end of the last whole word of the cursor's stack. */
INLINE unspool_addr trail_top(const struct unspool_cursor *cursor)
{
	return cursor->stack.range.end & ~(WORD_SIZE - 1);
}

/*
 * Moves @at to the caller, through a gate that admits the words between SP and @top. A head may
 * come from a damaged table, so nothing about it is assumed. False leaves @at as it was.
 */
INLINE bool step_head(const struct unspool_space *space, unspool_addr top, const struct head *head,
		      struct trail *at)
{
	unspool_addr ra = offset_by(0, head->ra), fp = offset_by(0, head->fp);
	unspool_addr cfa = offset_by(0, head->cfa), last, saved_fp;

	if (RARELY(head->kind != HEAD_FROM_SP)) {
		if (head->kind != HEAD_FROM_FP)
			return false;
		ra += at->fp - at->sp;
		fp += at->fp - at->sp;
		cfa += at->fp - at->sp;
	}
	/* In order: SP, the two slots, the CFA, the top. One test covers every gap between them. */
	last = cfa - WORD_SIZE;
	if (RARELY((ra | fp | (last - ra) | (last - fp) | (top - at->sp - cfa)) & BAD_GAP))
		return false;

	at->pc = arch_code_address(space, gate_load(at->sp + ra));
	saved_fp = gate_load(at->sp + fp);
	at->fp = fp == ra ? at->fp : saved_fp;
	at->sp += cfa;
	return true;
}

/* warm.c: each asks for what the frames in @stack, which the gate has admitted, will need. */
#if CONFIG_UNSPOOL_PACKED
INTERNAL void warm_map(const struct head_map *map, const struct unspool_range *stack);
#endif
INTERNAL void warm_index(const struct unspool_module *module, const struct unspool_range *stack);

/*
 * quick.c: stores the PC of the frame @at, then those of its callers while their rules are simple,
 * up to @room, and returns their number. Leaves the cursor on the last of them, or before the next,
 * or ended; LOST_REGISTER asks for the walk to be made again in full.
 */
INTERNAL size_t hurry(struct unspool_cursor *cursor, struct unspool_cache *cache,
		      const struct trail *at, unspool_addr *pcs, size_t room);

#endif
