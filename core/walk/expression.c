// SPDX-License-Identifier: MIT
/* DWARF expressions: the operations of DWARF 5, 2.5, that 6.4.2 allows in CFI. */
#include "../base/reader.h"
#include "step.h"

#define MAX_OPERATIONS 1000
#define MAX_VALUES     16

enum {
	DW_OP_addr = 0x03,
	DW_OP_deref = 0x06,
	DW_OP_const1u = 0x08, /* then 1s, 2u, 2s, 4u, 4s and 8u */
	DW_OP_const8s = 0x0f,
	DW_OP_constu = 0x10,
	DW_OP_consts = 0x11,
	DW_OP_dup = 0x12,
	DW_OP_drop = 0x13,
	DW_OP_over = 0x14,
	DW_OP_pick = 0x15,
	DW_OP_swap = 0x16,
	DW_OP_rot = 0x17,
	DW_OP_xderef = 0x18,
	DW_OP_abs = 0x19,
	DW_OP_and = 0x1a,
	DW_OP_div = 0x1b,
	DW_OP_minus = 0x1c,
	DW_OP_mod = 0x1d,
	DW_OP_mul = 0x1e,
	DW_OP_neg = 0x1f,
	DW_OP_not = 0x20,
	DW_OP_or = 0x21,
	DW_OP_plus = 0x22,
	DW_OP_plus_uconst = 0x23,
	DW_OP_shl = 0x24,
	DW_OP_shr = 0x25,
	DW_OP_shra = 0x26,
	DW_OP_xor = 0x27,
	DW_OP_bra = 0x28,
	DW_OP_eq = 0x29,
	DW_OP_ge = 0x2a,
	DW_OP_gt = 0x2b,
	DW_OP_le = 0x2c,
	DW_OP_lt = 0x2d,
	DW_OP_ne = 0x2e,
	DW_OP_skip = 0x2f,
	DW_OP_lit0 = 0x30,
	DW_OP_reg0 = 0x50,
	DW_OP_breg0 = 0x70,
	DW_OP_regx = 0x90,
	DW_OP_bregx = 0x92,
	DW_OP_deref_size = 0x94,
	DW_OP_xderef_size = 0x95,
	DW_OP_nop = 0x96,
};

/* Like the reader, it keeps its first error and carries on harmlessly. */
struct machine {
	struct reader code;
	const uint8_t *first;
	unsigned depth;
	stop_t stop;
	unspool_addr stack[MAX_VALUES];
};

static void machine_fail(struct machine *m, stop_t why)
{
	if (!m->stop)
		m->stop = why;
}

static void expr_push(struct machine *m, unspool_addr value)
{
	if (m->depth < MAX_VALUES)
		m->stack[m->depth++] = value;
	else
		machine_fail(m, UNSPOOL_STOP_EXPRESSION_DEPTH);
}

static unspool_addr expr_peek(struct machine *m, unsigned below_top)
{
	if (below_top < m->depth)
		return m->stack[m->depth - 1 - below_top];
	machine_fail(m, UNSPOOL_STOP_BAD_EXPRESSION);
	return 0;
}

static unspool_addr expr_pop(struct machine *m)
{
	unspool_addr value = expr_peek(m, 0);

	m->depth -= m->depth != 0;
	return value;
}

/* Sinks the top value below the @count under it. */
static void expr_sink(struct machine *m, unsigned count)
{
	unspool_addr top = expr_peek(m, 0), *slot;

	expr_peek(m, count);
	if (m->stop)
		return;
	for (slot = &m->stack[m->depth - 1]; count--; slot--) {
		slot[0] = slot[-1];
		slot[-1] = top;
	}
}

static bool is_negative(unspool_addr value)
{
	return (signed_addr)value < 0;
}

static unspool_addr magnitude(unspool_addr value)
{
	return is_negative(value) ? -value : value;
}

static unspool_addr shift_right(unspool_addr value, unspool_addr count)
{
	return count < WORD_BITS ? value >> count : 0;
}

/* Division and comparisons are signed, and the remainder is not. */
static unspool_addr binary_operation(struct machine *m, uint8_t opcode)
{
	unspool_addr b = expr_pop(m), a = expr_pop(m), result;

	switch (opcode) {
	case DW_OP_and:
		return a & b;
	case DW_OP_or:
		return a | b;
	case DW_OP_xor:
		return a ^ b;
	case DW_OP_plus:
		return a + b;
	case DW_OP_minus:
		return a - b;
	case DW_OP_mul:
		return multiply(a, b);
	case DW_OP_shl:
		return b < WORD_BITS ? a << b : 0;
	case DW_OP_shr:
		return shift_right(a, b);
	case DW_OP_shra:
		return is_negative(a) ? ~shift_right(~a, b) : shift_right(a, b);
	case DW_OP_eq:
		return a == b;
	case DW_OP_ne:
		return a != b;
	case DW_OP_ge:
		return (signed_addr)a >= (signed_addr)b;
	case DW_OP_gt:
		return (signed_addr)a > (signed_addr)b;
	case DW_OP_le:
		return (signed_addr)a <= (signed_addr)b;
	case DW_OP_lt:
		return (signed_addr)a < (signed_addr)b;
	case DW_OP_div:
		if (!b)
			break;
		result = magnitude(a);
		result = divide(&result, magnitude(b));
		return is_negative(a ^ b) ? -result : result;
	case DW_OP_mod:
		if (!b)
			break;
		divide(&a, b);
		return a;
	}
	machine_fail(m, UNSPOOL_STOP_BAD_EXPRESSION);
	return 0;
}

static void expr_branch(struct machine *m, bool taken)
{
	unspool_addr distance = sign_extend(read_fixed(&m->code, 2), 16);

	if (!taken || !reader_ok(&m->code))
		return;
	distance += (unspool_addr)(m->code.at - m->first);
	m->code.at = m->first;
	reader_take(&m->code, distance);
}

/* Leaves the address on the stack if it cannot be read. */
static void dereference(struct machine *m, const struct unspool_cursor *cursor, uint8_t opcode)
{
	unsigned size = opcode >= DW_OP_deref_size ? read_u8(&m->code) : UNSPOOL_ADDR_SIZE;
	unspool_addr address = expr_pop(m), value = 0;

	if (opcode == DW_OP_xderef || opcode == DW_OP_xderef_size)
		expr_pop(m); /* the address space, of which there is one */
	if (!size || size > UNSPOOL_ADDR_SIZE)
		machine_fail(m, UNSPOOL_STOP_BAD_EXPRESSION);
	if (!m->stop && !unspool_read(cursor->space, address, &value, size))
		machine_fail(m, UNSPOOL_STOP_BAD_READ);
	expr_push(m, m->stop ? address : value);
}

/* DW_OP_reg names a place and is out of place in CFI, but is found there, meaning its value. */
static void push_register(struct machine *m, const struct unspool_cursor *cursor, uint8_t opcode)
{
	bool has_offset = opcode >= DW_OP_breg0 && opcode != DW_OP_regx;
	unspool_addr reg = opcode >= DW_OP_regx ? read_uleb(&m->code) : (opcode - DW_OP_reg0) & 31U;
	unspool_addr value = 0;

	if (!gate_column(cursor, &cursor->regs, column_of(reg), &value))
		machine_fail(m, UNSPOOL_STOP_LOST_REGISTER);
	expr_push(m, has_offset ? value + read_sleb(&m->code) : value);
}

static unspool_addr read_constant(struct reader *code, uint8_t opcode)
{
	unsigned size = 1U << (opcode - DW_OP_const1u) / 2;
	unspool_addr value = read_fixed(code, size);

	return opcode & 1 ? sign_extend(value, 8 * size) : value;
}

/* The operations that end by pushing one value. */
static unspool_addr expr_compute(struct machine *m, const struct unspool_cursor *cursor,
				 uint8_t opcode)
{
	if (opcode >= DW_OP_lit0 && opcode < DW_OP_reg0)
		return opcode - (unspool_addr)DW_OP_lit0;
	if (opcode >= DW_OP_const1u && opcode <= DW_OP_const8s)
		return read_constant(&m->code, opcode);

	switch (opcode) {
	case DW_OP_addr:
		return read_fixed(&m->code, UNSPOOL_ADDR_SIZE) + cursor->module->bias;
	case DW_OP_constu:
	case DW_OP_consts:
		return read_leb(&m->code, opcode == DW_OP_consts);
	case DW_OP_dup:
		return expr_peek(m, 0);
	case DW_OP_over:
		return expr_peek(m, 1);
	case DW_OP_pick:
		return expr_peek(m, read_u8(&m->code));
	case DW_OP_abs:
		return magnitude(expr_pop(m));
	case DW_OP_neg:
		return -expr_pop(m);
	case DW_OP_not:
		return ~expr_pop(m);
	case DW_OP_plus_uconst:
		return expr_pop(m) + read_uleb(&m->code);
	default:
		return binary_operation(m, opcode);
	}
}

static void expr_operate(struct machine *m, const struct unspool_cursor *cursor, uint8_t opcode)
{
	switch (opcode) {
	case DW_OP_nop:
		break;
	case DW_OP_drop:
		expr_pop(m);
		break;
	case DW_OP_swap:
	case DW_OP_rot:
		expr_sink(m, opcode == DW_OP_swap ? 1 : 2);
		break;
	case DW_OP_skip:
	case DW_OP_bra:
		expr_branch(m, opcode == DW_OP_skip || expr_pop(m));
		break;
	case DW_OP_deref:
	case DW_OP_deref_size:
	case DW_OP_xderef:
	case DW_OP_xderef_size:
		dereference(m, cursor, opcode);
		break;
	default:
		if ((opcode >= DW_OP_reg0 && opcode <= DW_OP_regx) || opcode == DW_OP_bregx)
			push_register(m, cursor, opcode);
		else
			expr_push(m, expr_compute(m, cursor, opcode));
	}
}

INTERNAL NOINLINE stop_t evaluate(const struct unspool_cursor *cursor, const struct rule *rule,
				  unspool_addr offset, bool seeded, unspool_addr *value)
{
	struct machine m;

	reader_open(&m.code, rule->table, (size_t)offset);
	offset = read_uleb(&m.code);
	reader_split(&m.code, offset, &m.code);
	m.first = m.code.at;
	m.stack[0] = *value;
	m.depth = seeded;
	m.stop = 0;

	for (unsigned budget = MAX_OPERATIONS; !m.stop && reader_left(&m.code); budget--) {
		if (!budget)
			return UNSPOOL_STOP_EXPRESSION_STEPS;
		expr_operate(&m, cursor, read_u8(&m.code));
	}
	*value = expr_pop(&m);
	return reader_ok(&m.code) ? m.stop : UNSPOOL_STOP_BAD_EXPRESSION;
}
