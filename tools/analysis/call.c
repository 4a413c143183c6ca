// SPDX-License-Identifier: MIT
/* What a call does to its caller, and whether control comes back to the next instruction. */
#include "trace.h"

#define MAX_FRAGMENT 256 /* instructions */

/* Compilers put what they like after a call that they know not to return. */
static bool may_resume(struct trace *trace, const struct insn *insn)
{
	const struct program *program = trace->program;
	uint64_t next = insn->address + insn->length;
	const struct function *function;

	program_region(program, insn->address, &trace->region);
	if (set_has(trace->cuts, insn->address + 1) ||
	    program_skip(program, next, trace->region.end, false) == trace->region.end)
		return false;
	function = program_find(program, next);
	return !function || !function->known;
}

void resume(struct trace *trace, const struct block *block, const struct insn *insn,
	    struct state *state)
{
	uint64_t next = insn->address + insn->length;
	struct block *pause;

	state->pause = insn->address + 1;
	if (!may_resume(trace, insn))
		return;
	if (program_rule(trace->program, insn->address) == program_rule(trace->program, next)) {
		trace_arrive(trace, block, next, state);
	} else {
		pause = block_new(next, state);
		g_tree_replace(trace->pauses, pause, pause);
	}
}

/* A call to a label in its own function is a far jump, or shares the frame, unless it returns. */
static bool is_local(struct trace *trace, const struct insn *insn, uint64_t address)
{
	const struct function *function = program_find(trace->program, address);
	const struct range *extent;

	program_region(trace->program, insn->address, &trace->region);
	extent = trace->region.extent;
	if (address == insn->address + insn->length && !(function && function->known))
		return true;
	return extent && address > extent->start && address < extent->end &&
	       !(function && function->known);
}

static bool is_subroutine(struct trace *trace, uint64_t address)
{
	struct function *callee = program_add(trace->program, address);

	analyse_function(trace->program, callee);
	callee->known = callee->returns;
	return callee->known;
}

static struct function *callee_at(struct trace *trace, const struct insn *insn, uint64_t address)
{
	struct program *program = trace->program;
	unsigned link = program->link == REG_ZERO ? REG_ZERO : insn->link;
	struct function *callee = program_add(program, address);

	/*
	 * An orphan may yet prove to be data. But data hardly ever spells a call to a known
	 * function through the alternate link register, and that function makes no sense without
	 * it.
	 */
	if (!trace->parent || (callee->known && link != program->link && !callee->returns)) {
		if (callee->link != link && callee->proof != PROOF_CALLED &&
		    callee->done == callee->begun)
			callee->begun = callee->done = false;
		if (!callee->begun)
			callee->link = link;
		callee->known = true;
		callee->proof = PROOF_CALLED;
	}
	analyse_function(program, callee);
	return callee;
}

static uint64_t lost_to(const struct program *program, const struct function *callee)
{
	uint64_t kept = program->preserved | program->isa->global | BIT(program->sp);

	return all_registers(program) & ~(kept | (callee ? callee->keeps & ~BIT(callee->link) : 0));
}

uint64_t lost_by_call(struct trace *trace, const struct insn *insn, const struct state *state)
{
	const struct program *program = trace->program;
	struct value to = destination(program, insn, state);
	uint64_t address = code_address(program, to.offset);
	const struct function *callee = NULL;

	if (to.kind == VALUE_CONSTANT && !insn->op_count) {
		if (is_local(trace, insn, address))
			return 0;
		callee = program_find(program, address);
	}
	return lost_to(program, callee) | (callee ? callee->drops : 0);
}

static void link_return(const struct program *program, const struct insn *insn, struct state *state)
{
	int64_t next = (int64_t)(insn->address + insn->length + mode_bit(program, insn->address));
	struct value value = value_add(program, constant(0), next);

	if (program->link == REG_ZERO)
		state_push(program, state, value);
	else
		state_set(program, state, insn->link, value, insn->address);
}

static bool has_prologue(const struct program *program, const struct state *state)
{
	for_each_column(reg, program->link == REG_ZERO ? program->preserved : BIT(program->link))
		if (saved_slot(program, state, reg))
			return true;
	return false;
}

/*
 * A stub passes its frame to the handler, which returns the frame to resume. That is another task's
 * only once the handler has returned, and has the same layout.
 */
static struct value handlers_result(const struct program *program, const struct state *state)
{
	const struct value *argument = &state->regs[program->isa->argument];
	const struct slot *pushed = program->isa->stack_arguments
					    ? state_slot(program, state, &state->regs[program->sp])
					    : NULL;

	if (pushed && is_on_stack(program, &pushed->value))
		return pushed->value;
	return is_on_stack(program, argument) ? *argument : state->regs[program->sp];
}

/* By how much the CFI says that SP rises at @next, where nothing else about the frame changes. */
static int64_t stated_rise(const struct program *program, uint64_t next)
{
	const struct unwind_rule *before = program_rule(program, next - 1);
	const struct unwind_rule *after = program_rule(program, next);

	if (!before || !after || before->cfa_by_expression || after->cfa_by_expression ||
	    before->cfa_column != program->sp || after->cfa_column != program->sp)
		return 0;
	for (unsigned reg = 0; reg < program->isa->registers; reg++)
		if (before->columns[reg].kind != after->columns[reg].kind ||
		    before->columns[reg].value != after->columns[reg].value)
			return 0;
	return MAX(before->cfa_offset - after->cfa_offset, 0);
}

/* Of a callee that is out of sight, only the caller's CFI tells what it takes off the stack. */
static void pop_arguments(struct trace *trace, const struct insn *insn,
			  const struct function *callee, struct state *state)
{
	const struct program *program = trace->program;
	struct value *sp = &state->regs[program->sp];
	bool known = callee && callee->pops_known;

	trace->outcome.assumes_pops |= !known;
	*sp = value_add(program, *sp,
			known ? callee->pops : stated_rise(program, insn->address + insn->length));
}

/* Goes on after a call to a function that keeps to the ABI. @callee is NULL if it is not known. */
static void call_ordinary(struct trace *trace, const struct block *block, const struct insn *insn,
			  const struct value *to, const struct function *callee,
			  struct state *state)
{
	const struct program *program = trace->program;
	struct value result = handlers_result(program, state);

	if (callee && callee->moves_sp) {
		lose_sight(trace);
		return;
	}
	trace->outcome.rethrows |= callee && callee->rethrows;
	if (callee ? !callee->may_return || callee->rethrows
		   : to->kind == VALUE_IMPORT && to->origin == IMPORT_NORETURN)
		return;
	if (program->isa->callees_pop)
		pop_arguments(trace, insn, callee, state);
	state_call(program, state, lost_to(program, callee));
	if (trace->entered && !state->regs[program->isa->result].kind)
		state->regs[program->isa->result] = result;
	resume(trace, block, insn, state);
}

/*
 * Runs straight code as part of its caller. It may end by jumping to a function, which is then what
 * the caller calls. Returns false if it does not come to an end.
 */
static bool run_fragment(struct trace *trace, const struct block *block, const struct insn *call,
			 uint64_t address, const struct state *before)
{
	struct program *program = trace->program;
	uint64_t next = call->address + call->length;
	struct value link =
		value_add(program, constant(0), (int64_t)(next + mode_bit(program, call->address)));
	struct region region = { 0 };
	struct state state;
	struct insn insn;

	state_copy(&state, before);
	link_return(program, call, &state);
	for (unsigned i = 0; i < MAX_FRAGMENT; i++, program->budget--) {
		struct function *callee;
		struct value to;

		program_decode(program, &region, address, false, &insn);
		state_execute(program, &state, &insn);
		address += insn.length;
		if (is_conditional_a32(program, &insn))
			break;
		if (insn.flow == FLOW_NEXT)
			continue;
		if (insn.flow != FLOW_JUMP)
			break;
		to = destination(program, &insn, &state);
		address = code_address(program, to.offset);
		callee = to.kind == VALUE_CONSTANT ? program_find(program, address) : NULL;
		if (callee && callee->known)
			analyse_function(program, callee);
		if (to.kind == VALUE_CONSTANT && address == next)
			fall_through(trace, block, next, &state);
		else if (program->link != REG_ZERO &&
			 value_equal(&state.regs[program->link], &link) &&
			 (callee ? callee->known && callee->manner != MANNER_FRAGMENT
				 : insn.via != REG_ZERO))
			call_ordinary(trace, block, call, &to, callee, &state);
		else if (insn.via == REG_ZERO)
			continue;
		else
			jump(trace, block, &to, call, &state);
		return true;
	}
	return false;
}

void call(struct trace *trace, const struct block *block, const struct insn *insn,
	  struct state *state)
{
	const struct program *program = trace->program;
	struct value to = destination(program, insn, state);
	uint64_t address = code_address(program, to.offset);
	const struct function *callee = NULL;

	if (to.kind == VALUE_CONSTANT && is_local(trace, insn, address) &&
	    !is_subroutine(trace, address)) {
		link_return(program, insn, state);
		trace_arrive(trace, block, address, state);
		return;
	}
	trace->outcome.calls = true;
	if (!trace->outcome.has_prologue)
		trace->outcome.has_prologue = has_prologue(program, state);
	if (to.kind == VALUE_CONSTANT)
		callee = callee_at(trace, insn, address);
	if (!callee || callee->manner != MANNER_FRAGMENT ||
	    !run_fragment(trace, block, insn, address, state))
		call_ordinary(trace, block, insn, &to, callee, state);
}
