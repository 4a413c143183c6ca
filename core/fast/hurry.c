// SPDX-License-Identifier: MIT
/*
 * Hurrying over ordinary frames, for a walk that wants only PCs. It follows the heads of rules,
 * from the cache, a lookup map or a source, and leaves all that is unusual to the general step.
 */
#include "dash.h"

#define LESSONS_PER_STRETCH 4

/* Moves the dash, and the cursor, to the module that @pc returns into. */
static bool enter_stretch(struct dash *dash, unspool_addr pc)
{
	struct unspool_cursor *cursor = dash->cursor;

	cursor->module = caller_module(cursor, pc - 1);
	if (!cursor->module)
		return false;
	open_stretch(&dash->stretch, cursor->module, pc - 1);
	dash->lessons = LESSONS_PER_STRETCH;
	return true;
}

/* Takes at least one step in the stretch, or gets stuck. */
static void cross_stretch(struct dash *dash, bool declared)
{
	const struct stretch *stretch = &dash->stretch;
	const unspool_addr *before = dash->out;

	if (!declared && stretch->by_record)
		run_records(dash);
	else if (!declared && has_map(stretch))
		run_mapped(dash);
	else if (!declared && is_packed(stretch) && !dash->cache)
		run_packed(dash);
	if (dash->out == before)
		dash_step(dash, declared);
}

/* Hands the frame at which hurrying stopped over to the cursor. */
static SLOW_PATH stop_t settle(struct dash *dash, bool by_record)
{
	const unspool_mask unfollowed = UNSPOOL_PRESERVED & ~UNSPOOL_GLOBAL;
	struct unspool_regs *regs = &dash->cursor->regs;
	unsigned column;
	struct rule scratch;
	stop_t stop;

	dash->cursor->shown = dash->state != DASH_ON;
	if (regs != dash->from)
		copy_regs(regs, dash->from);
	regs->value[COLUMN_PC] = dash->at.pc;
	if (dash->at.sp == regs->value[COLUMN_SP])
		return 0;

	regs->held &= UNSPOOL_GLOBAL | column_bit(COLUMN_PC);
	for_each_column(column, unfollowed)
		set_column(regs, column, HOW_FAILED, 0);
	set_column(regs, COLUMN_SP, HOW_VALUE, dash->at.sp);
	set_column(regs, COLUMN_FP, HOW_VALUE, dash->at.fp);
	/* Where a call pushes nothing, a record need not be at the top of its frame. */
	if (by_record && HAS_LINK_REGISTER)
		drop_column(regs, COLUMN_SP);

	stop = check_return(dash->cursor, &scratch);
	if (dash->state != DASH_ON && (stop || regs->unsure)) {
		dash->out--;
		dash->cursor->shown = false;
	}
	return stop;
}

/* Goes on from wherever the cache stopped. Returns the cursor's reason to stop, if it has one. */
static NOINLINE FLATTEN stop_t run_uncached(struct dash *dash)
{
	const struct unspool_space *space = dash->cursor->space;
	struct stretch *stretch = &dash->stretch;
	bool declared = space->entry_count | space->sentinel_count | space->stub_count;
	unspool_addr warmed = 0;
	bool by_record = false; /* the last step was, which may leave SP too low */

	stretch->first = stretch->length = 0;
	stretch->space = space;
	while (dash->state != DASH_OUTERMOST) {
		unspool_addr pc = dash->at.pc, sp = dash->at.sp;
		bool in_code = stretch_holds(stretch, pc) || enter_stretch(dash, pc);

		/* Only the cursor finds the true SP above a record. Another record has no need. */
		if (by_record && in_code &&
		    (!stretch->by_record || (declared && find_stub(space, pc - 1))))
			return UNSPOOL_STOP_LOST_REGISTER;
		if (declared && is_sentinel(space, pc))
			return UNSPOOL_STOP_COMPLETE;
		if (!in_code && !arch_is_boundary(pc))
			return is_outermost(dash->cursor, sp) ? UNSPOOL_STOP_COMPLETE
							      : UNSPOOL_STOP_LOST_REGISTER;
		if (!in_code || dash->state == DASH_STUCK || dash->out == dash->full ||
		    (dash->out != dash->first &&
		     check_call_in(space, stretch->module, pc) == CALL_ABSENT))
			return settle(dash, by_record);

		if (sp >= warmed && HAS_FAST && !stretch->by_record)
			warmed = dash_warm(dash);
		cross_stretch(dash, declared);
		if (stretch->by_record)
			by_record |= dash->at.sp != sp;
		else if (dash->cache && dash->state == DASH_ON)
			run_cached(dash);
	}
	return UNSPOOL_STOP_COMPLETE;
}

INTERNAL size_t hurry(struct unspool_cursor *cursor, struct unspool_cache *cache,
		      const struct unspool_regs *from, const struct trail *at, unspool_addr *pcs,
		      size_t room)
{
	stop_t stop = UNSPOOL_STOP_COMPLETE;
	struct dash dash;

	dash.at.pc = at->pc;
	dash.at.sp = at->sp;
	dash.at.fp = at->fp;
	dash.first = dash.out = pcs;
	dash.full = pcs + room;
	dash.top = trail_top(cursor);
	dash.state = DASH_ON;
	dash.from = from;
	dash.cursor = cursor;
	dash.cache = cache;

	if (cache)
		run_cached(&dash);
	if (dash.state != DASH_OUTERMOST)
		stop = run_uncached(&dash);
	cursor->why = (uint8_t)(dash.out == pcs ? UNSPOOL_STOP_LOST_REGISTER : stop);
	cursor->where = dash.out == pcs ? 0 : dash.out[-1];
	return (size_t)(dash.out - pcs);
}
