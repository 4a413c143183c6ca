// SPDX-License-Identifier: MIT
/* The ways to find the head for a PC, and the loop that follows them. */
#include "cache.h"
#include "dash.h"

/* The head for @pc, which also shows that it is a return address into code, or HEAD_NONE. */
typedef head_t head_finder(void *where, unspool_addr pc);

INLINE enum dash_state state_after(head_t unfollowed)
{
	return unfollowed == HEAD_OUTERMOST ? DASH_OUTERMOST : DASH_STUCK;
}

/* The loop that the time goes into, built once for each way to @find a head. */
ALWAYS_INLINE void run(struct dash *dash, head_finder *find, void *where)
{
	const struct unspool_space *space = dash->cursor->space;
	struct trail at = { dash->at.pc, dash->at.sp, dash->at.fp };
	unspool_addr *out = dash->out, *full = dash->full, top = dash->top;

	while (USUALLY(out != full)) {
		head_t head = find(where, at.pc);

		if (RARELY(!head))
			break;
		*out++ = at.pc;
		if (RARELY(!step_head(space, top, head, &at))) {
			dash->state = state_after(head);
			break;
		}
	}
	dash->out = out;
	dash->at.pc = at.pc;
	dash->at.sp = at.sp;
	dash->at.fp = at.fp;
}

ALWAYS_INLINE head_t find_cached(void *walk, unspool_addr pc)
{
	return cache_find(walk, pc);
}

INTERNAL NOINLINE void run_cached(struct dash *dash)
{
	struct cache_walk walk = { dash->cache, CACHE_START };

	run(dash, find_cached, &walk);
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
ALWAYS_INLINE bool is_after_call(const struct stretch *stretch, unspool_addr pc)
{
	return check_call_in(stretch->space, stretch->module, pc) != CALL_ABSENT;
}

struct records {
	struct stretch stretch;
	head_t head;
};

ALWAYS_INLINE head_t find_record_head(void *where, unspool_addr pc)
{
	const struct records *records = where;

	return USUALLY(stretch_holds(&records->stretch, pc) && is_after_call(&records->stretch, pc))
		       ? records->head
		       : HEAD_NONE;
}

INTERNAL NOINLINE FLATTEN void run_records(struct dash *dash)
{
	struct records records;

	records.stretch.first = dash->stretch.first;
	records.stretch.length = dash->stretch.length;
	records.stretch.space = dash->stretch.space;
	records.stretch.module = dash->stretch.module;
	records.head = record_head(dash->cursor);
	if (records.head)
		run(dash, find_record_head, &records);
}

ALWAYS_INLINE head_t find_mapped(void *where, unspool_addr pc)
{
	const struct stretch *stretch = where;

	if (RARELY(!stretch_holds(stretch, pc)))
		return HEAD_NONE;
	return map_head(stretch->module, stretch_position(stretch, pc));
}

ALWAYS_INLINE head_t find_and_teach(void *where, unspool_addr pc)
{
	struct dash *dash = where;
	head_t head;

	if (!dash->lessons) {
		dash->cache->unlearnt = pc;
		return HEAD_NONE;
	}
	head = find_mapped(&dash->stretch, pc);
	if (!head || !cache_keep(dash->cache, pc, head))
		return HEAD_NONE;
	dash->lessons--;
	return head;
}

/*
 * Teaches the cache until the walk comes to a frame that it knows. But a program with more call
 * sites than it has room for is better served by the map alone, so there are only a few lessons.
 * A walk that misses just where those ran out has come the same way again, and teaches it all.
 */
INTERNAL NOINLINE ALWAYS_FLATTEN void run_mapped(struct dash *dash)
{
	if (dash->cache && dash->lessons) {
		if (dash->at.pc == dash->cache->unlearnt)
			dash->lessons = ~0U;
		run(dash, find_and_teach, dash);
		if (dash->lessons || dash->state != DASH_ON)
			return;
	}
	run(dash, find_mapped, &dash->stretch);
}

ALWAYS_INLINE head_t find_packed(void *where, unspool_addr pc)
{
#if HAS_PACKED
	const struct stretch *stretch = where;

	if (USUALLY(stretch_holds(stretch, pc) && is_after_call(stretch, pc)))
		return packed_head(stretch->module, stretch_position(stretch, pc));
#endif
	(void)where, (void)pc;
	return HEAD_NONE;
}

INTERNAL NOINLINE void run_packed(struct dash *dash)
{
	run(dash, find_packed, &dash->stretch);
}

static NOINLINE FLATTEN head_t source_head(struct unspool_cursor *cursor, unspool_addr site)
{
	struct rule rule;
	stop_t stop = source_rule(cursor->space, cursor->module, site, false, &rule);

	if (RARELY(stop))
		return has_tables(cursor->module) ? HEAD_NONE : record_head(cursor);
	return head_of(&rule);
}

static head_t find_head(struct dash *dash, unspool_addr pc, bool declared)
{
	const struct unspool_space *space = dash->cursor->space;
	head_t head;

	if (declared && is_entry(space, pc - 1))
		return HEAD_OUTERMOST;
	if (declared && find_stub(space, pc - 1))
		return HEAD_NONE;
	if (!is_packed(&dash->stretch))
		return source_head(dash->cursor, pc - 1);
	head = has_map(&dash->stretch) ? find_mapped(&dash->stretch, pc) : HEAD_NONE;
	return head ? head : find_packed(&dash->stretch, pc);
}

INTERNAL void dash_step(struct dash *dash, bool declared)
{
	unspool_addr pc = dash->at.pc;
	head_t head = find_head(dash, pc, declared);

	if (dash->cache && head && !dash->stretch.by_record)
		cache_keep(dash->cache, pc, head);
	*dash->out++ = pc;
	if (RARELY(!step_head(dash->cursor->space, dash->top, head, &dash->at)))
		dash->state = state_after(head);
}
