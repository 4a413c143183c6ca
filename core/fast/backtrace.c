// SPDX-License-Identifier: MIT
/* The walk that wants only PCs: the cursor's, but by the fast walk wherever that agrees. */
#include "cache.h"
#include "walk.h"

struct pc_array {
	unspool_addr *pcs;
	size_t count, max;
	struct unspool_cache *cache;
};

static bool alters_frames(const struct unspool_options *options)
{
	return options && (options->stop_module_count || options->call_sites ||
			   options->exclude.start < options->exclude.end);
}

/* Stores the frame @at and as many callers as the fast walk can reach. */
static void append_fast(struct unspool_cursor *cursor, const struct unspool_regs *from,
			const struct fast_regs *at, struct pc_array *array)
{
	uint32_t max_frames = HAS_FILTERS && cursor->options ? cursor->options->max_frames : 0;
	size_t max = max_frames && max_frames < array->max ? max_frames : array->max;

	array->count += walk_fast(cursor, array->cache, from, at, array->pcs + array->count,
				  max - array->count);
	cursor->number = (uint32_t)array->count;
}

/* Most walks begin and end here, and never need the rest of a cursor. */
static bool start_fast(struct unspool_cursor *cursor, const struct unspool_space *space,
		       const struct unspool_regs *regs, const struct unspool_options *options,
		       struct pc_array *array)
{
	struct fast_regs at;

	if (!array->max || alters_frames(options) ||
	    (options && (options->regs || options->skip || options->skip_module_count)) || !regs ||
	    !has_column(regs, COLUMN_SP) || lacks_feature(space, options) ||
	    regs->held & REGS_OVERFLOWED)
		return false;
	reset_cursor(cursor, space, options);
	cursor->module = space->module_count ? space->modules : NULL; /* the first to try */
	enter_stack(cursor, regs->value[COLUMN_SP]);
	if (!load_fast_regs(cursor, regs, &at))
		return false;
	at.pc = arch_code_address(space, at.pc);
	append_fast(cursor, regs, &at, array);
	return true;
}

/* From a frame that the cursor has just offered. */
static void resume_fast(struct unspool_cursor *cursor, struct pc_array *array)
{
	struct fast_regs at;
	unspool_addr pc;

	if (!cursor->module || !load_fast_regs(cursor, &cursor->regs, &at))
		return;
	if (array->count && !alters_frames(cursor->options)) {
		array->count--;
		append_fast(cursor, &cursor->regs, &at, array);
	} else if (array->cache) {
		/* One step, which the cursor then filters. */
		walk_fast(cursor, array->cache, &cursor->regs, &at, &pc, 1);
	}
}

/* Where speed is wanted, a hidden frame is a chance to go back to the fast walk. */
static stop_t next_or_hidden(struct unspool_cursor *cursor, struct unspool_frame *frame)
{
	if (HAS_FAST)
		return offer_frame(cursor, frame);
	return unspool_next(cursor, frame) ? 0 : cursor->why;
}

static NOINLINE void collect_pcs(struct unspool_cursor *cursor, bool fast, struct pc_array *array)
{
	struct unspool_frame frame;

	while (!cursor->why) {
		stop_t stop = next_or_hidden(cursor, &frame);

		if (!stop && (!frame.sure || array->count == array->max))
			stop = stop_at(cursor,
				       frame.sure ? UNSPOOL_STOP_MAX_FRAMES : UNSPOOL_STOP_UNSURE,
				       cursor_pc(cursor));
		if (!stop)
			array->pcs[array->count++] = frame.pc;
		else if (stop != FRAME_HIDDEN)
			cursor->why = (uint8_t)stop;
		if (HAS_FAST_WALK && fast && !cursor->why)
			resume_fast(cursor, array);
	}
}

/* Might a register that the fast walk loses have taken the walk further? */
static bool may_lack_register(const struct unspool_cursor *cursor)
{
	stop_t why = cursor->why;

	if ((is_missing_rule(why) || why == UNSPOOL_STOP_BAD_FRAME_POINTER) &&
	    !cursor->regs.interrupted && column_how(&cursor->regs, COLUMN_FP) <= HOW_SAVED)
		return false;
	return !is_normal_end(why) && !is_setup_mistake(why);
}

UNSPOOL_API FLATTEN size_t unspool_backtrace_from(const struct unspool_space *space,
						  const struct unspool_regs *regs,
						  unspool_addr *pcs, size_t max,
						  const struct unspool_options *options,
						  struct unspool_end *end)
{
	bool fast = HAS_FAST_WALK && !space->insert_frame;
	struct unspool_cursor cursor;
	struct pc_array array;

	array.pcs = pcs;
	array.max = max;
	array.cache = fast && options ? cache_claim(options->cache, space) : NULL;
	for (;; fast = false) {
		array.count = 0;
		if (!fast || !start_fast(&cursor, space, regs, options, &array))
			unspool_start(&cursor, space, regs, options);
		if (!cursor.why)
			collect_pcs(&cursor, fast, &array);
		if (!fast || !may_lack_register(&cursor))
			break;
	}
	cache_release(array.cache);
	if (end) {
		end->why = cursor.why;
		end->where = cursor.where;
	}
	return array.count;
}
