// SPDX-License-Identifier: MIT
/* DWARF expressions: the operations of DWARF 5, 2.5, that 6.4.2 allows in CFI. */
#include "../base/reader.h"
#include "step.h"

#define MAX_OPERATIONS 1000
#define MAX_VALUES     16

#define COLUMN_VECTOR_LENGTH (COLUMN_NONE + 1)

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
	unspool_addr stack[MAX_VALUES];
	struct reader code;
	const uint8_t *first;
	uint16_t operations;
	uint8_t depth;
	uint8_t stop;
	uint8_t load_size; /* not zero: replace the top value by so many bytes from there */
	uint8_t column;	   /* not COLUMN_NONE: add this register to the top value */
};

static APART unspool_addr machine_fail(struct machine *m, stop_t why)
{
	if (!m->stop)
		m->stop = (uint8_t)why;
	return 0;
}

static void machine_push(struct machine *m, unspool_addr value)
{
	if (m->depth < MAX_VALUES)
		m->stack[m->depth++] = value;
	else
		machine_fail(m, UNSPOOL_STOP_EXPRESSION_DEPTH);
}

static unspool_addr machine_peek(struct machine *m, unsigned below_top)
{
	if (below_top < m->depth)
		return m->stack[m->depth - 1 - below_top];
	return machine_fail(m, UNSPOOL_STOP_BAD_EXPRESSION);
}

static unspool_addr machine_pop(struct machine *m)
{
	return m->depth ? m->stack[--m->depth] : machine_fail(m, UNSPOOL_STOP_BAD_EXPRESSION);
}

/* All ones if @value is negative. Then (value ^ sign) - sign negates it. */
static unspool_addr sign_of(unspool_addr value)
{
	return -(value >> (WORD_BITS - 1));
}

static unspool_addr magnitude(unspool_addr value)
{
	return (value ^ sign_of(value)) - sign_of(value);
}

static bool machine_compare(uint8_t opcode, signed_addr a, signed_addr b)
{
	enum {
		LESS = 1,
		EQUAL = 2,
		GREATER = 4
	};
	static const uint8_t holds_if[] = {
		EQUAL, EQUAL | GREATER, GREATER, LESS | EQUAL, LESS, LESS | GREATER,
	};

	return holds_if[opcode - DW_OP_eq] & LESS << ((a >= b) + (a > b));
}

/* Division and comparisons are signed, and the remainder is not. */
static unspool_addr binary_operation(struct machine *m, uint8_t opcode, unspool_addr a,
				     unspool_addr b)
{
	unspool_addr sign = opcode == DW_OP_shra ? sign_of(a) : 0;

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
	case DW_OP_shra:
		return (b < WORD_BITS ? (a ^ sign) >> b : 0) ^ sign;
	case DW_OP_div:
		sign = sign_of(a ^ b);
		a = magnitude(a);
		b = magnitude(b);
		__attribute__((__fallthrough__));
	case DW_OP_mod:
		if (!b)
			return machine_fail(m, UNSPOOL_STOP_BAD_EXPRESSION);
		b = divide(&a, b);
		return opcode == DW_OP_mod ? a : (b ^ sign) - sign;
	default:
		return machine_compare(opcode, (signed_addr)a, (signed_addr)b);
	}
}

static void machine_jump(struct machine *m, bool taken)
{
	unspool_addr distance = read_sized(&m->code, 2, true);

	if (!taken || !reader_ok(&m->code))
		return;
	distance += (unspool_addr)(m->code.at - m->first);
	m->code.at = m->first;
	reader_take(&m->code, distance);
}

static unspool_addr machine_dereference(struct machine *m, uint8_t opcode, unspool_addr address)
{
	if (opcode == DW_OP_xderef || opcode == DW_OP_xderef_size)
		machine_pop(m); /* the address space, of which there is one */
	m->load_size = opcode >= DW_OP_deref_size ? read_u8(&m->code) : UNSPOOL_ADDR_SIZE;
	if (m->load_size - 1U >= UNSPOOL_ADDR_SIZE)
		machine_fail(m, UNSPOOL_STOP_BAD_EXPRESSION);
	return address;
}

/* DW_OP_reg names a place and is out of place in CFI, but is found there, meaning its value. */
static unspool_addr machine_register_offset(struct machine *m, uint8_t opcode)
{
	unspool_addr number =
		opcode >= DW_OP_regx ? read_uleb(&m->code) : (opcode - DW_OP_reg0) & 31U;

	m->column = (uint8_t)column_of(number);
	if (UNSPOOL_ARCH_VECTOR_LENGTH && number == UNSPOOL_ARCH_VECTOR_LENGTH)
		m->column = COLUMN_VECTOR_LENGTH;
	if (m->column == COLUMN_NONE)
		machine_fail(m, UNSPOOL_STOP_LOST_REGISTER);
	return opcode >= DW_OP_breg0 && opcode != DW_OP_regx ? read_sleb(&m->code) : 0;
}

/* Pushes all but the last of the values that swap and rot leave. */
static APART unspool_addr machine_rotate(struct machine *m, uint8_t opcode, unspool_addr top)
{
	unspool_addr second = machine_pop(m);

	if (opcode == DW_OP_rot) {
		unspool_addr third = machine_pop(m);

		machine_push(m, top);
		top = third;
	}
	machine_push(m, top);
	return second;
}

/* The result of an operation that has taken @top from the stack. */
static unspool_addr machine_consume(struct machine *m, uint8_t opcode, unspool_addr top)
{
	switch (opcode) {
	case DW_OP_abs:
		return magnitude(top);
	case DW_OP_neg:
		return -top;
	case DW_OP_not:
		return ~top;
	case DW_OP_plus_uconst:
		return top + read_uleb(&m->code);
	case DW_OP_swap:
	case DW_OP_rot:
		return machine_rotate(m, opcode, top);
	default:
		if (opcode >= DW_OP_and && opcode <= DW_OP_ne)
			return binary_operation(m, opcode, machine_pop(m), top);
		return machine_dereference(m, opcode, top);
	}
}

/* The result of an operation that ends by pushing one. */
static unspool_addr machine_produce(struct machine *m, uint8_t opcode, unspool_addr bias)
{
	if (opcode == DW_OP_addr)
		return read_fixed(&m->code, UNSPOOL_ADDR_SIZE) + bias;
	if (opcode >= DW_OP_const1u && opcode <= DW_OP_const8s)
		return read_sized(&m->code, 1U << (opcode - DW_OP_const1u) / 2, opcode & 1);
	if (opcode == DW_OP_constu || opcode == DW_OP_consts)
		return read_leb(&m->code, opcode & 1);
	if (opcode >= DW_OP_dup && opcode <= DW_OP_pick)
		return machine_peek(m, opcode == DW_OP_pick ? read_u8(&m->code)
							    : opcode == DW_OP_over);
	if (opcode >= DW_OP_lit0 && opcode < DW_OP_reg0)
		return opcode - (unspool_addr)DW_OP_lit0;
	if ((opcode >= DW_OP_reg0 && opcode <= DW_OP_regx) || opcode == DW_OP_bregx)
		return machine_register_offset(m, opcode);
	if (opcode < DW_OP_deref || opcode == DW_OP_deref + 1 || opcode > DW_OP_xderef_size ||
	    (opcode > DW_OP_regx && opcode < DW_OP_deref_size))
		return machine_fail(m, UNSPOOL_STOP_BAD_EXPRESSION);
	return machine_consume(m, opcode, machine_pop(m));
}

/* Reads of the target are left to the caller, which keeps the deepest call chain short. */
static NOINLINE void machine_operate(struct machine *m, unspool_addr bias)
{
	uint8_t opcode = read_u8(&m->code);

	m->load_size = 0;
	m->column = COLUMN_NONE;
	if (m->operations++ == MAX_OPERATIONS)
		machine_fail(m, UNSPOOL_STOP_EXPRESSION_STEPS);
	if (opcode == DW_OP_drop)
		machine_pop(m);
	else if (opcode == DW_OP_skip || opcode == DW_OP_bra)
		machine_jump(m, opcode == DW_OP_skip || machine_pop(m));
	else if (opcode != DW_OP_nop)
		machine_push(m, machine_produce(m, opcode, bias));
}

INTERNAL NOINLINE stop_t evaluate(const struct unspool_cursor *cursor, const struct rule *rule,
				  unspool_addr *value)
{
	const struct unspool_bytes packed = { THE_MODULE(cursor->module).packed.start,
					      THE_MODULE(cursor->module).packed.end, 0 };
	struct machine m;

	m.stack[0] = rule->cfa_offset;
	m.depth = value != &rule->cfa_offset;
	m.operations = m.stop = 0;
	reader_open(&m.code, ONE_IMAGE ? &packed : rule->table, (size_t)*value);
	reader_split(&m.code, read_uleb(&m.code), &m.code);
	m.first = m.code.at;

	while (reader_left(&m.code)) {
		feed_watchdog(cursor->space);
		machine_operate(&m, THE_MODULE(cursor->module).bias);
		if (m.stop)
			break;
		*value = 0;
		if (m.load_size) {
			if (!unspool_read(cursor->space, m.stack[m.depth - 1], value,
					  m.load_size)) {
				m.stop = UNSPOOL_STOP_BAD_READ;
				break;
			}
			m.stack[m.depth - 1] = *value;
		} else if (UNSPOOL_ARCH_VECTOR_LENGTH && m.column == COLUMN_VECTOR_LENGTH) {
			*value = vector_length(cursor->space);
			if (!*value)
				return UNSPOOL_STOP_LOST_REGISTER;
			m.stack[m.depth - 1] += *value;
		} else if (m.column != COLUMN_NONE) {
			if (!gate_column(cursor, &cursor->regs, m.column, value))
				return UNSPOOL_STOP_LOST_REGISTER;
			m.stack[m.depth - 1] += *value;
		}
	}
	*value = machine_pop(&m);
	return reader_ok(&m.code) ? m.stop : UNSPOOL_STOP_BAD_EXPRESSION;
}
