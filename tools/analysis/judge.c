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

	return reg < view->program->isa->registers && !(view->lost & BIT(reg))
		       ? &view->state->regs[reg]
		       : &unknown;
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
		if (is_entry_value(&slot->value, column) && !is_popped(program, state, slot))
			return slot;
	return NULL;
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
	const struct slot *slot =
		is_on_stack(view->program, address) ? state_slot(view->state, address) : NULL;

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

	if (view->trace->outcome.restores_sp && !view->trace->trap &&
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
	if (live)
		return true;
	for (unsigned reg = 0; reg < view->program->isa->registers; reg++) {
		*place = (struct place){ PLACE_REGISTER, reg };
		if (is_entry_value(reg_value(view, reg), column))
			return true;
	}
	for (slot = state->slots; slot < state->slots + state->slot_count; slot++)
		if (is_entry_value(&slot->value, column) && is_in_red_zone(view, slot))
			return in_slot(view, slot, place);
	return false;
}

/* A register that is nowhere may be merely out of sight, unless the code never gives it back. */
static bool is_gone(const struct view *view, unsigned column)
{
	const struct trace *trace = view->trace;

	return !trace->outcome.may_return ||
	       (trace->function->manner == MANNER_FRAGMENT && trace->outcome.returns &&
		!(trace->outcome.keeps & BIT(column)) && column != trace->return_column);
}

static struct view view_of(const struct trace *trace, const struct state *state, uint64_t lost)
{
	struct view view = { trace, trace->program, state, lost, lost != 0 };
	struct place place;

	/* A return address with no safer place is good until the call, and a walk knows if it
	 * lasts. */
	if (lost && !find_place(&view, trace->return_column, &place))
		for_each_column(reg, lost)
			if (is_entry_value(&state->regs[reg], trace->return_column))
				view.lost &= ~BIT(reg);
	return view;
}

/* The column of @rule that recovers the entry value of @column. */
static unsigned column_in(const struct view *view, const struct unwind_rule *rule, unsigned column)
{
	return column == view->trace->return_column ? rule->return_column : column;
}

/* Such rules are written on purpose, and speak of more than a call. */
static bool is_deliberate(const struct view *view, const struct unwind_rule *rule)
{
	return rule->trap || rule->partial ||
	       rule->columns[view->program->sp].kind != PLACE_DEFAULT;
}

/* Sets @wrong to the columns that fail, with SP's for the CFA. False if the rule is beyond us. */
static bool check(const struct view *view, const struct unwind_rule *rule, uint64_t *wrong)
{
	enum truth truth = is_deliberate(view, rule) ? IS_BEYOND_US : check_cfa(view, rule);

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

		if (find_place(view, column, place)) {
			mended |= BIT(column);
			continue;
		}
		if (column == return_column && !is_gone(view, column))
			return 0;
		*place =
			(struct place){ column == return_column ? PLACE_LOST : PLACE_UNDEFINED, 0 };
		mended |= is_gone(view, column) ? BIT(column) : 0;
	}
	return mended;
}

static bool derive(const struct view *view, struct unwind_rule *rule)
{
	const struct program *program = view->program;
	const struct target *target = program->image->target;
	uint64_t all = view->state->tracked | BIT(program->sp);

	*rule = (struct unwind_rule){ .cfa_column = program->fp,
				      .return_column = target->pc_column };
	if (!view->trace->trap)
		return mend(view, all, rule);

	/* A handler may change where the trap returns to, and that is then the truth. */
	rule->trap = true;
	rule->columns[target->pc_column] = (struct place){ PLACE_OFFSET, -(int64_t)program->word };
	rule->columns[program->sp] = (struct place){ PLACE_OFFSET, program->isa->trap_sp };
	rule->columns[target->status_column] =
		(struct place){ PLACE_OFFSET, program->isa->trap_status };
	return mend(view, all & ~BIT(target->pc_column), rule);
}

/*
 * A handler that nobody calls, and that returns to a PC in a system register, has no return address
 * that a rule could name. Compilers describe it as if it had been called.
 */
static bool lacks_return_address(const struct trace *trace)
{
	return trace->function->manner == MANNER_TRAP && !trace->trap &&
	       trace->function->proof != PROOF_CALLED;
}

enum verdict judge(const struct trace *trace, const struct state *state, uint64_t lost,
		   const struct unwind_rule *stated, struct unwind_rule *rule)
{
	struct view view = view_of(trace, state, lost);
	uint64_t wrong;

	if (lacks_return_address(trace) ||
	    (trace->outcome.switches &&
	     !is_by_cfa(trace->program, &state->regs[trace->program->sp])))
		return VERDICT_NONE;
	if (!stated || (trace->trap && !is_deliberate(&view, stated) &&
			stated->columns[stated->return_column].kind != PLACE_UNDEFINED))
		return derive(&view, rule) ? VERDICT_FALSE : VERDICT_NONE;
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
