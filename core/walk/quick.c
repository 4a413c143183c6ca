// SPDX-License-Identifier: MIT
/*
 * Hurrying over ordinary frames, for a walk that wants only PCs. It follows the heads of rules,
 * from the cache, a lookup map or a source, and leaves all that is unusual to the general step.
 */
#include "cache.h"
#include "trail.h"

/* A program with more call sites than the cache has room for is better served by its map. */
#define MAX_MAP_LESSONS 4

struct dash {
	struct trail at; /* its PC is unchecked and not yet stored, unless @stuck */
	unspool_addr *out, *full;
	unspool_addr top;
	bool by_record; /* the last step was by a frame record, which may leave SP too low */
	bool astray;	/* its PC is known not to be in code */
	uint16_t stuck; /* the kind of the head that could not be followed */
	struct unspool_cursor *cursor; /* its module is that of the latest PC not in the cache */
	struct unspool_cache *cache;
#if CONFIG_UNSPOOL_PACKED
	const struct unspool_module *mapped;
	struct head_map map;
#endif
};

/*
 * The loop that the time goes into, built once for each way to @find a head in @where. Finding one
 * also shows that the PC is a return address into code.
 */
ALWAYS_INLINE void dash_run(struct dash *dash,
			    bool (*find)(void *where, const unspool_addr *out, unspool_addr pc,
					 struct head *),
			    void *where)
{
	const struct unspool_space *space = dash->cursor->space;
	struct trail at = { dash->at.pc, dash->at.sp, dash->at.fp };
	unspool_addr *out = dash->out, *full = dash->full, top = dash->top;
	struct head head;

	while (!RARELY(out == full) && !RARELY(!find(where, out, at.pc, &head))) {
		*out++ = at.pc;
		if (RARELY(!step_head(space, top, &head, &at))) {
			dash->stuck = head.kind;
			break;
		}
	}
	dash->out = out;
	dash->at.pc = at.pc;
	dash->at.sp = at.sp;
	dash->at.fp = at.fp;
}

static bool find_cached(void *cache, const unspool_addr *out, unspool_addr pc, struct head *head)
{
	return cache_find(cache, (uintptr_t)out / sizeof(*out), pc, head);
}

static NOINLINE FLATTEN void run_cached(struct dash *dash)
{
	dash_run(dash, find_cached, dash->cache);
}

/* Code that has one head all through. */
struct uniform_code {
	unspool_addr first, length; /* its return addresses */
	struct head head;
};

static bool find_uniform(void *where, const unspool_addr *out, unspool_addr pc, struct head *head)
{
	const struct uniform_code *code = where;

	(void)out;
	copy_head(head, &code->head);
	return pc - code->first < code->length;
}

/* A module that has frame pointers and no tables. */
static NOINLINE FLATTEN void run_records(struct dash *dash)
{
	struct unspool_cursor *cursor = dash->cursor;
	const struct unspool_range *text = &cursor->module->text;
	struct uniform_code code;
	struct rule rule;

	code.first = text->start + 1;
	code.length = text->end - text->start;
	clear_regs(&cursor->regs); /* as they are already, but now the head is a constant */
	if (!cursor->module->frame_pointers || !frame_record_rule(cursor, &rule))
		return;
	head_of(&rule, &code.head);
	if (code.head.kind)
		dash_run(dash, find_uniform, &code);
}

#if CONFIG_UNSPOOL_PACKED
static bool find_mapped(void *map, const unspool_addr *out, unspool_addr pc, struct head *head)
{
	(void)out;
	return head_map_find(map, pc, head);
}

static bool has_map(struct dash *dash)
{
	if (dash->mapped != dash->cursor->module) {
		dash->mapped = dash->cursor->module;
		head_map_open(&dash->map, dash->mapped);
	}
	return dash->map.length != 0;
}

static NOINLINE FLATTEN void run_mapped(struct dash *dash)
{
	if (has_map(dash))
		dash_run(dash, find_mapped, &dash->map);
}

static bool map_head(struct dash *dash, struct head *head)
{
	return has_map(dash) && head_map_find(&dash->map, dash->at.pc, head);
}
#else
#define run_mapped(dash)     ((void)0)
#define map_head(dash, head) false
#endif

static NOINLINE FLATTEN void source_head(const struct unspool_cursor *cursor, unspool_addr site,
					 struct head *head)
{
	struct rule rule;
	stop_t stop = source_rule(cursor->space, cursor->module, site, false, &rule);

	if (!stop || (!has_tables(cursor->module) && frame_record_rule(cursor, &rule)))
		head_of(&rule, head);
}

/* Takes one step from a PC in the cursor's module. Returns true if the map had its head. */
static bool dash_learn(struct dash *dash)
{
	const struct unspool_space *space = dash->cursor->space;
	unspool_addr pc = dash->at.pc;
	struct head head;
	bool mapped = false;

	head.cfa = head.ra = head.fp = 0;
	head.kind = HEAD_NONE;
	if (is_entry(space, pc - 1)) {
		head.kind = HEAD_OUTERMOST;
	} else if (!find_stub(space, pc - 1)) {
		mapped = map_head(dash, &head);
		if (!mapped)
			source_head(dash->cursor, pc - 1, &head);
	}
	if (dash->cache && head.kind && has_tables(dash->cursor->module))
		cache_keep(dash->cache, pc, &head);

	*dash->out++ = pc;
	if (!step_head(space, dash->top, &head, &dash->at))
		dash->stuck = head.kind ? head.kind : HEAD_FROM_SP;
	return mapped;
}

/* Puts the cursor in the module of the PC, if that is a return address into code. */
static bool enter_module(struct dash *dash)
{
	struct unspool_cursor *cursor = dash->cursor;

	cursor->module = caller_module(cursor, dash->at.pc - 1);
	return cursor->module && !is_sentinel(cursor->space, dash->at.pc);
}

/* Only the cursor finds the true SP above a realigned frame. Another record does not need it. */
static bool needs_true_sp(const struct dash *dash)
{
	const struct unspool_cursor *cursor = dash->cursor;

	return dash->by_record && cursor->module &&
	       (has_tables(cursor->module) || find_stub(cursor->space, dash->at.pc - 1));
}

/* Worth it once, for the module that a walk first has to ask about, if many frames may follow. */
static void dash_warm(struct dash *dash)
{
	enum {
		FEW_FRAMES = 8
	};
	struct unspool_range stack = { dash->at.sp, dash->top };

	if (dash->full - dash->out < FEW_FRAMES)
		return;
	warm_index(dash->cursor->module, &stack);
#if CONFIG_UNSPOOL_PACKED
	if (has_map(dash))
		warm_map(&dash->map, &stack);
#endif
}

static NOINLINE FLATTEN void run_uncached(struct dash *dash)
{
	const struct unspool_space *space = dash->cursor->space;
	/* Declarations overrule tables, and only dash_learn() looks at them. */
	bool undeclared = !(space->entry_count | space->sentinel_count | space->stub_count);
	const unspool_addr *first = dash->out;
	unsigned lessons = dash->cache ? MAX_MAP_LESSONS : 0;

#if CONFIG_UNSPOOL_PACKED
	dash->mapped = NULL;
#endif
	while (!dash->stuck && dash->out != dash->full) {
		const unspool_addr *before = dash->out;

		dash->astray = !enter_module(dash);
		if (dash->astray || needs_true_sp(dash))
			break;
		dash->by_record = !has_tables(dash->cursor->module);
		if (before == first && !dash->by_record)
			dash_warm(dash);
		if (undeclared && dash->by_record)
			run_records(dash);
		else if (undeclared && !lessons)
			run_mapped(dash);
		if (dash->out == before && dash_learn(dash) && lessons)
			lessons--;
		if (dash->cache && !dash->stuck && !dash->by_record)
			run_cached(dash);
	}
}

/* Hands the frame at which hurrying stopped over to the cursor. */
static NOINLINE stop_t dash_settle(struct dash *dash)
{
	struct unspool_cursor *cursor = dash->cursor;
	const struct trail *at = &dash->at;

	if ((dash->astray || !enter_module(dash)) && !arch_is_boundary(at->pc))
		return ends_trace(cursor, at->pc, at->sp) ? UNSPOOL_STOP_COMPLETE
							  : UNSPOOL_STOP_LOST_REGISTER;
	if (needs_true_sp(dash))
		return UNSPOOL_STOP_LOST_REGISTER;
	cursor->shown = dash->stuck != 0;
	set_column(&cursor->regs, COLUMN_PC, HOW_VALUE, at->pc);
	set_column(&cursor->regs, COLUMN_SP, HOW_VALUE, at->sp);
	set_column(&cursor->regs, COLUMN_FP, HOW_VALUE, at->fp);
	return 0;
}

INTERNAL size_t hurry(struct unspool_cursor *cursor, struct unspool_cache *cache,
		      const struct trail *at, unspool_addr *pcs, size_t room)
{
	struct dash dash;

	dash.at.pc = at->pc;
	dash.at.sp = at->sp;
	dash.at.fp = at->fp;
	dash.out = pcs;
	dash.full = pcs + room;
	dash.top = trail_top(cursor);
	dash.astray = dash.by_record = false;
	dash.stuck = HEAD_NONE;
	dash.cursor = cursor;
	dash.cache = cache;
	clear_regs(&cursor->regs); /* a head must not depend on the frame at hand */

	if (cache)
		run_cached(&dash);
	if (!dash.stuck)
		run_uncached(&dash);
	if (dash.out == pcs)
		cursor->why = UNSPOOL_STOP_LOST_REGISTER;
	else
		cursor->why = (uint8_t)(dash.stuck == HEAD_OUTERMOST ? UNSPOOL_STOP_COMPLETE
								     : dash_settle(&dash));
	cursor->where = dash.out == pcs ? 0 : dash.out[-1];
	return (size_t)(dash.out - pcs);
}
