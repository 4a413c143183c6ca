// SPDX-License-Identifier: MIT
/* Saves the frames that the target itself can find. */
#include "../report/trace.h"
#include "save.h"

/* A frame takes about half of this, so a long trace leaves room for stack bytes. */
#define ROOM_FOR_A_LINE 8

/* Frames with the same flags and module share an item, each as its distance from the last. */
struct frame_run {
	struct recorder *recorder;
	unspool_addr numbers[2]; /* flags and module */
	unspool_addr last_pc;
	uint8_t *end;
	uint8_t deltas[4 * NUMBER_MAX_BYTES];
};

/* Once an item is missing, no other may follow it, or the trace would seem to be whole. */
static APART void add_item(struct frame_run *run, unsigned head, const unspool_addr *numbers,
			   const char *text)
{
	struct recorder *recorder = run->recorder;
	size_t size = (size_t)(run->end - run->deltas);

	run->end = run->deltas;
	if (recorder->sink.cut)
		return;
	if (size && !item_begin(recorder, ITEM_HEAD(ITEM_FRAMES, 2), run->numbers, size)) {
		recorder->sink.cut = true;
		return;
	}
	sink_put(&recorder->sink, run->deltas, size);
	recorder->sink.cut = head && !item_write(recorder, head, numbers, text, 2 * NAME_MAX_BYTES);
}

static unspool_addr run_flags(const struct unspool_frame *frame)
{
	unspool_addr flags = frame->interrupted ? TRACE_INTERRUPTED : 0;

	/* The host knows no stubs or interpreters, and must learn where the target knew better. */
	if (!frame->sure || (HAS_STUBS && frame->source == UNSPOOL_SOURCE_STUB) ||
	    (HAS_INSERTS && frame->source == UNSPOOL_SOURCE_INSERTED))
		flags |= (unspool_addr)frame->source << TRACE_SOURCE_SHIFT;
	return frame->sure ? flags : flags | TRACE_UNSURE;
}

static void add_frame(struct frame_run *run, const struct trace *trace)
{
	const struct unspool_frame *frame = &trace->frame;
	unspool_addr delta = frame->pc - run->last_pc, flags = run_flags(frame);
	struct recorder *recorder = run->recorder;
	unsigned module = known_module(recorder, frame->module);

	if (flags != run->numbers[0] || module != run->numbers[1] ||
	    (HAS_OTHER_MODULES && frame->module && !module) ||
	    run->end > run->deltas + sizeof(run->deltas) - NUMBER_MAX_BYTES)
		add_item(run, ITEM_NONE, NULL, NULL);
	if (HAS_OTHER_MODULES && frame->module && !module && !recorder->sink.cut) {
		module = item_module(recorder, frame->module);
		recorder->sink.cut = !module;
	}
	if (trace->crossed && frame->stack)
		add_item(run, ITEM_STACK_NAME, NULL, frame->stack);
	if (HAS_INSERTS && frame->label)
		add_item(run, ITEM_LABEL, NULL, frame->label);

	/* The sign goes in the lowest bit. */
	run->end = encode_number(run->end, (signed_addr)delta < 0 ? ~(delta << 1) : delta << 1);
	run->numbers[0] = flags;
	run->numbers[1] = module;
	run->last_pc = frame->pc;
}

static void save_line(void *context, const struct trace *trace, enum trace_line line)
{
	unspool_addr numbers[2];
	unsigned tag;

	if (line == TRACE_FRAME) {
		add_frame(context, trace);
		return;
	}
	if (line == TRACE_CYCLE) {
		tag = ITEM_CYCLE;
		numbers[0] = trace->period;
		numbers[1] = trace->count;
	} else if (line == TRACE_CUT) {
		tag = ITEM_GAP;
		numbers[0] = trace->count;
		numbers[1] = trace->frame.number;
	} else {
		tag = ITEM_END;
		numbers[0] = trace->cursor.why;
		numbers[1] = numbers[0] == UNSPOOL_STOP_COMPLETE ? 0 : trace->cursor.where;
	}
	add_item(context, ITEM_HEAD(tag, 2), numbers, NULL);
}

INTERNAL NOINLINE void save_frames(struct recorder *recorder, const struct unspool_regs *regs)
{
	size_t lines = sink_room(&recorder->sink) / ROOM_FOR_A_LINE + 16;
	const struct unspool_options *options = NULL;
	struct frame_run run;

#if HAS_SCAN
	options = recorder->options;
#endif
	run.recorder = recorder;
	run.numbers[0] = run.numbers[1] = run.last_pc = 0;
	run.end = run.deltas;
	walk_trace(RECORDER_SPACE(recorder), regs, options,
		   lines < DEFAULT_MAX_LINES ? (uint32_t)lines : DEFAULT_MAX_LINES, save_line,
		   &run);
}
