// SPDX-License-Identifier: MIT
/* Where control goes at the end of a block. A return is a jump to the return address. */
#include "trace.h"

#define MAX_DISPATCHES 4

static bool sp_is(const struct program *program, const struct state *state, int64_t offset)
{
	const struct value *sp = &state->regs[program->sp];

	return is_by_cfa(program, sp) && sp->offset == offset;
}

/* Would a jump from here be a tail call? */
static bool is_as_on_entry(const struct trace *trace, const struct state *state)
{
	const struct program *program = trace->program;
	const struct slot *slot = state_slot(program, state, &state->regs[program->sp]);

	if (trace->entered || trace->exit || trace->function->link != program->link ||
	    !sp_is(program, state, trace->entry_sp) ||
	    program->preserved & ~state_unchanged(program, state))
		return false;
	if (program->link != REG_ZERO)
		return is_entry_value(&state->regs[program->link], program->link);
	return slot && is_entry_value(&slot->value, trace->return_column);
}

void lose_sight(struct trace *trace)
{
	trace->outcome.opaque = trace->outcome.may_return = true;
	trace->outcome.keeps &= trace->program->preserved;
}

/* With no hold on its own frame, code is resuming another context. */
static void vanish(struct trace *trace, const struct state *state)
{
	const struct program *program = trace->program;

	trace->outcome.switches |= !is_by_cfa(program, &state->regs[program->sp]) &&
				   !is_by_cfa(program, &state->regs[program->fp]);
	lose_sight(trace);
}

/* When looking ahead, every way out must resume the same context. */
static void note_exit(struct trace *trace, const struct state *state, const struct value *pc)
{
	struct state leaving;

	state_copy(&leaving, state);
	leaving.regs[REG_TRAP_PC] = *pc;
	if (trace->outcome.returns)
		state_meet(trace->program, trace->exit, &leaving);
	else
		state_copy(trace->exit, &leaving);
	trace->outcome.returns = true;
}

static void leave(struct trace *trace, const struct state *state, bool returns, uint64_t keeps)
{
	uint64_t by_fp = ~(uint64_t)trace->program->fp;

	for (const struct slot *slot = state->slots; slot < state->slots + state->slot_count;
	     slot++)
		trace->outcome.saves_elsewhere |=
			is_tracked(state, &slot->value) &&
			(slot->frame ? slot->frame == by_fp : slot->offset >= 0);
	trace->outcome.returns |= returns;
	trace->outcome.may_return = true;
	trace->outcome.keeps &= keeps & state_unchanged(trace->program, state);
}

static void note_pops(struct outcome *outcome, int64_t pops)
{
	outcome->conflict |= outcome->pops_known && outcome->pops != pops;
	outcome->pops_known = true;
	outcome->pops = pops;
}

/* What a return takes off the stack besides its address, as "ret $8" does. */
static int64_t popped_by(const struct program *program, const struct insn *insn)
{
	int64_t rise = 0;

	if (!program->isa->callees_pop || insn->flow != FLOW_JUMP)
		return 0;
	for (const struct op *op = insn->ops; op < insn->ops + insn->op_count; op++)
		rise += op->kind == OP_SET && op->reg == program->sp ? op->imm : 0;
	return rise ? rise - program->word : 0;
}

static void tail_call(struct trace *trace, struct function *callee, const struct state *state)
{
	struct function *function = trace->function;

	if (!trace->parent) {
		if (!function->tail_callees)
			function->tail_callees = g_ptr_array_new();
		g_ptr_array_add(function->tail_callees, callee);
	}
	if (callee->pops_known)
		note_pops(&trace->outcome, callee->pops);
	if (callee->may_return)
		leave(trace, state, callee->returns, callee->keeps | trace->program->preserved);
}

/* Returns false if the jump is to be followed like any other. */
static bool enter_function(struct trace *trace, struct function *callee, const struct state *state)
{
	bool tail = is_as_on_entry(trace, state);

	if (!tail && (callee->cold || cfi_agrees(trace, callee->start, state)))
		return false;
	analyse_function(trace->program, callee);
	if (callee->manner != MANNER_ORDINARY)
		return false;
	if (tail)
		tail_call(trace, callee, state);
	else if (callee->may_return && !callee->returns)
		return false;
	else if (callee->may_return)
		lose_sight(trace);

	/* Outlined code may set up its caller's registers, and then make a call for it. */
	if (sp_is(trace->program, state, trace->entry_sp) && callee->may_return)
		trace->outcome.keeps &= state_unchanged(trace->program, state);
	return true;
}

void fall_through(struct trace *trace, const struct block *block, uint64_t address,
		  const struct state *state)
{
	const struct range *extent;

	program_region(trace->program, block->start, &trace->region);
	extent = trace->region.extent;

	/* Assembly runs on into the next function. Compilers do so only on impossible paths. */
	if (extent && address >= extent->end && !is_as_on_entry(trace, state))
		lose_sight(trace);
	else
		trace_arrive(trace, block, address, state);
}

static void jump_to(struct trace *trace, const struct block *block, uint64_t address,
		    const struct state *state)
{
	struct function *callee = program_find(trace->program, address);
	const struct range *extent;

	if (callee && callee->known && callee != trace->function &&
	    enter_function(trace, callee, state))
		return;
	program_region(trace->program, block->start, &trace->region);
	extent = trace->region.extent;
	if (!callee && extent && address == extent->end)
		lose_sight(trace);
	else
		trace_arrive(trace, block, address, state);
}

/*
 * A bound may be looser than the table is long, so every item must look like a case. One that the
 * CFI speaks against is left to be proved as an orphan.
 */
static bool is_case(struct trace *trace, uint64_t jump, uint64_t address, const struct state *state)
{
	const struct program *program = trace->program;
	const struct range *extent = ranges_find(program->extents, address);
	const struct function *owner = program_find(program, extent ? extent->start : address);
	struct region region = { 0 };

	program_region(program, address, &region);
	if (!region.bytes || (program_rule(program, address) != program_rule(program, jump) &&
			      cfi_contradicts(trace, address, state)))
		return false;
	return extent == ranges_find(program->extents, jump) ||
	       (owner && (owner->cold || owner->start == address || owner == trace->function));
}

static bool jump_by_table(struct trace *trace, const struct block *block, const struct value *table,
			  const struct insn *insn, const struct state *state)
{
	struct program *program = trace->program;
	const struct range *extent = ranges_find(program->extents, block->start);
	g_autoptr(GArray) cases = array_of(uint64_t);

	if (table->kind != VALUE_TABLE && table->kind != VALUE_RANGE)
		return false;
	for (unsigned i = 0; i < table->count; i++, program->budget--) {
		uint64_t address;
		int64_t item;

		if (!value_item(program, table, i, &item))
			return false;
		address = code_address(program, item);
		if (extent && address == extent->end) /* clang's spelling of an impossible case */
			continue;
		if (!is_case(trace, insn->address, address, state))
			return false;
		g_array_append_val(cases, address);
	}
	trace->outcome.branches = true;
	for_each_in(uint64_t, address, cases)
		jump_to(trace, block, *address, state);
	return true;
}

/* It is a tail call or a jump within the function, or else it is no function's business. */
static void jump_to_unknown(struct trace *trace, const struct value *to, const struct insn *insn,
			    const struct state *state)
{
	struct outcome *outcome = &trace->outcome;
	uint64_t preserved = trace->program->preserved;
	bool import = to->kind == VALUE_IMPORT;

	if (trace->dispatches->len < MAX_DISPATCHES && !import)
		g_ptr_array_add(trace->dispatches, g_memdup2(state, state_size(state)));
	if (!is_as_on_entry(trace, state)) {
		if (sp_is(trace->program, state, 0))
			outcome->last_exit = insn->address;
		if (trace->parent)
			join_dispatch(trace, state);
		vanish(trace, state);
	} else if (!import || to->origin == IMPORT_RETURNS) {
		/* Having called, it had a frame, and has taken that down as a callee would. */
		leave(trace, state, import || (outcome->calls && !outcome->like_a_trap), preserved);
	}
}

void jump(struct trace *trace, const struct block *block, const struct value *to,
	  const struct insn *insn, const struct state *state)
{
	const struct program *program = trace->program;
	const struct value *sp = &state->regs[program->sp];

	if (to->kind == VALUE_CONSTANT) {
		uint64_t address = code_address(program, to->offset);

		/* On a path that cannot be taken, a constant index may lie outside its table. */
		if (insn->via == REG_ZERO || program_find(program, address) ||
		    !ranges_find(program->extents, address) ||
		    is_case(trace, insn->address, address, state))
			jump_to(trace, block, address, state);
		else
			jump_to_unknown(trace, to, insn, state);
	} else if (trace->exit) {
		trace->outcome.conflict |= trace->entered != ENTERED_BY_CALL;
		note_exit(trace, state, to);
	} else if (!is_entry_value(to, trace->return_column)) {
		trace->outcome.unbalanced |= is_by_cfa(program, sp) && sp->offset > 0;
		if (!jump_by_table(trace, block, to, insn, state))
			jump_to_unknown(trace, to, insn, state);
	} else if (!is_by_cfa(program, sp)) {
		vanish(trace, state);
	} else if (sp->offset != popped_by(program, insn) || trace->entered) {
		trace->outcome.unbalanced = trace->outcome.may_return = true;
		trace->outcome.moves_sp = true;
		trace->outcome.last_exit = insn->address;
	} else {
		note_pops(&trace->outcome, sp->offset);
		leave(trace, state, true, UINT64_MAX);
	}
}

static void branch(struct trace *trace, const struct block *block, const struct insn *insn,
		   struct state *state)
{
	struct state taken;

	trace->outcome.branches = true;
	state_copy(&taken, state);
	if (state_assume(trace->program, &taken, insn->condition))
		jump_to(trace, block, program_address(trace->program, (int64_t)insn->target),
			&taken);
	if (state_assume(trace->program, state, insn->condition ^ 1))
		fall_through(trace, block, insn->address + insn->length, state);
}

static void trap_return(struct trace *trace, const struct insn *insn, const struct state *state)
{
	const struct value *sp = &state->regs[trace->program->sp];
	struct outcome *outcome = &trace->outcome;

	outcome->trap_pc = insn->target;
	if (trace->exit) {
		note_exit(trace, state, &state->regs[REG_TRAP_PC]);
	} else if (is_by_cfa(trace->program, sp)) {
		outcome->conflict |= outcome->leaves_trap && !outcome->switches &&
				     outcome->trap_sp != sp->offset;
		outcome->may_return = true;
		outcome->trap_sp = sp->offset;
		outcome->keeps &= state_unchanged(trace->program, state);
	} else {
		outcome->switches = true;
		lose_sight(trace);
	}
	outcome->leaves_trap = true;
}

void transfer(struct trace *trace, const struct block *block, const struct insn *insn,
	      struct state *state)
{
	struct value to;

	switch (insn->flow) {
	case FLOW_BRANCH:
		branch(trace, block, insn, state);
		break;
	case FLOW_JUMP:
		to = destination(trace->program, insn, state);
		jump(trace, block, &to, insn, state);
		break;
	case FLOW_CALL:
		call(trace, block, insn, state);
		break;
	case FLOW_PAUSE:
		trace->outcome.branches = true;
		resume(trace, block, insn, state);
		break;
	case FLOW_TRAP_RETURN:
		trap_return(trace, insn, state);
		break;
	case FLOW_STOP:
		break;
	default:
		trace->outcome.conflict |= trace->parent != NULL;
		lose_sight(trace);
	}
}
