// SPDX-License-Identifier: MIT
/*
 * Compares a rule with a state. Many rules may be true at once: the CFA can be had from SP or the
 * frame pointer, and a register can be both saved and live. So a part of a rule is false only if
 * the place that it names lacks the value, and another place is known to have it.
 */
#include "../dwarf/opcodes.h"
#include "view.h"

const struct value *view_value(const struct view *view, uint64_t reg)
{
	static const struct value unknown;

	bool exists =
		reg < view->program->isa->registers || (reg >= REG_TRAP_PC && reg < STATE_REGS);

	return exists && !(view->lost & BIT(reg)) ? &view->state->regs[reg] : &unknown;
}

bool is_live(const struct view *view, unsigned column)
{
	return is_entry_value(view_value(view, column), column);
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
	*address = value_add(view->program, *view_value(view, bytes[0] - DW_OP_breg0),
			     sign_extend(bytes[1], SLEB_BITS));
	return true;
}

static bool spell_expression(const struct view *view, const struct slot *slot, bool loads,
			     int64_t *number)
{
	const unsigned bases[] = { view->program->fp, view->program->sp };

	for (size_t i = 0; i < G_N_ELEMENTS(bases); i++) {
		const struct value *base = view_value(view, bases[i]);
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

enum truth check_cfa(const struct view *view, const struct unwind_rule *rule)
{
	const struct program *program = view->program;
	const struct value *base = view_value(view, rule->cfa_column);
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

enum truth check_place(const struct view *view, const struct place *place, unsigned own,
		       unsigned column)
{
	struct value address;

	switch (place->kind) {
	case PLACE_DEFAULT:
		return is_entry_value(view_value(view, own), column);
	case PLACE_REGISTER:
		return is_entry_value(view_value(view, place->value), column);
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
	const struct value *base = view_value(view, reg);

	if (!is_by_cfa(view->program, base))
		return false;
	rule->cfa_by_expression = false;
	rule->cfa_column = reg;
	rule->cfa_offset = (int64_t)-(uint64_t)base->offset;
	return true;
}

bool find_cfa(const struct view *view, struct unwind_rule *rule)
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
bool find_place(const struct view *view, unsigned column, struct place *place)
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
		if (is_entry_value(view_value(view, reg), column)) {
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
 * A return address with no safer place is good until the call, and a walk knows that the call uses
 * up the link register. CFI that keeps it in any other says that the callee leaves that alone.
 */
struct view view_of(const struct trace *trace, const struct state *state, uint64_t lost,
		    const struct unwind_rule *stated)
{
	struct view view = { trace, trace->program, state, lost, lost != 0 };
	uint64_t lasting = BIT(trace->program->link);
	struct place place;

	if (!lost || find_place(&view, trace->return_column, &place))
		return view;
	if (stated) {
		place = stated->columns[stated->return_column];
		if (place.kind == PLACE_DEFAULT || place.kind == PLACE_REGISTER)
			lasting |= BIT(place.kind ? place.value : stated->return_column);
	}
	for_each_column(reg, lost & lasting)
		if (is_entry_value(&state->regs[reg], trace->return_column))
			view.lost &= ~BIT(reg);
	return view;
}

/* The column of @rule that recovers the entry value of @column. */
static unsigned column_in(const struct view *view, const struct unwind_rule *rule, unsigned column)
{
	return column == view->trace->return_column ? rule->return_column : column;
}

bool is_deliberate(const struct program *program, const struct unwind_rule *rule)
{
	return rule->trap || rule->partial || rule->columns[program->sp].kind != PLACE_DEFAULT;
}

bool check_rule(const struct view *view, const struct unwind_rule *rule, uint64_t *wrong)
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
	struct view view = view_of(trace, state, 0, NULL);
	uint64_t wrong;

	return stated && check_rule(&view, stated, &wrong) && !wrong;
}

bool cfi_contradicts(const struct trace *trace, uint64_t address, const struct state *state)
{
	const struct unwind_rule *stated = program_rule(trace->program, address);
	struct view view = view_of(trace, state, 0, NULL);

	return stated && !is_deliberate(trace->program, stated) && !stated->cfa_by_expression &&
	       is_by_cfa(trace->program, view_value(&view, stated->cfa_column)) &&
	       check_cfa(&view, stated) == IS_FALSE;
}
