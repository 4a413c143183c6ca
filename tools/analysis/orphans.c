// SPDX-License-Identifier: MIT
/*
 * Landing pads, the targets of computed gotos and cases of a table whose bound is out of sight have
 * no path from the entry. Each is tried with the frames that the function has elsewhere. One is
 * taken if, from there, the code returns with every register restored or joins a known path with
 * the same frame.
 */
#include "trace.h"

#define MAX_FRAMES 12

/* Is each register that a rule must recover in the same place in @state as in @known? */
static bool has_frame_of(const struct program *program, const struct state *state,
			 const struct state *known)
{
	unsigned base = is_by_cfa(program, &known->regs[program->sp]) ? program->sp : program->fp;

	if (!is_on_stack(program, &known->regs[base]) ||
	    !value_equal(&state->regs[base], &known->regs[base]))
		return false;
	for_each_column(column, known->tracked) {
		const struct slot *slot = needed_slot(program, known, column);
		const struct slot *own = saved_slot(program, state, column);

		if (slot ? !own || own->offset != slot->offset || own->frame != slot->frame
			 : !is_entry_value(&state->regs[column], column))
			return false;
	}
	return true;
}

struct meeting {
	const struct program *program;
	uint64_t address;
	const struct state *state;
	GPtrArray *joins;
	bool agreed;
};

static void compare_at(void *context, const struct insn *insn, const struct state *state,
		       G_GNUC_UNUSED uint64_t lost)
{
	struct meeting *meeting = context;
	uint64_t changed;
	struct block *join;

	if (insn->address != meeting->address)
		return;
	meeting->agreed = has_frame_of(meeting->program, meeting->state, state);

	/* A register that is saved, and unchanged on the parent's paths, may have changed on this.
	 */
	changed = state->tracked & state_unchanged(meeting->program, state) &
		  ~state_unchanged(meeting->program, meeting->state);
	if (!meeting->agreed || !changed)
		return;
	join = block_new(insn->address, state);
	for_each_column(reg, changed)
		join->state.regs[reg] = (struct value){ 0 };
	g_ptr_array_add(meeting->joins, join);
}

void join_parent(struct trace *orphan, const struct block *block, uint64_t address,
		 const struct state *state)
{
	struct meeting meeting = { orphan->program, address, state, orphan->joins, false };

	trace_replay(orphan, block, compare_at, &meeting);
	if (state->pause) /* the call need not return, so this shows nothing if it fails */
		orphan->outcome.joins |= meeting.agreed;
	else if (meeting.agreed)
		orphan->outcome.joins = true;
	else
		orphan->outcome.conflict = true;
}

void join_dispatch(struct trace *orphan, const struct state *state)
{
	GPtrArray *dispatches = orphan->parent->dispatches;

	for (unsigned i = 0; i < dispatches->len; i++)
		orphan->outcome.joins |= has_frame_of(orphan->program, state, dispatches->pdata[i]);
}

/* Keeps nothing but the frame, and one copy of each register, so that a return tests it all. */
static void add_frame(const struct program *program, GPtrArray *frames, const struct state *state)
{
	struct state *frame;

	if (frames->len == MAX_FRAMES)
		return;
	for (unsigned i = 0; i < frames->len; i++)
		if (has_frame_of(program, state, frames->pdata[i]) &&
		    has_frame_of(program, frames->pdata[i], state))
			return;
	frame = g_memdup2(state, state_size(state));
	frame->pause = 0;
	for (unsigned reg = 0; reg < program->isa->registers; reg++) {
		const struct value *value = &state->regs[reg];
		bool only_copy =
			is_tracked(state, value) && !needed_slot(program, state, value->origin);
		bool base =
			(reg == program->sp || reg == program->fp) && is_on_stack(program, value);

		if (!only_copy && !base)
			state_call(program, frame, BIT(reg));
	}
	g_ptr_array_add(frames, frame);
}

/* Those at jumps to unknown places come first. */
static GPtrArray *list_frames(const struct trace *trace, unsigned *dispatches)
{
	GPtrArray *frames = g_ptr_array_new_with_free_func(g_free);

	for (unsigned i = 0; i < trace->dispatches->len; i++)
		add_frame(trace->program, frames, trace->dispatches->pdata[i]);
	*dispatches = frames->len;
	for (struct block *block = trace_next(trace, NULL); block; block = trace_next(trace, block))
		add_frame(trace->program, frames, &block->state);
	return frames;
}

struct calls {
	const struct program *program;
	const struct state *frame;
	unsigned same, other;
};

static void count_call(void *context, const struct insn *insn, const struct state *state,
		       G_GNUC_UNUSED uint64_t lost)
{
	struct calls *calls = context;

	if (insn->flow != FLOW_CALL)
		return;
	if (has_frame_of(calls->program, state, calls->frame))
		calls->same++;
	else
		calls->other++;
}

/* A landing pad has the frame of the call that threw, so it is known if all calls have the same. */
static bool suits_every_call(struct trace *trace, const struct state *frame)
{
	struct calls calls = { trace->program, frame, 0, 0 };

	for (struct block *block = trace_next(trace, NULL); block; block = trace_next(trace, block))
		trace_replay(trace, block, count_call, &calls);
	return calls.same && !calls.other;
}

static gboolean copy_pause(G_GNUC_UNUSED void *key, void *value, void *pauses)
{
	const struct block *pause = value;
	struct block *copy = block_new(pause->start, &pause->state);

	g_tree_replace(pauses, copy, copy);
	return false;
}

static void adopt(struct trace *trace, struct trace *orphan, bool dispatched)
{
	const struct outcome *outcome = &orphan->outcome;
	struct block *block;

	for (unsigned i = 0; i < orphan->joins->len; i++) {
		block = orphan->joins->pdata[i];
		trace_arrive(trace, NULL, block->start, &block->state);
		trace_run(trace);
	}
	while ((block = trace_next(orphan, NULL))) {
		g_tree_steal(orphan->blocks, block);
		if (set_has(orphan->cuts, block->state.pause))
			g_free(block);
		else
			g_tree_replace(trace->blocks, block, block);
	}
	g_tree_foreach(orphan->pauses, copy_pause, trace->pauses);
	trace->outcome.returns |= dispatched && outcome->returns;
	trace->outcome.may_return |= outcome->may_return;
	trace->outcome.restores_sp |= outcome->restores_sp;
	trace->outcome.keeps &= trace->program->preserved;
}

static bool try_frame(struct trace *trace, uint64_t address, const struct state *frame,
		      bool dispatched)
{
	struct trace orphan = *trace;
	const struct outcome *outcome = &orphan.outcome;
	uint64_t preserved = trace->program->preserved;
	bool fits;

	orphan.parent = trace;
	orphan.cuts = NULL;
	trace_init(&orphan);
	trace_arrive(&orphan, NULL, address, frame);
	trace_run(&orphan);
	fits = !outcome->conflict && !outcome->unbalanced && !orphan.must_restart &&
	       (outcome->keeps & preserved) == preserved &&
	       (outcome->returns || outcome->joins ||
		(outcome->rethrows && suits_every_call(trace, frame)));
	if (fits)
		adopt(trace, &orphan, dispatched);
	trace_clear(&orphan);
	g_clear_pointer(&orphan.cuts, g_hash_table_unref);
	return fits;
}

/* The end of the straight code from @address. */
static uint64_t skip_block(struct trace *trace, uint64_t address, uint64_t limit)
{
	struct insn insn;

	do {
		program_decode(trace->program, &trace->region, address, false, &insn);
		address += insn.length;
	} while (insn.flow == FLOW_NEXT && address < limit && !trace_block(trace, address));
	return address;
}

/*
 * Data may pass for code, and a landing pad may seem to work with the wrong frame. So the CFI is
 * believed first, and is gone against only for the frame of a jump or call that may lead here.
 */
static bool try_frames(struct trace *trace, uint64_t address, uint64_t start, GPtrArray *frames,
		       unsigned dispatches)
{
	const struct block *pause = g_tree_lookup(trace->pauses, &address);
	bool described = program_rule(trace->program, start);

	if (pause && cfi_agrees(trace, start, &pause->state) &&
	    try_frame(trace, address, &pause->state, true))
		return true;
	for (unsigned i = 0; i < frames->len; i++)
		if ((!described || cfi_agrees(trace, start, frames->pdata[i])) &&
		    try_frame(trace, start, frames->pdata[i], i < dispatches))
			return true;
	for (unsigned i = 0; described && i < dispatches; i++)
		if (try_frame(trace, start, frames->pdata[i], true))
			return true;
	return pause && try_frame(trace, address, &pause->state, true);
}

void adopt_orphans(struct trace *trace)
{
	const struct program *program = trace->program;
	const struct range *extent = ranges_find(program->extents, trace->function->start);
	g_autoptr(GPtrArray) frames = NULL;
	uint64_t address = trace->function->start;
	unsigned dispatches = 0;

	while (extent && address < extent->end && program->budget > 0) {
		const struct block *block = trace_block(trace, address);
		const struct function *function;
		uint64_t start;

		if (block) {
			address = block->end;
			continue;
		}
		start = program_skip(program, address, extent->end, true);
		function = program_find(program, start);
		if (start == extent->end || (function && function->known))
			break;
		if (trace_block(trace, start)) {
			address = start;
			continue;
		}
		if (!frames)
			frames = list_frames(trace, &dispatches);
		if (!try_frames(trace, address, start, frames, dispatches) ||
		    !trace_block(trace, start))
			address = skip_block(trace, start, extent->end);
		else
			address = start;
	}
}
