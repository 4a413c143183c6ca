// SPDX-License-Identifier: MIT
/* Carries states from block to block until none changes. Blocks are found on the way. */
#include "trace.h"

static int compare_addresses(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

void set_add(GHashTable **set, uint64_t address)
{
	if (!*set)
		*set = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	g_hash_table_add(*set, g_memdup2(&address, sizeof(address)));
}

bool set_has(GHashTable *set, uint64_t address)
{
	return set && g_hash_table_contains(set, &address);
}

void trace_init(struct trace *trace)
{
	trace->blocks = g_tree_new_full(compare_addresses, NULL, NULL, g_free);
	for (unsigned i = 0; i < URGENCIES; i++)
		trace->queues[i] = g_tree_new_with_data(compare_addresses, NULL);
	trace->dispatches = g_ptr_array_new_with_free_func(g_free);
	trace->pauses = g_tree_new_full(compare_addresses, NULL, NULL, g_free);
	trace->joins = g_ptr_array_new_with_free_func(g_free);
	trace->outcome = (struct outcome){ .keeps = all_registers(trace->program) };
	trace->must_restart = false;
}

void trace_clear(struct trace *trace)
{
	for (unsigned i = 0; i < URGENCIES; i++)
		g_tree_unref(trace->queues[i]);
	g_tree_unref(trace->blocks);
	g_ptr_array_unref(trace->dispatches);
	g_tree_unref(trace->pauses);
	g_ptr_array_unref(trace->joins);
}

struct block *block_new(uint64_t address, const struct state *state)
{
	struct block *block = g_malloc(offsetof(struct block, state) + state_size(state));

	block->start = block->end = address;
	block->loops = false;
	state_copy(&block->state, state);
	return block;
}

static struct block *block_at_or_before(const struct trace *trace, uint64_t address)
{
	struct block *found = NULL;
	GTreeNode *node = g_tree_upper_bound(trace->blocks, &address);

	node = node ? g_tree_node_previous(node) : g_tree_node_last(trace->blocks);
	if (node)
		found = g_tree_node_value(node);
	return found;
}

struct block *trace_block(const struct trace *trace, uint64_t address)
{
	struct block *block = block_at_or_before(trace, address);

	return block && address < block->end ? block : NULL;
}

struct block *trace_next(const struct trace *trace, const struct block *block)
{
	GTreeNode *node =
		block ? g_tree_upper_bound(trace->blocks, block) : g_tree_node_first(trace->blocks);

	return node ? g_tree_node_value(node) : NULL;
}

static void enqueue(struct trace *trace, struct block *block)
{
	enum urgency urgency = block->state.pause ? URGENCY_AFTER_CALL : URGENCY_SURE;

	if (urgency && trace->labels &&
	    set_has(trace->labels, program_skip(trace->program, block->start, UINT64_MAX, false)))
		urgency = URGENCY_SUSPECT;
	g_tree_insert(trace->queues[urgency], block, block);
}

static bool agree_on(const struct program *program, const struct state *a, const struct state *b,
		     unsigned reg)
{
	return is_on_stack(program, &a->regs[reg]) && value_equal(&a->regs[reg], &b->regs[reg]);
}

/*
 * Code has one frame at each address. So if two paths differ in SP, either one of them fell
 * through a call that does not return, or SP is not what the code goes by.
 */
static bool may_meet(struct trace *trace, const struct block *from, const struct block *block,
		     const struct state *state)
{
	const struct program *program = trace->program;
	const struct value *old = &block->state.regs[program->sp], *new = &state->regs[program->sp];

	if (!is_by_cfa(program, old) || !is_by_cfa(program, new) || old->offset == new->offset)
		return true;
	if (state->pause || block->state.pause) {
		set_add(&trace->cuts, state->pause ? state->pause : block->state.pause);
		trace->must_restart |= !state->pause;
		return false;
	}
	if (from != block && !block->loops &&
	    !agree_on(program, &block->state, state, program->fp)) {
		trace->outcome.conflict = true;
		return false;
	}
	trace->outcome.variable = true;
	return true;
}

void trace_arrive(struct trace *trace, const struct block *from, uint64_t address,
		  const struct state *state)
{
	struct block *block = trace->parent ? trace_block(trace->parent, address) : NULL;
	bool loops = false;

	if (block) {
		join_parent(trace, block, address, state);
		return;
	}
	block = block_at_or_before(trace, address);
	if (block && block->start == address) {
		if (may_meet(trace, from, block, state) &&
		    state_meet(trace->program, &block->state, state))
			enqueue(trace, block);
		return;
	}
	if (block && address < block->end) { /* it splits in two */
		loops = block == from;
		block->end = address;
		enqueue(trace, block);
	}
	block = block_new(address, state);
	block->loops = loops;
	g_tree_insert(trace->blocks, block, block);
	enqueue(trace, block);
}

/* One pass through a block. With a visitor, it changes nothing in the trace. */
struct run {
	struct trace *trace;
	const struct block *block;
	visitor *visit;
	void *context;
	uint64_t address; /* of the next instruction */
	struct insn insn;
};

static void fetch(struct run *run, bool predicated)
{
	struct trace *trace = run->trace;

	program_decode(trace->program, &trace->region, run->address, predicated, &run->insn);
	run->address += run->insn.length;
	trace->program->budget--;
}

static void show(struct run *run, const struct state *state)
{
	const struct insn *insn = &run->insn;

	if (run->visit && insn->flow != FLOW_UNKNOWN)
		run->visit(run->context, insn, state,
			   insn->flow == FLOW_CALL ? lost_by_call(run->trace, insn, state) : 0);
}

static bool loads_sp(const struct program *program, const struct state *state, const struct op *op)
{
	const struct value *base = &state->regs[op->base];

	if (op->reg != program->sp || op->kind == OP_STORE || op->kind == OP_COMPARE)
		return false;
	return op->kind == OP_LOAD ||
	       (op->base != program->sp && op->base != REG_TEMP && !is_on_stack(program, base) &&
		!is_entry_value(base, program->fp));
}

/* Notes what an instruction reveals of the function's kind. */
static void observe(struct trace *trace, const struct insn *insn, const struct state *state)
{
	const struct program *program = trace->program;
	struct outcome *outcome = &trace->outcome;
	const struct value *sp = &state->regs[program->sp];

	outcome->like_a_trap |= insn->reads_cause || insn->saves_all;
	outcome->sets_trap_pc |= insn->system == SYSTEM_PC && insn->system_from != REG_ZERO;
	outcome->unbalanced |= is_by_cfa(program, sp) && sp->offset > 0;
	for (const struct op *op = insn->ops; op < insn->ops + insn->op_count; op++) {
		const struct value *value = &state->regs[op->reg];

		outcome->restores_sp |= op->base == program->fp && op->kind != OP_STORE &&
					op->kind != OP_LOAD &&
					insn->ops[insn->op_count - 1].reg == program->sp;
		outcome->loads_sp |= loads_sp(program, state, op);
		if (op->kind == OP_STORE && value->kind == VALUE_ENTRY && !value->offset)
			outcome->like_a_trap |=
				(program->isa->temporaries & BIT(value->origin)) != 0;
	}
}

/* Returns whether control goes on to the next instruction, within the block. */
static bool step(struct run *run, struct state *state)
{
	const struct insn *insn = &run->insn;

	if (!run->visit)
		observe(run->trace, insn, state);
	state_execute(run->trace->program, state, insn);
	if (insn->flow == FLOW_NEXT)
		return true;
	if (!run->visit)
		transfer(run->trace, run->block, insn, state);
	return false;
}

/* Shows what holds whichever side is taken, unless they differ in SP. */
static void show_both(struct run *run, const struct state *one, const struct state *other)
{
	const struct program *program = run->trace->program;
	struct state both;

	if (!run->visit || !value_equal(&one->regs[program->sp], &other->regs[program->sp]))
		return;
	state_copy(&both, one);
	state_meet(program, &both, other);
	show(run, &both);
}

/* Runs an instruction that takes effect on @side alone. Returns as step() does. */
static bool step_one_side(struct run *run, struct state *side, struct state *idle)
{
	run->trace->outcome.branches = true;
	if (!step(run, side)) {
		if (!run->visit)
			fall_through(run->trace, run->block, run->address, idle);
		return false;
	}
	if (run->insn.sets_flags) {
		state_meet(run->trace->program, side, idle);
		state_copy(idle, side);
	}
	return true;
}

/*
 * The two sides of an IT block are run side by side, since a condition that adjusts SP also
 * decides the pop that follows. Only the last instruction may branch.
 */
static bool if_then(struct run *run, struct state *state)
{
	unsigned count = run->insn.then_count, mask = run->insn.then_mask;
	struct state other, *sides[] = { &other, state };

	state_copy(&other, state);
	for (unsigned i = 0; i < count; i++) {
		fetch(run, true);
		show_both(run, state, &other);
		if (!step_one_side(run, sides[bit(mask, i)], sides[!bit(mask, i)]))
			return false;
	}
	state_meet(run->trace->program, state, &other);
	return true;
}

/* A32 has no IT. Its sides last for as long as the flags and the condition, or its opposite, do. */
static bool conditional_run(struct run *run, struct state *state, uint64_t limit)
{
	const struct program *program = run->trace->program;
	struct insn *insn = &run->insn;
	unsigned condition = insn->predicate;
	struct state other, *sides[] = { state, &other };

	state_copy(&other, state);
	state_assume(program, state, insn->condition);
	state_assume(program, &other, insn->condition ^ 1);
	for (;;) {
		unsigned side = insn->predicate ^ condition;

		show_both(run, state, &other);
		if (insn->flow == FLOW_BRANCH)
			insn->flow = FLOW_JUMP;
		if (insn->predicate == ARM_KEEPS_FLAGS) {
			step(run, state);
			step(run, &other);
		} else if (!step_one_side(run, sides[side], sides[!side])) {
			return false;
		}
		if (insn->sets_flags || run->address >= limit)
			break;
		fetch(run, false);
		if ((insn->predicate ^ condition) > 1 && insn->predicate != ARM_KEEPS_FLAGS) {
			run->address = insn->address;
			break;
		}
	}
	state_meet(program, state, &other);
	return true;
}

/* Returns whether control runs on from the last instruction. */
static bool run_until(struct run *run, struct state *state, uint64_t limit)
{
	while (run->address < limit) {
		fetch(run, false);
		if (is_conditional_a32(run->trace->program, &run->insn) &&
		    run->insn.flow != FLOW_BRANCH) {
			if (!conditional_run(run, state, limit))
				return false;
			continue;
		}
		show(run, state);
		if (!(run->insn.flow == FLOW_IF_THEN ? if_then(run, state) : step(run, state)))
			return false;
	}
	return true;
}

static uint64_t next_start(const struct trace *trace, const struct block *block)
{
	const struct block *next = trace ? trace_next(trace, block) : NULL;

	return next ? next->start : UINT64_MAX;
}

static void run_block(struct trace *trace, struct block *block)
{
	struct run run = { .trace = trace, .block = block, .address = block->start };
	uint64_t limit = MIN(next_start(trace, block), next_start(trace->parent, block));
	struct state state;

	program_region(trace->program, block->start, &trace->region);
	limit = MIN(limit, trace->region.end);
	state_copy(&state, &block->state);

	/* A branch back into the block must find it, and may shorten it. */
	block->end = limit;
	if (run_until(&run, &state, limit))
		fall_through(trace, block, run.address, &state);
	block->end = MIN(block->end, run.address);
}

void trace_replay(struct trace *trace, const struct block *block, visitor *visit, void *context)
{
	struct run run = { trace, block, visit, context, .address = block->start };
	struct state state;

	state_copy(&state, &block->state);
	run_until(&run, &state, block->end);
}

static struct block *dequeue(struct trace *trace)
{
	for (unsigned i = 0; i < URGENCIES; i++) {
		GTreeNode *node = g_tree_node_first(trace->queues[i]);

		if (node) {
			struct block *block = g_tree_node_value(node);

			g_tree_remove(trace->queues[i], block);
			return block;
		}
	}
	return NULL;
}

void trace_run(struct trace *trace)
{
	struct block *block;

	while (!trace->must_restart && (block = dequeue(trace))) {
		if (trace->program->budget < 0 || (trace->parent && trace->outcome.unbalanced))
			trace->outcome.conflict = true;
		if (trace->outcome.conflict && (trace->parent || trace->program->budget < 0))
			return;
		run_block(trace, block);
	}
}
