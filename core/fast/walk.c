// SPDX-License-Identifier: MIT
/*
 * The fast walk over ordinary frames, for a caller that wants only PCs. It follows the heads of
 * rules, from the cache, a lookup map or a source, and leaves all that is unusual to the general
 * step.
 */
#include "walk.h"

#define FILLS_PER_RANGE 4

#define MANY_SLOTS	    4096 /* fewer stay in the processor's cache */
#define MANY_WRONG_GUESSES  8
#define MAX_BYTES_PER_GUESS 1024 /* to search more stack costs more than the wait */

/* Moves the walk, and the cursor, to the module that @pc returns into. */
static bool enter_code_range(struct fast_walk *walk, unspool_addr pc)
{
	struct unspool_cursor *cursor = walk->cursor;

	cursor->module = caller_module(cursor, pc - 1);
	if (!cursor->module)
		return false;
	open_code_range(&walk->range, cursor->module, pc - 1);
	walk->fill_budget = FILLS_PER_RANGE;
	return true;
}

/* Takes at least one step in the range, or is blocked. */
static void cross_code_range(struct fast_walk *walk, bool declared)
{
	const struct code_range *range = &walk->range;
	const unspool_addr *before = walk->out;

	if (!declared && range->by_record)
		run_records(walk);
	else if (!declared && has_map(range))
		run_mapped(walk);
	else if (!declared && is_packed(range) && !walk->cache)
		run_packed(walk);
	if (walk->out == before)
		fast_step(walk, declared);
}

/* Hands the frame at which the fast walk stopped over to the cursor. */
static SLOW_PATH stop_t hand_to_cursor(struct fast_walk *walk, bool by_record)
{
	const unspool_mask unfollowed = UNSPOOL_PRESERVED & ~UNSPOOL_GLOBAL;
	struct unspool_regs *regs = &walk->cursor->regs;
	unsigned column;
	struct rule scratch;
	stop_t stop;

	walk->cursor->shown = walk->state != FAST_RUNNING;
	if (regs != walk->from)
		copy_regs(regs, walk->from);
	regs->value[COLUMN_PC] = walk->at.pc;
	if (walk->at.sp == regs->value[COLUMN_SP])
		return 0;

	regs->held &= UNSPOOL_GLOBAL | column_bit(COLUMN_PC);
	for_each_column(column, unfollowed)
		set_column(regs, column, HOW_FAILED, 0);
	set_column(regs, COLUMN_SP, HOW_VALUE, walk->at.sp);
	set_column(regs, COLUMN_FP, HOW_VALUE, walk->at.fp);
	/* Where a call pushes nothing, a record need not be at the top of its frame. */
	if (by_record && HAS_LINK_REGISTER)
		drop_column(regs, COLUMN_SP);

	stop = check_return(walk->cursor, &scratch);
	if (walk->state != FAST_RUNNING && (stop || regs->unsure)) {
		walk->out--;
		walk->cursor->shown = false;
	}
	return stop;
}

/* Goes on from wherever the cache stopped. Returns the cursor's reason to stop, if it has one. */
static NOINLINE FLATTEN stop_t run_uncached(struct fast_walk *walk)
{
	const struct unspool_space *space = walk->cursor->space;
	struct code_range *range = &walk->range;
	bool declared = space->entry_count | space->sentinel_count | space->stub_count;
	unspool_addr prefetched = 0;
	bool by_record = false; /* the last step was, which may leave SP too low */

	range->first = range->length = 0;
	range->space = space;
	while (walk->state != FAST_OUTERMOST) {
		unspool_addr pc = walk->at.pc, sp = walk->at.sp;
		bool in_code = code_holds(range, pc) || enter_code_range(walk, pc);

		/* Only the cursor finds the true SP above a record. Another record has no need. */
		if (by_record && in_code &&
		    (!range->by_record || (declared && find_stub(space, pc - 1))))
			return UNSPOOL_STOP_LOST_REGISTER;
		if (declared && is_sentinel(space, pc))
			return UNSPOOL_STOP_COMPLETE;
		if (!in_code && !arch_is_boundary(pc))
			return is_outermost(walk->cursor, sp) ? UNSPOOL_STOP_COMPLETE
							      : UNSPOOL_STOP_LOST_REGISTER;
		if (!in_code || walk->state == FAST_BLOCKED || walk->out == walk->full ||
		    (walk->out != walk->first &&
		     check_call_direct(space, range->module, pc) == CALL_ABSENT))
			return hand_to_cursor(walk, by_record);

		if (sp >= prefetched && HAS_FAST && !range->by_record)
			prefetched = prefetch_tables(walk);
		cross_code_range(walk, declared);
		if (range->by_record)
			by_record |= walk->at.sp != sp;
		else if (walk->cache && walk->state == FAST_RUNNING)
			run_cached(walk);
	}
	return UNSPOOL_STOP_COMPLETE;
}

/*
 * When guesses fail in a cache too large for the processor's own, each frame waits for memory.
 * The next walk is likely to fare as this one did, which crossed @bytes of stack.
 */
static void plan_prefetch(struct unspool_cache *cache, unspool_addr bytes)
{
	bool is_worth_it = cache->used >= MANY_SLOTS &&
			   cache->wrong_guesses >= MANY_WRONG_GUESSES &&
			   bytes <= (unspool_addr)cache->wrong_guesses * MAX_BYTES_PER_GUESS;

	cache->search_bytes = is_worth_it ? (uint16_t)bytes : 0;
	cache->wrong_guesses = 0;
}

INTERNAL size_t walk_fast(struct unspool_cursor *cursor, struct unspool_cache *cache,
			  const struct unspool_regs *from, const struct fast_regs *at,
			  unspool_addr *pcs, size_t room)
{
	stop_t stop = UNSPOOL_STOP_COMPLETE;
	struct fast_walk walk;

	walk.at.pc = at->pc;
	walk.at.sp = at->sp;
	walk.at.fp = at->fp;
	walk.first = walk.out = pcs;
	walk.full = pcs + room;
	walk.top = aligned_stack_top(cursor);
	walk.state = FAST_RUNNING;
	walk.from = from;
	walk.cursor = cursor;
	walk.cache = cache;

	if (HAS_FAST && cache && RARELY(cache->search_bytes))
		prefetch_slots(&walk);
	if (cache)
		run_cached(&walk);
	if (walk.state != FAST_OUTERMOST)
		stop = run_uncached(&walk);
	if (HAS_FAST && cache)
		plan_prefetch(cache, walk.at.sp - at->sp);
	cursor->why = (uint8_t)(walk.out == pcs ? UNSPOOL_STOP_LOST_REGISTER : stop);
	cursor->where = walk.out == pcs ? 0 : walk.out[-1];
	return (size_t)(walk.out - pcs);
}
