/* SPDX-License-Identifier: MIT */
/* The ordinary step: by the head of a rule, from a return address, within one stack. */
#ifndef UNSPOOL_WALK_TRAIL_H
#define UNSPOOL_WALK_TRAIL_H

#include "../base/arith.h"
#include "../base/head.h"
#include "step.h"

/* The registers that a head needs. */
struct trail {
	unspool_addr pc, sp, fp;
};

INLINE void move_trail(struct trail *to, const struct trail *from)
{
	to->pc = from->pc;
	to->sp = from->sp;
	to->fp = from->fp;
}

/* False unless the cursor's frame is an ordinary one, whose stack can be read directly. */
INLINE bool open_trail(const struct unspool_cursor *cursor, struct trail *at)
{
	const struct unspool_regs *regs = &cursor->regs;
	unspool_addr fp;

	if (!CAN_LOAD || cursor->space->read || regs->interrupted || regs->unsure ||
	    !cursor->module || !has_column(regs, COLUMN_SP) || has_column(regs, COLUMN_STATUS) ||
	    !gate_admits(&cursor->stack.range, cursor_sp(cursor)) ||
	    !gate_column(cursor, regs, COLUMN_FP, &fp))
		return false;
	at->pc = cursor_pc(cursor);
	at->sp = cursor_sp(cursor);
	at->fp = fp;
	return true;
}

/*
 * The gate, for words between SP and the @top of its stack. A head may come from a damaged table,
 * so nothing about it is assumed. False leaves the frame to the general step.
 */
INLINE bool step_head(const struct unspool_space *space, unspool_addr top, const struct head *head,
		      const struct trail *at, struct trail *next)
{
	unspool_addr base = at->sp, last = top - WORD_SIZE, ra_slot, fp_slot, saved_fp;

	if (RARELY(head->kind != HEAD_FROM_SP)) {
		if (head->kind != HEAD_FROM_FP)
			return false;
		base = at->fp;
	}
	ra_slot = offset_by(base, head->ra);
	fp_slot = offset_by(base, head->fp);
	next->sp = offset_by(base, head->cfa);
	if (RARELY(ra_slot < at->sp) || RARELY(ra_slot > last) || RARELY(fp_slot < at->sp) ||
	    RARELY(fp_slot > last) || RARELY((ra_slot | fp_slot) & (WORD_SIZE - 1)) ||
	    RARELY(next->sp <= at->sp) || RARELY(next->sp > top))
		return false;

	next->pc = arch_code_address(space, gate_load(ra_slot));
	saved_fp = gate_load(fp_slot);
	next->fp = fp_slot == ra_slot ? at->fp : saved_fp;
	return true;
}

#endif
