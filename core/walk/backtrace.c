// SPDX-License-Identifier: MIT
/* The walk that wants only PCs: the cursor's, hurried wherever that gives the same result. */
#include "cache.h"
#include "step.h"

/* From here on, is each frame shown just as it is found? */
static bool shows_all(const struct unspool_cursor *cursor)
{
	const struct unspool_options *options = cursor->options;

	return !options || (cursor->number && !options->stop_module_count && !options->call_sites &&
			    options->exclude.start >= options->exclude.end);
}

static size_t hurry_on(struct unspool_cursor *cursor, struct unspool_cache *cache,
		       unspool_addr *pcs, size_t room)
{
	uint32_t max_frames = cursor->options ? cursor->options->max_frames : 0;
	unspool_addr pc;
	size_t count;

	if (max_frames && room > max_frames - cursor->number)
		room = max_frames - cursor->number;
	if (room && shows_all(cursor)) {
		count = hurry(cursor, cache, pcs, room);
		cursor->number += (uint32_t)count;
		return count;
	}

	/* One frame, which the cursor then filters. If it is the last, it will find that again. */
	if (cache && hurry(cursor, cache, &pc, 1)) {
		cursor->shown = false;
		cursor->end.why = UNSPOOL_STOP_NONE;
	}
	return 0;
}

static size_t collect(struct unspool_cursor *cursor, bool hurried, struct unspool_cache *cache,
		      unspool_addr *pcs, size_t max)
{
	struct unspool_frame frame;
	size_t count = 0;

	while (!cursor->end.why) {
		stop_t stop = offer_frame(cursor, &frame);

		if (!stop && (!frame.sure || count == max))
			stop = stop_at(cursor,
				       frame.sure ? UNSPOOL_STOP_MAX_FRAMES : UNSPOOL_STOP_UNSURE,
				       cursor_pc(cursor));
		if (!stop)
			pcs[count++] = frame.pc;
		else if (stop != FRAME_HIDDEN)
			cursor->end.why = (uint8_t)stop;

		if (hurried && !cursor->end.why)
			count += hurry_on(cursor, cache, pcs + count, max - count);
	}
	return count;
}

/* Might a register that hurrying loses have taken the walk further? */
static bool may_lack_register(const struct unspool_cursor *cursor)
{
	stop_t why = cursor->end.why;

	if ((is_missing_rule(why) || why == UNSPOOL_STOP_BAD_FRAME_POINTER) &&
	    !cursor->regs.interrupted && has_column(&cursor->regs, COLUMN_FP))
		return false;
	return why >= UNSPOOL_STOP_UNSURE && why < UNSPOOL_STOP_NO_REGISTERS;
}

UNSPOOL_API size_t unspool_backtrace_from(const struct unspool_space *space,
					  const struct unspool_regs *regs, unspool_addr *pcs,
					  size_t max, const struct unspool_options *options,
					  struct unspool_end *end)
{
	bool hurried = CONFIG_UNSPOOL_FAST && !space->insert_frame;
	struct unspool_cache *cache =
		hurried && options ? cache_claim(options->cache, space) : NULL;
	struct unspool_cursor cursor;
	size_t count;

	for (;; hurried = false) {
		unspool_start(&cursor, space, regs, options);
		count = collect(&cursor, hurried, cache, pcs, max);
		if (!hurried || !may_lack_register(&cursor))
			break;
	}
	cache_release(cache);
	if (end) {
		end->why = cursor.end.why;
		end->where = cursor.end.where;
	}
	return count;
}
