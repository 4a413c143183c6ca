// SPDX-License-Identifier: MIT
/*
 * Hurrying over ordinary frames, for a walk that wants only PCs. It follows the heads of rules,
 * from the cache, a lookup map or a source, and leaves all that is unusual to the general step.
 */
#include "cache.h"
#include "trail.h"
#if CONFIG_UNSPOOL_PACKED
#include "../source/packed/map.h"
#endif

struct head_finder {
	struct unspool_cursor *cursor; /* its module is that of the latest PC not in the cache */
	struct unspool_cache *cache;
#if CONFIG_UNSPOOL_PACKED
	const struct unspool_module *mapped;
	struct head_map map;
#endif
	struct head found;
};

static bool map_head(struct head_finder *finder, unspool_addr pc)
{
#if CONFIG_UNSPOOL_PACKED
	if (finder->mapped != finder->cursor->module) {
		finder->mapped = finder->cursor->module;
		head_map_open(&finder->map, finder->mapped);
	}
	return head_map_find(&finder->map, pc, &finder->found);
#else
	(void)finder, (void)pc;
	return false;
#endif
}

static NOINLINE FLATTEN void source_head(const struct unspool_cursor *cursor, unspool_addr site,
					 struct head *head)
{
	struct rule rule;
	stop_t stop = source_rule(cursor->space, cursor->module, site, false, &rule);

	head->kind = HEAD_NONE;
	if (!stop || (is_missing_rule(stop) && frame_record_rule(cursor, &rule)))
		head_of(&rule, head);
}

/* Sets finder->found, or returns false if @pc is not a return address into code. */
static NOINLINE FLATTEN bool learn_head(struct head_finder *finder, unspool_addr pc)
{
	struct unspool_cursor *cursor = finder->cursor;
	const struct unspool_space *space = cursor->space;
	const struct unspool_module *module = caller_module(cursor, pc - 1);

	if (!module || is_sentinel(space, pc))
		return false;
	cursor->module = module;

	if (is_entry(space, pc - 1))
		finder->found.kind = HEAD_OUTERMOST;
	else if (find_stub(space, pc - 1))
		finder->found.kind = HEAD_NONE;
	else if (!map_head(finder, pc))
		source_head(cursor, pc - 1, &finder->found);
	if (finder->cache)
		cache_keep(finder->cache, pc, &finder->found);
	return true;
}

static bool find_head(struct head_finder *finder, struct unspool_cache *cache, unspool_addr pc,
		      struct head *head)
{
	if (RARELY(!pc))
		return false;
	if (cache && cache_find(cache, pc, head))
		return true;
	if (!learn_head(finder, pc))
		return false;
	head->cfa = finder->found.cfa;
	head->ra = finder->found.ra;
	head->fp = finder->found.fp;
	head->kind = finder->found.kind;
	return true;
}

static bool has_only_frame_pointers(const struct unspool_space *space,
				    const struct unspool_module *module)
{
	return module->frame_pointers &&
	       !(space->entry_count | space->sentinel_count | space->stub_count) &&
	       !has_tables(module);
}

/* In such a module every head is the same, so there is nothing to look up. */
static size_t follow_records(const struct unspool_cursor *cursor, struct trail *at,
			     unspool_addr *pcs, size_t room)
{
	unspool_addr start = cursor->module->text.start, size = cursor->module->text.end - start;
	unspool_addr top = cursor->stack.range.end;
	struct trail next;
	struct rule rule;
	struct head head;
	size_t count = 0;

	if (!frame_record_rule(cursor, &rule))
		return 0;
	head_of(&rule, &head);
	while (count < room && step_head(cursor->space, top, &head, at, &next) &&
	       next.pc - 1 - start < size) {
		move_trail(at, &next);
		pcs[count++] = at->pc;
	}
	return count;
}

static size_t follow_heads(struct head_finder *finder, struct trail *at, unspool_addr *pcs,
			   size_t room)
{
	struct unspool_cursor *cursor = finder->cursor;
	struct unspool_cache *cache = finder->cache;
	unspool_addr top = cursor->stack.range.end;
	unspool_addr *pc = pcs, *full = pcs + room;
	struct trail next;
	struct head head;

	if (!find_head(finder, cache, at->pc, &head))
		return 0;
	while (pc != full && step_head(cursor->space, top, &head, at, &next)) {
		if (RARELY(!find_head(finder, cache, next.pc, &head))) {
			if (!arch_is_boundary(next.pc) && ends_trace(cursor, next.pc, next.sp))
				head.kind = HEAD_OUTERMOST;
			break;
		}
		move_trail(at, &next);
		*pc++ = at->pc;
	}
	if (head.kind == HEAD_OUTERMOST)
		cursor->end.why = (uint8_t)stop_at(cursor, UNSPOOL_STOP_COMPLETE, at->pc);
	return (size_t)(pc - pcs);
}

INTERNAL NOINLINE FLATTEN size_t hurry(struct unspool_cursor *cursor, struct unspool_cache *cache,
				       unspool_addr *pcs, size_t room)
{
	struct head_finder finder;
	struct trail at;
	size_t count = 0;

	if (!open_trail(cursor, &at))
		return 0;
	drop_column(&cursor->regs, COLUMN_FP); /* a head must not depend on the frame at hand */
	finder.cursor = cursor;
	finder.cache = cache;
#if CONFIG_UNSPOOL_PACKED
	finder.mapped = NULL;
#endif
	finder.found.cfa = finder.found.ra = finder.found.fp = 0;

	if (has_only_frame_pointers(cursor->space, cursor->module))
		count = follow_records(cursor, &at, pcs, room);
	count += follow_heads(&finder, &at, pcs + count, room - count);

	if (!cursor->end.why || room == 1)
		cursor->module = caller_module(cursor, at.pc - 1);
	if (count) {
		cursor->regs.held &= UNSPOOL_GLOBAL;
		set_column(&cursor->regs, COLUMN_PC, HOW_VALUE, at.pc);
		set_column(&cursor->regs, COLUMN_SP, HOW_VALUE, at.sp);
	}
	set_column(&cursor->regs, COLUMN_FP, HOW_VALUE, at.fp);
	return count;
}
