/* SPDX-License-Identifier: MIT */
/* What the registers and the stack hold at an instruction, in terms of the function's entry. */
#ifndef TOOLS_ANALYSIS_STATE_H
#define TOOLS_ANALYSIS_STATE_H

#include <string.h>

#include "program.h"

enum value_kind {
	VALUE_UNKNOWN,
	VALUE_CONSTANT, /* offset */
	VALUE_ENTRY,	/* the caller's value of column @origin, plus offset; SP's is the CFA */
	VALUE_FLOATING, /* the SP that the instruction at @origin made, plus offset */
	VALUE_RANGE,	/* (i << shift) + offset, for some i below @count */
	VALUE_TABLE,	/* (item << shift) + offset, for one of @count items from address @origin */
	VALUE_IMPORT,	/* a function elsewhere; @origin is its enum import */
	VALUE_LOADED,	/* the word that was at the entry value of column @origin, plus offset */
};

/* A state follows these system registers too. */
enum {
	REG_TRAP_PC = REG_COUNT,
	REG_TRAP_STATUS,
	STATE_REGS
};

/* Fields that do not apply are zero, and there is no padding, so memcmp() compares two. */
struct value {
	uint8_t kind, shift;
	int8_t item_size;
	uint8_t item_shift;
	uint32_t count;
	uint64_t origin;
	int64_t offset;
};

/* A word on the stack, or a register that has been saved through a pointer, as setjmp does. */
struct slot {
	uint64_t frame; /* what @offset counts from: see frame_of() */
	int64_t offset;
	struct value value;
	bool restored; /* to the register that it was saved from */
};

#define MAX_SLOTS 48

struct state {
	struct value regs[STATE_REGS];
	uint64_t tracked; /* the columns that a rule must recover */
	uint64_t pause;	  /* a call that may not return, if nothing but padding has followed it */

	bool names_loads; /* memory is as it was on entry, and a load gives a VALUE_LOADED */

	/* Each privilege level has a trap PC and status. These are the first that were touched. */
	uint16_t system_numbers[STATE_REGS - REG_TRAP_PC];

	/* The last comparison, while the flags still show it. REG_ZERO if there is none. */
	unsigned compared,
		against_reg; /* the second is REG_ZERO unless @against is in a register */
	struct value against;

	unsigned slot_count;
	struct slot slots[MAX_SLOTS]; /* oldest first */
};

/* The bytes of @state that are in use. */
static inline size_t state_size(const struct state *state)
{
	return offsetof(struct state, slots) + state->slot_count * sizeof(struct slot);
}

static inline void state_copy(struct state *to, const struct state *from)
{
	memcpy(to, from, state_size(from));
}

static inline bool value_equal(const struct value *a, const struct value *b)
{
	return !memcmp(a, b, sizeof(*a));
}

static inline struct value constant(int64_t number)
{
	return (struct value){ .kind = VALUE_CONSTANT, .offset = number };
}

static inline struct value entry_value(unsigned column)
{
	return (struct value){ .kind = VALUE_ENTRY, .origin = column };
}

static inline bool is_entry_value(const struct value *value, unsigned column)
{
	return value->kind == VALUE_ENTRY && value->origin == column && !value->offset;
}

/* Is it a known distance from the CFA? */
static inline bool is_by_cfa(const struct program *program, const struct value *value)
{
	return value->kind == VALUE_ENTRY && value->origin == program->sp;
}

static inline bool is_on_stack(const struct program *program, const struct value *value)
{
	return value->kind == VALUE_FLOATING || is_by_cfa(program, value);
}

/* Zero for the CFA, the origin of a floating address, or the complement of a column. */
static inline uint64_t frame_of(const struct program *program, const struct value *address)
{
	if (address->kind == VALUE_FLOATING)
		return address->origin;
	return address->origin == program->sp ? 0 : ~address->origin;
}

static inline bool is_stack_slot(const struct slot *slot)
{
	return ~slot->frame >= STATE_REGS;
}

/* Is it the caller's value of a register that a rule must recover? */
static inline bool is_tracked(const struct state *state, const struct value *value)
{
	return value->kind == VALUE_ENTRY && !value->offset && state->tracked & BIT(value->origin);
}

/* value.c */

struct value value_add(const struct program *program, struct value value, int64_t number);

/* What an operation computes, apart from any access to memory: for those, the address. */
struct value value_of(const struct program *program, const struct state *state,
		      const struct op *op);

/* What a load from outside the stack gives. */
struct value value_at(const struct program *program, const struct value *address, int size);

/* Number @index of the values that a range or a table stands for. */
bool value_item(const struct program *program, const struct value *value, unsigned index,
		int64_t *item);

/* state.c */

/* Every register has its entry value, and nothing is known of memory. */
void state_init(const struct program *program, struct state *state, uint64_t tracked);

/* Does all of an instruction but its transfer of control. */
void state_execute(const struct program *program, struct state *state, const struct insn *insn);

void state_set(const struct program *program, struct state *state, unsigned reg, struct value value,
	       uint64_t address);
void state_push(const struct program *program, struct state *state, struct value value);

/* The word at an address, or NULL. */
const struct slot *state_slot(const struct program *program, const struct state *state,
			      const struct value *address);

/* Is the slot known to lie below SP? */
bool is_popped(const struct program *program, const struct state *state, const struct slot *slot);

/* What a callee does that destroys the registers in @lost. */
void state_call(const struct program *program, struct state *state, uint64_t lost);

/* Learns from the way that a branch went. Returns false if it cannot have gone that way. */
bool state_assume(const struct program *program, struct state *state, enum condition condition);

/* Keeps only what @other agrees with. Returns whether anything changed. */
bool state_meet(const struct program *program, struct state *state, const struct state *other);

/* The registers that hold what they did on entry. */
uint64_t state_unchanged(const struct program *program, const struct state *state);

#endif
