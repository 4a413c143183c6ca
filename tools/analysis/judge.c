// SPDX-License-Identifier: MIT
/*
 * Compares a rule with a state. Many rules may be true at once: the CFA can be had from SP or the
 * frame pointer, and a register can be both saved and live. So a part of a rule is false only if
 * the place that it names lacks the value, and another place is known to have it.
 */
#include "../dwarf/opcodes.h"
#include "trace.h"

enum truth {
	IS_FALSE,
	IS_TRUE,
	IS_BEYOND_US
};

/* A state, as the caller's frame would find it. */
struct view {
	const struct trace *trace;
	const struct program *program;
	const struct state *state;
	uint64_t lost;
	bool calling;
};

static const struct value *reg_value(const struct view *view, uint64_t reg)
{
	static const struct value unknown;

	bool exists =
		reg < view->program->isa->registers || (reg >= REG_TRAP_PC && reg < STATE_REGS);

	return exists && !(view->lost & BIT(reg)) ? &view->state->regs[reg] : &unknown;
}

static bool is_live(const struct view *view, unsigned column)
{
	return is_entry_value(reg_value(view, column), column);
}

const struct slot *saved_slot(const struct program *program, const struct state *state,
			      unsigned column)
{
	for (const struct slot *slot = state->slots; slot < state->slots + state->slot_count;
	     slot++)
		if (is_entry_value(&slot->value, column) && is_stack_slot(slot) &&
		    !is_popped(program, state, slot))
			return slot;
	return NULL;
}

const struct slot *needed_slot(const struct program *program, const struct state *state,
			       unsigned column)
{
	const struct slot *slot = saved_slot(program, state, column);

	return slot && slot->restored && is_entry_value(&state->regs[column], column) ? NULL : slot;
}

static bool is_in_red_zone(const struct view *view, const struct slot *slot)
{
	const struct program *program = view->program;

	return !view->calling && (uint64_t)view->state->regs[program->sp].offset - slot->offset <=
					 program->isa->red_zone;
}

/* A walk takes a register whose slot is below SP from the register itself. */
static bool is_saved_at(const struct view *view, const struct value *address, unsigned column)
{
	const struct slot *slot = is_on_stack(view->program, address)
					  ? state_slot(view->program, view->state, address)
					  : NULL;

	if (!slot || !is_entry_value(&slot->value, column))
		return false;
	if (!is_popped(view->program, view->state, slot))
		return true;
	return (!view->calling && is_live(view, column)) || is_in_red_zone(view, slot);
}

/*
 * The expressions that gcc uses for a realigned frame: a register plus a small offset, and for the
 * CFA, a load from there.
 */
#define SLEB_BITS 7

static bool parse_expression(const struct view *view, int64_t number, bool loads,
			     struct value *address)
{
	size_t size;
	const uint8_t *bytes = expression_bytes(number, &size);

	if (size != 2U + loads || bytes[0] < DW_OP_breg0 || bytes[0] > DW_OP_breg31 ||
	    bytes[1] >> SLEB_BITS || (loads && bytes[2] != DW_OP_deref))
		return false;
	*address = value_add(view->program, *reg_value(view, bytes[0] - DW_OP_breg0),
			     sign_extend(bytes[1], SLEB_BITS));
	return true;
}

static bool spell_expression(const struct view *view, const struct slot *slot, bool loads,
			     int64_t *number)
{
	const unsigned bases[] = { view->program->fp, view->program->sp };

	for (size_t i = 0; i < G_N_ELEMENTS(bases); i++) {
		const struct value *base = reg_value(view, bases[i]);
		int64_t offset = (int64_t)((uint64_t)slot->offset - (uint64_t)base->offset);
		uint8_t bytes[] = { DW_OP_breg0 + bases[i], offset & (BIT(SLEB_BITS) - 1),
				    DW_OP_deref };

		if (base->kind == VALUE_FLOATING && base->origin == slot->frame &&
		    offset == sign_extend(offset, SLEB_BITS)) {
			*number = expression_intern(bytes, 2 + loads);
			return true;
		}
	}
	return false;
}

static enum truth check_cfa(const struct view *view, const struct unwind_rule *rule)
{
	const struct program *program = view->program;
	const struct value *base = reg_value(view, rule->cfa_column);
	struct value value;

	if (rule->cfa_by_expression) {
		if (!parse_expression(view, rule->cfa_offset, true, &value))
			return IS_BEYOND_US;
		return is_saved_at(view, &value, program->sp);
	}
	/* Code that is about to resume another context may describe that one. */
	if (view->trace->outcome.opaque && !is_on_stack(program, base) &&
	    rule->cfa_column != program->sp && rule->cfa_column != program->fp)
		return IS_BEYOND_US;
	value = value_add(program, *base, rule->cfa_offset);
	return is_entry_value(&value, program->sp);
}

/* Does @place, as the rule of column @own, give the entry value of @column? */
static enum truth check_place(const struct view *view, const struct place *place, unsigned own,
			      unsigned column)
{
	struct value address;

	switch (place->kind) {
	case PLACE_DEFAULT:
		return is_entry_value(reg_value(view, own), column);
	case PLACE_REGISTER:
		return is_entry_value(reg_value(view, place->value), column);
	case PLACE_OFFSET:
		address = value_add(view->program, entry_value(view->program->sp), place->value);
		return is_saved_at(view, &address, column);
	case PLACE_EXPRESSION:
		if (!parse_expression(view, place->value, false, &address))
			return IS_BEYOND_US;
		return is_saved_at(view, &address, column);
	case PLACE_UNDEFINED:
	case PLACE_LOST:
		return column == view->trace->return_column ? IS_BEYOND_US : IS_TRUE;
	default:
		return IS_BEYOND_US;
	}
}

static bool count_from(const struct view *view, unsigned reg, struct unwind_rule *rule)
{
	const struct value *base = reg_value(view, reg);

	if (!is_by_cfa(view->program, base))
		return false;
	rule->cfa_by_expression = false;
	rule->cfa_column = reg;
	rule->cfa_offset = (int64_t)-(uint64_t)base->offset;
	return true;
}

static bool find_cfa(const struct view *view, struct unwind_rule *rule)
{
	const struct program *program = view->program;
	const struct slot *slot;

	if (view->trace->outcome.restores_sp && !view->trace->entered &&
	    rule->cfa_column != program->sp && count_from(view, program->fp, rule))
		return true;
	if (count_from(view, program->sp, rule) || count_from(view, program->fp, rule))
		return true;
	slot = saved_slot(program, view->state, program->sp);
	if (slot && spell_expression(view, slot, true, &rule->cfa_offset)) {
		rule->cfa_by_expression = true;
		rule->cfa_column = 0;
		return true;
	}
	for (unsigned reg = 0; reg < program->isa->registers; reg++)
		if (count_from(view, reg, rule))
			return true;
	return false;
}

static bool in_slot(const struct view *view, const struct slot *slot, struct place *place)
{
	*place = (struct place){ slot->frame ? PLACE_EXPRESSION : PLACE_OFFSET, slot->offset };
	return !slot->frame || spell_expression(view, slot, false, &place->value);
}

/*
 * Between its save and its restore a register is sought in its slot, which holds on any path that
 * was not seen. A fragment's entries save different registers and then share their code, so there a
 * live register comes first.
 */
static bool find_place(const struct view *view, unsigned column, struct place *place)
{
	const struct state *state = view->state;
	const struct slot *slot = saved_slot(view->program, state, column);
	bool live = is_live(view, column);

	if (slot &&
	    !(live && (slot->restored || view->trace->function->manner == MANNER_FRAGMENT)) &&
	    in_slot(view, slot, place))
		return true;
	*place = (struct place){ PLACE_DEFAULT, 0 };
	if (live && column < REG_TRAP_PC)
		return true;
	for (unsigned reg = 0; reg < view->program->isa->registers; reg++) {
		if (is_entry_value(reg_value(view, reg), column)) {
			*place = (struct place){ PLACE_REGISTER, reg };
			return true;
		}
	}
	for (slot = state->slots; slot < state->slots + state->slot_count; slot++)
		if (is_entry_value(&slot->value, column) && is_stack_slot(slot) &&
		    is_in_red_zone(view, slot))
			return in_slot(view, slot, place);
	return live;
}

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

static struct view view_of(const struct trace *trace, const struct state *state, uint64_t lost)
{
	struct view view = { trace, trace->program, state, lost, lost != 0 };
	struct place place;

	/*
	 * A return address with no safer place is good until the call, and a walk knows that the
	 * call uses up the link register. Code that returns through any other must know that it
	 * lasts.
	 */
	if (lost && !find_place(&view, trace->return_column, &place))
		for_each_column(reg, lost)
			if (is_entry_value(&state->regs[reg], trace->return_column) &&
			    (reg == trace->program->link || trace->outcome.may_return))
				view.lost &= ~BIT(reg);
	return view;
}

/* The column of @rule that recovers the entry value of @column. */
static unsigned column_in(const struct view *view, const struct unwind_rule *rule, unsigned column)
{
	return column == view->trace->return_column ? rule->return_column : column;
}

/* Such rules are written on purpose, and speak of more than a call. */
static bool is_deliberate(const struct program *program, const struct unwind_rule *rule)
{
	return rule->trap || rule->partial || rule->columns[program->sp].kind != PLACE_DEFAULT;
}

/* Sets @wrong to the columns that fail, with SP's for the CFA. False if the rule is beyond us. */
static bool check(const struct view *view, const struct unwind_rule *rule, uint64_t *wrong)
{
	enum truth truth =
		is_deliberate(view->program, rule) ? IS_BEYOND_US : check_cfa(view, rule);

	*wrong = truth == IS_FALSE ? BIT(view->program->sp) : 0;
	for_each_column(column, view->state->tracked) {
		unsigned own = column_in(view, rule, column);

		if (truth == IS_BEYOND_US)
			break;
		truth = check_place(view, &rule->columns[own], own, column);
		*wrong |= truth == IS_FALSE ? BIT(column) : 0;
	}
	return truth != IS_BEYOND_US;
}

bool cfi_agrees(const struct trace *trace, uint64_t address, const struct state *state)
{
	const struct unwind_rule *stated = program_rule(trace->program, address);
	struct view view = view_of(trace, state, 0);
	uint64_t wrong;

	return stated && check(&view, stated, &wrong) && !wrong;
}

bool cfi_contradicts(const struct trace *trace, uint64_t address, const struct state *state)
{
	const struct unwind_rule *stated = program_rule(trace->program, address);
	struct view view = view_of(trace, state, 0);

	return stated && !is_deliberate(trace->program, stated) && !stated->cfa_by_expression &&
	       is_by_cfa(trace->program, reg_value(&view, stated->cfa_column)) &&
	       check_cfa(&view, stated) == IS_FALSE;
}

/* Drops what is stale, so that a repaired row is one that the table has already. */
static void tidy(const struct view *view, struct unwind_rule *rule)
{
	const struct value *sp = reg_value(view, view->program->sp);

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
	rule->columns[program->sp] = (struct place){ PLACE_OFFSET, program->isa->trap_sp };
	rule->columns[target->status_column] =
		(struct place){ PLACE_OFFSET, program->isa->trap_status };
	return mend(view, all & ~BIT(target->pc_column), rule);
}

bool plainest_rule(const struct trace *trace, const struct state *state, uint64_t lost,
		   struct unwind_rule *rule)
{
	struct view view = view_of(trace, state, lost);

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
	struct view view = view_of(trace, state, lost);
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
	if (!check(&view, stated, &wrong))
		return VERDICT_NONE;
	if (!wrong)
		return VERDICT_TRUE;
	*rule = *stated;
	if (!mend(&view, wrong, rule))
		return VERDICT_NONE;
	tidy(&view, rule);
	return VERDICT_FALSE;
}
