// SPDX-License-Identifier: MIT
/* Gives the verdict on the rule at one instruction, and mends or derives one. */
#include "view.h"

/*
 * A register that is nowhere may be merely out of sight. It is gone if the code never returns. It
 * has at least left its own register if the code hands it back changed on purpose, or if it was
 * followed to every exit.
 */
static bool is_gone(const struct view *view, unsigned column, const struct place *stated)
{
	const struct trace *trace = view->trace;
	const struct outcome *outcome = &trace->outcome;

	if (!outcome->may_return || column == trace->return_column)
		return !outcome->may_return;
	return stated->kind == PLACE_DEFAULT &&
	       (outcome->keeps & BIT(column) || trace->function->manner == MANNER_FRAGMENT ||
		(outcome->switches && outcome->loads_sp));
}

/* Drops what is stale, so that a repaired row is one that the table has already. */
static void tidy(const struct view *view, struct unwind_rule *rule)
{
	const struct value *sp = view_value(view, view->program->sp);

	for (unsigned column = 0; column < view->program->isa->registers; column++) {
		struct place *place = &rule->columns[column];
		bool popped = place->kind == PLACE_OFFSET && is_by_cfa(view->program, sp) &&
			      place->value < sp->offset;

		if (view->state->tracked & BIT(column)
			    ? popped && is_live(view, column)
			    : popped || check_place(view, place, column, column) == IS_FALSE)
			*place = (struct place){ PLACE_DEFAULT, 0 };
	}
}

/* Mends the @wrong parts of a rule. Returns those that it could prove, or zero if it fails. */
static uint64_t mend(const struct view *view, uint64_t wrong, struct unwind_rule *rule)
{
	unsigned return_column = view->trace->return_column;
	uint64_t mended = wrong & BIT(view->program->sp);

	if (mended && !find_cfa(view, rule))
		return 0;
	if (wrong & BIT(return_column))
		rule->return_column = return_column;
	for_each_column(column, wrong & view->state->tracked) {
		struct place *place = &rule->columns[column];
		bool gone = is_gone(view, column, place);

		if (find_place(view, column, place)) {
			mended |= BIT(column);
			continue;
		}
		if (column == return_column && !gone)
			return 0;
		*place =
			(struct place){ column == return_column ? PLACE_LOST : PLACE_UNDEFINED, 0 };
		mended |= gone ? BIT(column) : 0;
	}
	return mended;
}

/* Moves the CFA up by @distance, and leaves every register where it is. */
static bool raise_cfa(struct unwind_rule *rule, int64_t distance)
{
	rule->cfa_offset += distance;
	for (size_t n = 0; n < G_N_ELEMENTS(rule->columns); n++)
		if (rule->columns[n].kind == PLACE_OFFSET)
			rule->columns[n].value -= distance;
	return !rule->cfa_by_expression;
}

/* The CFA is counted from @base if that will do. */
static bool derive(const struct view *view, unsigned base, struct unwind_rule *rule)
{
	const struct program *program = view->program;
	const struct target *target = program->image->target;
	uint64_t all = view->state->tracked | BIT(program->sp);

	*rule = (struct unwind_rule){ .cfa_column = base, .return_column = target->pc_column };
	if (!view->trace->entered)
		return mend(view, all, rule);
	rule->trap = true;
	if (!program->isa->trap_sp) {
		bool mended = mend(view, all, rule);

		place_trap_registers(view->trace, rule);
		return mended;
	}

	/* A handler may change where the trap returns to, and that is then the truth. */
	rule->columns[target->pc_column] = (struct place){ PLACE_OFFSET, -(int64_t)program->word };
	if (!program->isa->short_traps)
		rule->columns[program->sp] = (struct place){ PLACE_OFFSET, program->isa->trap_sp };
	rule->columns[target->status_column] =
		(struct place){ PLACE_OFFSET, program->isa->trap_status };
	return mend(view, all & ~BIT(target->pc_column), rule) &&
	       (!program->isa->short_traps || raise_cfa(rule, program->isa->trap_sp));
}

bool plainest_rule(const struct trace *trace, const struct state *state, uint64_t lost,
		   struct unwind_rule *rule)
{
	struct view view = view_of(trace, state, lost, NULL);

	return derive(&view, trace->program->sp, rule);
}

/* Compilers describe a trap handler as if it had been called. People describe one on purpose. */
bool is_written_for_a_trap(const struct trace *trace, const struct unwind_rule *stated)
{
	return stated && (is_deliberate(trace->program, stated) || rule_is_outermost(stated));
}

/*
 * From the time that longjmp or a context switch loads another return address or SP, its CFI
 * describes neither context. The exception is a switch between stacks that have the same frame on
 * top, where a rule that reads everything from the stack is true of the new one.
 */
static bool is_torn(const struct view *view, const struct unwind_rule *stated)
{
	const struct program *program = view->program;
	const struct outcome *outcome = &view->trace->outcome;
	struct unwind_rule scratch = { 0 };
	struct place place;

	if (!outcome->switches || !outcome->loads_sp || view->trace->entered ||
	    is_written_for_a_trap(view->trace, stated))
		return false;
	if (stated && (stated->cfa_by_expression ||
		       (stated->cfa_column == program->sp &&
			stated->columns[stated->return_column].kind == PLACE_OFFSET)))
		return false;
	return !find_cfa(view, &scratch) || !find_place(view, view->trace->return_column, &place) ||
	       (stated && check_cfa(view, stated) == IS_BEYOND_US);
}

enum verdict judge(const struct trace *trace, const struct state *state, uint64_t lost,
		   const struct unwind_rule *stated, struct unwind_rule *rule)
{
	struct view view = view_of(trace, state, lost, stated);
	uint64_t wrong;

	/* Nothing shows how such a handler was entered. */
	if (trace->function->manner == MANNER_TRAP && trace->entered != ENTERED_BY_TRAP &&
	    trace->function->proof != PROOF_CALLED)
		return VERDICT_NONE;
	if (is_torn(&view, stated))
		return VERDICT_TORN;
	if (trace->outcome.switches && !is_by_cfa(trace->program, &state->regs[trace->program->sp]))
		return VERDICT_NONE;
	if (!stated || (trace->entered && !is_written_for_a_trap(trace, stated)))
		return derive(&view, trace->program->fp, rule) ? VERDICT_FALSE : VERDICT_NONE;
	if (!check_rule(&view, stated, &wrong))
		return VERDICT_NONE;
	if (!wrong)
		return VERDICT_TRUE;
	/* Only a return that balances shows that SP was followed rightly past such a call. */
	if (trace->outcome.assumes_pops && (trace->outcome.opaque || !trace->outcome.returns))
		return VERDICT_NONE;
	*rule = *stated;
	if (!mend(&view, wrong, rule))
		return VERDICT_NONE;
	tidy(&view, rule);
	return VERDICT_FALSE;
}
