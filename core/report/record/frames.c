/* SPDX-License-Identifier: MIT */
/* Saves the frames that the target itself can find. */
#include "../text.h"
#include "save.h"

#define HEAD_LINES 112 /* the most that a long trace keeps of its inner end */
#define TAIL_LINES 16  /* and of its outer end, which shows how it began */
#define TAIL_BYTES (TAIL_LINES * 4 + 24)
#define RUN_HEAD   5

/* Frames with the same flags and module share an item, each as its distance from the last. */
struct frame_run {
	unspool_addr numbers[2]; /* flags and module */
	unspool_addr last_pc;
	size_t size;
	uint8_t deltas[32];
};

static void flush_run(struct recorder *recorder, struct frame_run *run)
{
	if (run->size && item_begin(recorder, ITEM_FRAMES, run->numbers, 2, run->size))
		sink_put(&recorder->sink, run->deltas, run->size);
	run->size = 0;
}

static unspool_addr run_flags(const struct unspool_frame *frame)
{
	unspool_addr flags = frame->interrupted ? TRACE_INTERRUPTED : 0;

	/* The host knows no stubs or interpreters, and must learn where the target knew better. */
	if (!frame->sure || frame->source == UNSPOOL_SOURCE_STUB ||
	    frame->source == UNSPOOL_SOURCE_INSERTED)
		flags |= (unspool_addr)frame->source << TRACE_SOURCE_SHIFT;
	return frame->sure ? flags : flags | TRACE_UNSURE;
}

static NOINLINE bool add_frame(struct recorder *recorder, struct frame_run *run,
			       const struct folded_walk *walk)
{
	const struct unspool_frame *frame = &walk->frame;
	const char *stack = walk->crossed ? frame->stack : NULL;
	unspool_addr delta = frame->pc - run->last_pc, flags = run_flags(frame);
	unsigned module = known_module(recorder, frame->module);
	size_t size;

	if (stack || frame->label || flags != run->numbers[0] || module != run->numbers[1] ||
	    (frame->module && !module) || run->size > sizeof(run->deltas) - NUMBER_MAX_BYTES)
		flush_run(recorder, run);

	if (frame->module && !module) {
		module = item_module(recorder, frame->module);
		if (!module)
			return false;
	}
	if (stack && !item_write(recorder, ITEM_STACK_NAME, NULL, 0, stack, NAME_MAX_BYTES))
		return false;
	if (frame->label &&
	    !item_write(recorder, ITEM_LABEL, NULL, 0, frame->label, 2 * NAME_MAX_BYTES))
		return false;

	/* The sign goes in the lowest bit. */
	delta = (signed_addr)delta < 0 ? ~(delta << 1) : delta << 1;
	size = run->size + encode_number(run->deltas + run->size, delta);
	if (RUN_HEAD + size > sink_room(&recorder->sink))
		return false;
	run->numbers[0] = flags;
	run->numbers[1] = module;
	run->last_pc = frame->pc;
	run->size = size;
	return true;
}

static NOINLINE bool add_pair(struct recorder *recorder, struct frame_run *run, enum record_tag tag,
			      unspool_addr first, unspool_addr second)
{
	unspool_addr numbers[2] = { first, second };

	flush_run(recorder, run);
	return item_begin(recorder, tag, numbers, second ? 2 : 1, 0);
}

static uint32_t count_lines(struct folded_walk *walk)
{
	enum trace_line line;
	uint32_t lines = 0;

	while ((line = fold_next(walk)) != TRACE_END)
		lines += line == TRACE_FRAME;
	return lines;
}

/* From a frame, moves on by @lines more. */
static bool skip_lines(struct folded_walk *walk, uint32_t lines)
{
	while (lines) {
		enum trace_line line = fold_next(walk);

		if (line == TRACE_END)
			return false;
		lines -= line == TRACE_FRAME;
	}
	return true;
}

static bool add_lines(struct recorder *recorder, struct frame_run *run, struct folded_walk *walk,
		      uint32_t total)
{
	enum trace_line line;
	uint32_t done = 0;

	while ((line = fold_next(walk)) != TRACE_END) {
		if (line == TRACE_CYCLE) {
			if (!add_pair(recorder, run, ITEM_CYCLE, walk->period, walk->hidden))
				return false;
			continue;
		}
		if (done >= TAIL_LINES && done + TAIL_LINES < total &&
		    (done == HEAD_LINES || sink_room(&recorder->sink) < run->size + TAIL_BYTES)) {
			uint32_t cut = total - TAIL_LINES - done;

			if (!skip_lines(walk, cut) ||
			    !add_pair(recorder, run, ITEM_GAP, cut, walk->frame.number))
				return false;
			done += cut;
		}
		if (!add_frame(recorder, run, walk))
			return false;
		done++;
	}
	return true;
}

INTERNAL NOINLINE bool save_frames(struct recorder *recorder, const struct unspool_regs *regs)
{
	struct folded_walk walk;
	struct frame_run run;
	struct unspool_end end;
	uint32_t total;

	fold_start(&walk, recorder->space, regs, recorder->options);
	total = count_lines(&walk);

	run.numbers[0] = run.numbers[1] = run.last_pc = 0;
	run.size = 0;
	fold_start(&walk, recorder->space, regs, recorder->options);
	if (!add_lines(recorder, &run, &walk, total)) {
		flush_run(recorder, &run);
		return false;
	}
	end = unspool_why(&walk.cursor);
	return add_pair(recorder, &run, ITEM_END, end.why,
			end.why == UNSPOOL_STOP_COMPLETE ? 0 : end.where);
}
