// SPDX-License-Identifier: MIT
/*
 * Some code cannot be described by where it came from: an outlined epilogue has taken down its
 * caller's frame, a helper for a switch has replaced its return address, and a trap stub may have
 * reached its stack by arithmetic that hides SP. What each goes on to restore still says where the
 * context is that it will resume.
 */
#include "trace.h"

#define MAX_AHEAD 4096 /* instructions */

static bool run_ahead(const struct trace *trace, uint64_t address, const struct state *state,
		      struct state *exit)
{
	struct program *program = trace->program;
	const struct value *sp = &state->regs[program->sp];
	const struct value *argument = &state->regs[program->isa->argument];
	struct trace ahead = { .program = program,
			       .function = trace->function,
			       .entered = trace->entered,
			       .return_column = trace->return_column,
			       .exit = exit };
	int64_t budget = program->budget, allowed = MIN(budget, MAX_AHEAD);
	struct state now;
	bool found;

	state_init(program, &now, 0);
	now.names_loads = true;
	if (is_on_stack(program, argument) && argument->kind == sp->kind &&
	    argument->origin == sp->origin)
		now.regs[program->isa->argument] =
			value_add(program, entry_value(program->sp), argument->offset - sp->offset);

	program->budget = allowed;
	trace_init(&ahead);
	trace_arrive(&ahead, NULL, address, &now);
	trace_run(&ahead);
	found = ahead.outcome.returns && !ahead.outcome.conflict && !ahead.outcome.opaque &&
		!ahead.must_restart;
	trace_clear(&ahead);
	g_clear_pointer(&ahead.cuts, g_hash_table_unref);
	program->budget += budget - allowed;
	return found;
}

/* Where a value is to be found now, if the CFA is @cfa. */
static struct place place_of(const struct value *value, unsigned column, const struct value *cfa)
{
	int64_t offset = (int64_t)((uint64_t)value->offset - (uint64_t)cfa->offset);

	if (is_entry_value(value, column))
		return (struct place){ PLACE_DEFAULT, 0 };
	if (value->kind == VALUE_ENTRY && !value->offset && value->origin < REG_TEMP)
		return (struct place){ PLACE_REGISTER, (int64_t)value->origin };
	if (value->kind == VALUE_LOADED && value->origin == cfa->origin)
		return (struct place){ PLACE_OFFSET, offset };
	return (struct place){ PLACE_LOST, 0 };
}

void place_trap_registers(const struct trace *trace, struct unwind_rule *rule)
{
	const struct target *target = trace->program->image->target;
	struct place *pc = &rule->columns[REG_TRAP_PC], *status = &rule->columns[REG_TRAP_STATUS];

	if (pc->kind == PLACE_DEFAULT)
		*pc = (struct place){ PLACE_REGISTER, trace->outcome.trap_pc };
	rule->columns[target->pc_column] = *pc;
	if (status->kind == PLACE_OFFSET || status->kind == PLACE_REGISTER)
		rule->columns[target->status_column] = *status;
	rule->return_column = target->pc_column;
	*pc = *status = (struct place){ PLACE_DEFAULT, 0 };
}

bool rule_ahead(const struct trace *trace, uint64_t address, const struct state *state,
		struct unwind_rule *rule)
{
	const struct program *program = trace->program;
	struct unwind_rule found;
	struct state exit;
	const struct value *cfa = &exit.regs[program->sp];

	if (!run_ahead(trace, address, state, &exit) ||
	    (cfa->kind != VALUE_ENTRY && cfa->kind != VALUE_LOADED) || cfa->origin >= REG_TEMP)
		return false;
	found = (struct unwind_rule){ .cfa_column = cfa->origin,
				      .cfa_offset = cfa->offset,
				      .trap = true };
	for_each_column(reg, all_registers(program) | BIT(REG_TRAP_PC) | BIT(REG_TRAP_STATUS))
		if (reg != program->sp || cfa->kind == VALUE_LOADED)
			found.columns[reg] = place_of(&exit.regs[reg], reg, cfa);

	/* The walk must be able to go on from there, and after a trap it may need any register. */
	for_each_column(reg, BIT(REG_TRAP_PC) | BIT(program->link) | BIT(program->fp) |
				     (trace->entered ? all_registers(program) : 0))
		if (found.columns[reg].kind == PLACE_LOST &&
		    (reg == REG_TRAP_PC || exit.regs[reg].kind == VALUE_LOADED))
			return false;
	place_trap_registers(trace, &found);
	*rule = found;
	return true;
}
