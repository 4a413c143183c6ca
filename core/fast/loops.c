// SPDX-License-Identifier: MIT
/* The ways to find the head for a PC, and the loop that follows them. */
#include "cache.h"
#include "walk.h"

/* The head for @pc, which also shows that it is a return address into code, or HEAD_NONE. */
typedef head_t head_finder(void *where, unspool_addr pc);

INLINE enum fast_state state_after(head_t unfollowed)
{
	return unfollowed == HEAD_OUTERMOST ? FAST_OUTERMOST : FAST_BLOCKED;
}

/* The loop that the time goes into, built once for each way to @find a head. */
ALWAYS_INLINE void run(struct fast_walk *walk, head_finder *find, void *where)
{
	const struct unspool_space *space = walk->cursor->space;
	struct fast_regs at = { walk->at.pc, walk->at.sp, walk->at.fp };
	unspool_addr *out = walk->out, *full = walk->full, top = walk->top;

	while (USUALLY(out != full)) {
		head_t head = find(where, at.pc);

		if (RARELY(!head))
			break;
		*out++ = at.pc;
		if (RARELY(!step_head(space, top, head, &at))) {
			walk->state = state_after(head);
			break;
		}
	}
	walk->out = out;
	walk->at.pc = at.pc;
	walk->at.sp = at.sp;
	walk->at.fp = at.fp;
}

ALWAYS_INLINE head_t find_cached(void *where, unspool_addr pc)
{
	return cache_find(where, pc);
}

INTERNAL NOINLINE void run_cached(struct fast_walk *walk)
{
	struct unspool_cache *cache = walk->cache;
	struct cache_walk lookup;

	cache_begin(&lookup, cache);
	run(walk, find_cached, &lookup);
	cache->wrong_guesses += (uint16_t)lookup.wrong_guesses;
}

/* The same for every frame record of the module. A lower bound for SP is enough for the next. */
static head_t record_head(struct unspool_cursor *cursor)
{
	unspool_mask held = cursor->regs.held;
	struct rule rule;
	bool found;

	clear_regs(&cursor->regs); /* it must not depend on the frame at hand */
	found = cursor->module->frame_pointers && frame_record_rule(cursor, &rule);
	cursor->regs.held = held;
	if (!found)
		return HEAD_NONE;
	rule.flags &= (uint8_t)~RULE_SP_FLOOR;
	return head_of(&rule);
}

/* A return address that follows no call is left to the cursor, which knows what to make of it. */
ALWAYS_INLINE bool is_after_call(const struct code_range *range, unspool_addr pc)
{
	return check_call_direct(range->space, range->module, pc) != CALL_ABSENT;
}

struct records {
	struct code_range range;
	head_t head;
};

ALWAYS_INLINE head_t find_record_head(void *where, unspool_addr pc)
{
	const struct records *records = where;

	return USUALLY(code_holds(&records->range, pc) && is_after_call(&records->range, pc))
		       ? records->head
		       : HEAD_NONE;
}

INTERNAL NOINLINE FLATTEN void run_records(struct fast_walk *walk)
{
	struct records records;

	records.range.first = walk->range.first;
	records.range.length = walk->range.length;
	records.range.space = walk->range.space;
	records.range.module = walk->range.module;
	records.head = record_head(walk->cursor);
	if (records.head)
		run(walk, find_record_head, &records);
}

ALWAYS_INLINE head_t find_mapped(void *where, unspool_addr pc)
{
	const struct code_range *range = where;

	if (RARELY(!code_holds(range, pc)))
		return HEAD_NONE;
	return map_head(range->module, code_position(range, pc));
}

ALWAYS_INLINE head_t find_and_fill(void *where, unspool_addr pc)
{
	struct fast_walk *walk = where;
	head_t head;

	if (!walk->fill_budget) {
		walk->cache->budget_end = (uint32_t)pc;
		return HEAD_NONE;
	}
	head = find_mapped(&walk->range, pc);
	if (!head || !cache_keep(walk->cache, pc, head))
		return HEAD_NONE;
	walk->fill_budget--;
	return head;
}

/*
 * Fills the cache until the walk comes to a frame that is in it. A program with more call sites
 * than the cache has room for is better served by the map alone, so a walk adds only a few. One
 * that misses just where the last ran out of budget is a repeat of it, and adds them all.
 */
INTERNAL NOINLINE ALWAYS_FLATTEN void run_mapped(struct fast_walk *walk)
{
	if (walk->cache && walk->fill_budget) {
		if ((uint32_t)walk->at.pc == walk->cache->budget_end)
			walk->fill_budget = ~0U;
		run(walk, find_and_fill, walk);
		if (walk->fill_budget || walk->state != FAST_RUNNING)
			return;
	}
	run(walk, find_mapped, &walk->range);
}

ALWAYS_INLINE head_t find_packed(void *where, unspool_addr pc)
{
#if HAS_PACKED
	const struct code_range *range = where;

	if (USUALLY(code_holds(range, pc) && is_after_call(range, pc)))
		return packed_head(range->module, code_position(range, pc));
#endif
	(void)where, (void)pc;
	return HEAD_NONE;
}

INTERNAL NOINLINE void run_packed(struct fast_walk *walk)
{
	run(walk, find_packed, &walk->range);
}

static NOINLINE FLATTEN head_t source_head(struct unspool_cursor *cursor, unspool_addr site)
{
	struct rule rule;
	stop_t stop = source_rule(cursor->space, cursor->module, site, false, &rule);

	if (RARELY(stop))
		return has_tables(cursor->module) ? HEAD_NONE : record_head(cursor);
	return head_of(&rule);
}

static head_t find_head(struct fast_walk *walk, unspool_addr pc, bool declared)
{
	const struct unspool_space *space = walk->cursor->space;
	head_t head;

	if (declared && is_entry(space, pc - 1))
		return HEAD_OUTERMOST;
	if (declared && find_stub(space, pc - 1))
		return HEAD_NONE;
	if (!is_packed(&walk->range))
		return source_head(walk->cursor, pc - 1);
	head = has_map(&walk->range) ? find_mapped(&walk->range, pc) : HEAD_NONE;
	return head ? head : find_packed(&walk->range, pc);
}

INTERNAL void fast_step(struct fast_walk *walk, bool declared)
{
	unspool_addr pc = walk->at.pc;
	head_t head = find_head(walk, pc, declared);

	if (walk->cache && head && !walk->range.by_record)
		cache_keep(walk->cache, pc, head);
	*walk->out++ = pc;
	if (RARELY(!step_head(walk->cursor->space, walk->top, head, &walk->at)))
		walk->state = state_after(head);
}
