// SPDX-License-Identifier: MIT
/*
 * Running instructions on a state. As the ABI requires, neither a callee nor a store through an
 * unknown pointer is taken to change a saved register.
 */
#include "state.h"

/* Beyond this, slots are kept for saved registers alone. */
#define MAX_SPARE_SLOTS 20
#define MAX_CASES	0x10000

static const struct value unknown;

void state_init(const struct program *program, struct state *state, uint64_t tracked)
{
	memset(state, 0, offsetof(struct state, slots));
	state->compared = REG_ZERO;
	state->tracked = tracked;
	state->regs[REG_ZERO] = constant(0);
	for_each_column(reg, all_registers(program) | BIT(REG_TRAP_PC) | BIT(REG_TRAP_STATUS))
		state->regs[reg] = entry_value(reg);
}

void state_set(const struct program *program, struct state *state, unsigned reg, struct value value,
	       uint64_t address)
{
	if (reg >= REG_ZERO)
		return;
	if (reg == program->sp && !is_on_stack(program, &value) &&
	    !(state->names_loads && (value.kind == VALUE_ENTRY || value.kind == VALUE_LOADED)))
		value = (struct value){ .kind = VALUE_FLOATING, .origin = address + 1 };
	if (reg == state->compared || (reg == state->against_reg && reg != REG_TEMP))
		state->compared = REG_ZERO;
	state->regs[reg] = value;
}

static const struct slot *find_slot(const struct state *state, uint64_t frame, int64_t offset)
{
	for (unsigned i = 0; i < state->slot_count; i++)
		if (state->slots[i].offset == offset && state->slots[i].frame == frame)
			return &state->slots[i];
	return NULL;
}

static bool is_followed(const struct value *address)
{
	return address->kind == VALUE_ENTRY || address->kind == VALUE_FLOATING;
}

const struct slot *state_slot(const struct program *program, const struct state *state,
			      const struct value *address)
{
	return is_followed(address) ? find_slot(state, frame_of(program, address), address->offset)
				    : NULL;
}

bool is_popped(const struct program *program, const struct state *state, const struct slot *slot)
{
	const struct value *sp = &state->regs[program->sp];

	return is_on_stack(program, sp) && slot->frame == frame_of(program, sp) &&
	       slot->offset < sp->offset;
}

static void drop_slot(struct state *state, unsigned index)
{
	memmove(&state->slots[index], &state->slots[index + 1],
		(--state->slot_count - index) * sizeof(struct slot));
}

static void store(const struct program *program, struct state *state, const struct value *address,
		  unsigned size, struct value value)
{
	uint64_t frame = frame_of(program, address);

	if (!is_followed(address))
		return;
	state->names_loads = false;
	for (unsigned i = state->slot_count; i--;) {
		uint64_t distance = (uint64_t)state->slots[i].offset - (uint64_t)address->offset;

		if (state->slots[i].frame == frame &&
		    (distance < size || -distance < program->word))
			drop_slot(state, i);
	}
	if (size != program->word || value.kind == VALUE_UNKNOWN)
		return;
	if (is_on_stack(program, address)
		    ? state->slot_count < (is_tracked(state, &value) ? MAX_SLOTS : MAX_SPARE_SLOTS)
		    : state->slot_count < MAX_SPARE_SLOTS && is_tracked(state, &value))
		state->slots[state->slot_count++] =
			(struct slot){ frame, address->offset, value, false };
}

static struct value load(const struct program *program, struct state *state,
			 const struct value *address, const struct op *op)
{
	const struct slot *slot = state_slot(program, state, address);

	if (!is_followed(address))
		return value_at(program, address, op->size);
	if ((unsigned)ABS(op->size) != program->word)
		return unknown;
	if (!slot && state->names_loads && address->kind == VALUE_ENTRY)
		return (struct value){ .kind = VALUE_LOADED,
				       .origin = address->origin,
				       .offset = address->offset };
	if (!slot)
		return unknown;
	state->slots[slot - state->slots].restored |= is_entry_value(&slot->value, op->reg);
	return slot->value;
}

void state_push(const struct program *program, struct state *state, struct value value)
{
	struct value *sp = &state->regs[program->sp];

	*sp = value_add(program, *sp, -(int64_t)program->word);
	store(program, state, sp, program->word, value);
}

/* Returns what is read. Setting or clearing bits of the status leaves its privilege level. */
static struct value access_system(struct state *state, const struct insn *insn)
{
	unsigned reg = insn->system == SYSTEM_PC ? REG_TRAP_PC : REG_TRAP_STATUS;
	uint16_t *number = &state->system_numbers[reg - REG_TRAP_PC];
	struct value old = state->regs[reg];

	if ((insn->system != SYSTEM_PC && insn->system != SYSTEM_STATUS) ||
	    (*number && *number != insn->system_number))
		return unknown;
	*number = insn->system_number;
	if (insn->system_from < REG_TEMP || (insn->system_from == REG_OTHER && reg == REG_TRAP_PC))
		state->regs[reg] = state->regs[insn->system_from];
	return old;
}

void state_execute(const struct program *program, struct state *state, const struct insn *insn)
{
	struct value system = insn->system ? access_system(state, insn) : unknown;

	if (insn->sets_flags)
		state->compared = REG_ZERO;
	if (!insn->pads)
		state->pause = 0;
	for (const struct op *op = insn->ops; op < insn->ops + insn->op_count; op++) {
		struct value value = value_of(program, state, op);

		if (op->kind == OP_STORE) {
			store(program, state, &value, ABS(op->size), state->regs[op->reg]);
		} else if (op->kind == OP_COMPARE) {
			state->compared = op->reg;
			state->against = value;
			state->against_reg = op->base < REG_TEMP ? op->base : REG_ZERO;
		} else {
			if (op->kind == OP_LOAD)
				value = load(program, state, &value, op);
			state_set(program, state, op->reg, value, insn->address);
		}
	}
	for_each_column(reg, insn->clobbers)
		state_set(program, state, reg, unknown, insn->address);
	if (insn->system)
		state_set(program, state, insn->system_to, system, insn->address);
}

/*
 * A callee may change any local variable. A function that realigns its stack saves the CFA, and a
 * trap stub may save SP as it is within its own frame.
 */
static bool outlasts_calls(const struct program *program, const struct state *state,
			   const struct slot *slot)
{
	return is_stack_slot(slot) && !is_popped(program, state, slot) &&
	       (is_tracked(state, &slot->value) || is_entry_value(&slot->value, program->sp) ||
		(state->tracked & BIT(REG_TRAP_PC) && is_by_cfa(program, &slot->value)));
}

void state_call(const struct program *program, struct state *state, uint64_t lost)
{
	for_each_column(reg, lost)
		state->regs[reg] = unknown;
	for (unsigned i = state->slot_count; i--;)
		if (!outlasts_calls(program, state, &state->slots[i]))
			drop_slot(state, i);
	state->compared = REG_ZERO;
}

static void bound(const struct program *program, struct state *state, struct value *value,
		  uint64_t count)
{
	if (!count || is_tracked(state, value) || is_on_stack(program, value))
		return;
	if (value->kind != VALUE_RANGE || value->shift || value->offset || value->count > count)
		*value = (struct value){ .kind = VALUE_RANGE, .count = count };
}

static bool is_small(const struct value *value)
{
	return value->kind == VALUE_CONSTANT && (uint64_t)value->offset < MAX_CASES;
}

bool state_assume(const struct program *program, struct state *state, enum condition condition)
{
	struct value *left = &state->regs[state->compared];
	const struct value *right = &state->against;
	bool below = condition == IF_BELOW || condition == IF_NOT_ABOVE;
	bool above = condition == IF_ABOVE || condition == IF_NOT_BELOW;
	bool or_equal = condition == IF_NOT_ABOVE || condition == IF_NOT_BELOW;
	bool two_registers = state->against_reg != REG_ZERO;

	if (state->compared >= REG_TEMP)
		return true;

	/* Either may be the index of a table, which must not be read out of its bounds. */
	if (two_registers && is_small(left) && is_small(right) && (below || above))
		return left->offset == right->offset ? or_equal
						     : below == (left->offset < right->offset);
	if (below && is_small(right))
		bound(program, state, left, right->offset + or_equal);
	else if (above && two_registers && is_small(left))
		bound(program, state, &state->regs[state->against_reg], left->offset + or_equal);

	/* A loop that probes the stack ends when SP meets a limit. */
	if (condition == IF_EQUAL && state->compared == program->sp && is_on_stack(program, right))
		*left = *right;
	else if (condition == IF_EQUAL && state->against_reg == program->sp &&
		 is_on_stack(program, left))
		state->regs[program->sp] = *left;
	return true;
}

bool state_meet(const struct program *program, struct state *state, const struct state *other)
{
	bool changed = false;

	for_each_column(reg, all_registers(program) | BIT(REG_TRAP_PC) | BIT(REG_TRAP_STATUS)) {
		if (!state->regs[reg].kind || value_equal(&state->regs[reg], &other->regs[reg]))
			continue;
		state->regs[reg] = unknown;
		changed = true;
	}
	for (unsigned i = state->slot_count; i--;) {
		const struct slot *slot = &state->slots[i];
		const struct slot *same = find_slot(other, slot->frame, slot->offset);

		if (same && value_equal(&same->value, &slot->value))
			continue;
		drop_slot(state, i);
		changed = true;
	}
	if (state->compared != REG_ZERO &&
	    (state->compared != other->compared || state->against_reg != other->against_reg ||
	     !value_equal(&state->against, &other->against))) {
		state->compared = REG_ZERO;
		changed = true;
	}
	if (state->names_loads && !other->names_loads) {
		state->names_loads = false;
		changed = true;
	}
	if (state->pause && !other->pause) {
		state->pause = 0;
		changed = true;
	}
	return changed;
}

uint64_t state_unchanged(const struct program *program, const struct state *state)
{
	uint64_t mask = 0;

	for (unsigned reg = 0; reg < program->isa->registers; reg++)
		mask |= is_entry_value(&state->regs[reg], reg) ? BIT(reg) : 0;
	return mask;
}
