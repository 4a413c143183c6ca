// SPDX-License-Identifier: MIT
/* Arithmetic on what is known of values: enough for frames, veneers and jump tables. */
#include "state.h"

/* A wider mask is more likely to be a cast than the bound of a switch. */
#define MAX_INDEX_MASK 0x7f

static const struct value unknown;

static bool is_series(const struct value *value)
{
	return value->kind == VALUE_RANGE || value->kind == VALUE_TABLE;
}

static int64_t wrap(const struct program *program, uint64_t number)
{
	return sign_extend(number, 8 * program->word);
}

struct value value_add(const struct program *program, struct value value, int64_t number)
{
	if (value.kind == VALUE_UNKNOWN ||
	    ((value.kind == VALUE_IMPORT || value.kind == VALUE_LOADED) && number))
		return unknown;
	value.offset = wrap(program, (uint64_t)value.offset + (uint64_t)number);
	return value;
}

static struct value add(const struct program *program, struct value a, struct value b)
{
	if (b.kind == VALUE_CONSTANT)
		return value_add(program, a, b.offset);
	return a.kind == VALUE_CONSTANT ? value_add(program, b, a.offset) : unknown;
}

static struct value shift_left(const struct program *program, struct value value, unsigned shift)
{
	if (!shift)
		return value;
	if ((value.kind != VALUE_CONSTANT && !is_series(&value)) || value.shift + shift >= 64)
		return unknown;
	if (is_series(&value))
		value.shift += shift;
	value.offset = wrap(program, (uint64_t)value.offset << shift);
	return value;
}

static struct value shift_right(const struct program *program, struct value value, unsigned shift)
{
	if (value.kind == VALUE_CONSTANT)
		return constant(wrap(program, program_address(program, value.offset) >> shift));
	if (value.kind != VALUE_RANGE || value.offset || value.shift < shift ||
	    value.shift + g_bit_storage(value.count) > 8 * program->word)
		return unknown;
	value.shift -= shift;
	return value;
}

/* Is it a range of numbers from zero that fit in @width bits? */
static bool fits(const struct value *value, unsigned width)
{
	return value->kind == VALUE_RANGE && !value->offset &&
	       value->shift + g_bit_storage(value->count - 1) <= width;
}

static struct value mask(const struct program *program, struct value value, int64_t with)
{
	bool low_bits = with > 0 && !((uint64_t)with & ((uint64_t)with + 1));

	if (value.kind == VALUE_CONSTANT)
		return constant(wrap(program, value.offset & with));
	if (low_bits && fits(&value, g_bit_storage(with)))
		return value;
	if (low_bits && with <= MAX_INDEX_MASK)
		return (struct value){ .kind = VALUE_RANGE, .count = with + 1 };
	return unknown;
}

static struct value extend(const struct program *program, struct value value, int size)
{
	unsigned width = 8 * ABS(size);

	if (width >= 8 * program->word || fits(&value, width - (size < 0)))
		return value;
	if (value.kind == VALUE_CONSTANT)
		return constant(size < 0 ? sign_extend(value.offset, width)
					 : (int64_t)(value.offset & (BIT(width) - 1)));
	if (value.kind != VALUE_TABLE || value.shift || value.offset ||
	    ABS(value.item_size) > ABS(size))
		return unknown;
	if (ABS(value.item_size) == ABS(size))
		value.item_size = (int8_t)size;
	return value.item_size > 0 || size < 0 ? value : unknown;
}

struct value value_of(const struct program *program, const struct state *state, const struct op *op)
{
	struct value base = state->regs[op->base], index;

	switch (op->kind) {
	case OP_AND:
		return mask(program, base, op->imm);
	case OP_SHIFT_RIGHT:
		return shift_right(program, base, op->shift);
	case OP_EXTEND:
		return extend(program, base, op->size);
	}
	if (op->index == REG_ZERO)
		return value_add(program, base, op->imm);
	index = shift_left(program, state->regs[op->index], op->shift);
	if (op->kind != OP_SUBTRACT)
		return value_add(program, add(program, base, index), op->imm);
	if (index.kind != VALUE_CONSTANT)
		return unknown;
	return value_add(program, base, (int64_t)-(uint64_t)index.offset);
}

struct value value_at(const struct program *program, const struct value *address, int size)
{
	uint64_t at = program_address(program, address->offset);
	enum import import;
	int64_t number;

	if (address->kind == VALUE_RANGE)
		return (struct value){ .kind = VALUE_TABLE,
				       .item_size = (int8_t)size,
				       .item_shift = address->shift,
				       .count = address->count,
				       .origin = at };
	if (address->kind != VALUE_CONSTANT)
		return unknown;
	import = GPOINTER_TO_INT(g_hash_table_lookup(program->imports, &at));
	if (import)
		return (struct value){ .kind = VALUE_IMPORT, .origin = import };
	return program_read(program, at, size, &number) ? constant(wrap(program, number)) : unknown;
}

bool value_item(const struct program *program, const struct value *value, unsigned index,
		int64_t *item)
{
	*item = index;
	if (value->kind == VALUE_TABLE &&
	    !program_read(program, value->origin + ((uint64_t)index << value->item_shift),
			  value->item_size, item))
		return false;
	*item = (int64_t)(((uint64_t)*item << value->shift) + (uint64_t)value->offset);
	return true;
}
