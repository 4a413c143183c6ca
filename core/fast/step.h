/* SPDX-License-Identifier: MIT */
/* The ordinary step: by the head of a rule, from a return address, within one stack. */
#ifndef UNSPOOL_FAST_STEP_H
#define UNSPOOL_FAST_STEP_H

#include "../base/head.h"
#include "../walk/step.h"

/* The registers that a head needs. */
struct fast_regs {
	unspool_addr pc, sp, fp;
};

/* From memory that is only readable, each step must ask whether it has come to a stack. */
INLINE bool is_on_one_stack(const struct unspool_cursor *cursor)
{
	const struct unspool_space *space = cursor->space;

	return USUALLY(has_top(cursor)) ||
	       (!space->stack_count && !space->stack_array_count && !space->find_stack);
}

/* False unless @regs are those of an ordinary frame, on a stack that can be read directly. */
INLINE bool load_fast_regs(const struct unspool_cursor *cursor, const struct unspool_regs *regs,
			   struct fast_regs *at)
{
	unspool_addr fp;

	if (!can_load(cursor->space) || !is_on_one_stack(cursor) || regs->interrupted ||
	    regs->unsure || !has_pc_and_sp(regs) || has_column(regs, COLUMN_STATUS) ||
	    !gate_column(cursor, regs, COLUMN_FP, &fp))
		return false;
	at->pc = regs->value[COLUMN_PC];
	at->sp = regs->value[COLUMN_SP];
	at->fp = fp;
	/* Close to address 0, step_head() could wrap. */
	return gate_admits(&cursor->stack.range, at->sp) && cursor->stack.range.end >= HEAD_REACH;
}

/* The end of the last whole word of the cursor's stack. */
INLINE unspool_addr aligned_stack_top(const struct unspool_cursor *cursor)
{
	return cursor->stack.range.end & ~(WORD_SIZE - 1);
}

/*
 * Moves @at to the caller, through a gate that admits the words between SP and @top. A head may
 * come from a damaged table, so nothing about it is assumed. False leaves @at as it was.
 */
ALWAYS_INLINE bool step_head(const struct unspool_space *space, unspool_addr top, head_t head,
			     struct fast_regs *at)
{
	unspool_addr ra = head & HEAD_RA_BYTES, fp = HEAD_GET(head, FP);
	unspool_addr base = at->sp, size = ra + WORD_SIZE + HEAD_GET(head, ABOVE), saved_fp;

	if (RARELY(!(head & HEAD_FROM_SP))) {
		base = at->fp - HEAD_GET(head, DROP);
		if (RARELY(!(head & HEAD_FROM_FP)) || RARELY(base < at->sp) ||
		    RARELY(base % WORD_SIZE))
			return false;
	}
	if (RARELY(fp > ra) || RARELY(base > top - size))
		return false;

	at->pc = arch_code_address(space, gate_load_at(base, ra));
	saved_fp = gate_load_at(base - fp, ra);
	at->fp = fp ? saved_fp : at->fp;
	at->sp = base + size;
	return true;
}

#endif
