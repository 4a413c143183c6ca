/* SPDX-License-Identifier: MIT */
/* Rules and rows of any architecture: the host's form of core/base/rule.h. */
#ifndef TOOLS_ROWS_RULE_H
#define TOOLS_ROWS_RULE_H

#include <stdbool.h>
#include <stdint.h>

#include <glib.h>

#define MAX_COLUMNS	   40
#define REGISTER_NAME_SIZE 16

struct target;

/* Where the caller's value of a register is. */
enum place_kind {
	PLACE_DEFAULT,	      /* no rule: unchanged if the ABI preserves it, else lost */
	PLACE_UNDEFINED,      /* for the return column, this marks the outermost frame */
	PLACE_OFFSET,	      /* saved at the CFA plus .value */
	PLACE_VAL_OFFSET,     /* it is the CFA plus .value */
	PLACE_REGISTER,	      /* in column .value; its own for same_value */
	PLACE_EXPRESSION,     /* saved at the result of expression number .value */
	PLACE_VAL_EXPRESSION, /* it is that result */
	PLACE_FAILED,	      /* its rule names a register that is not tracked */
	PLACE_LOST,
	PLACE_KINDS
};

struct place {
	enum place_kind kind;
	int64_t value;
};

/* Start from a zeroed one, or from a copy of another. */
struct unwind_rule {
	int64_t cfa_offset; /* or the number of an expression */
	unsigned cfa_column;
	unsigned return_column;
	bool cfa_by_expression;
	bool trap;	 /* the caller was interrupted */
	bool proven;	 /* RULE_PROVEN: known to match the code */
	bool partial;	 /* RULE_PARTIAL: PLACE_DEFAULT means lost, even for a preserved register */
	bool calls_only; /* from .ARM.exidx, which is true at call sites and may be false elsewhere
			  */
	struct place columns[MAX_COLUMNS];
};

/* Link-time addresses from @start up to @end. */
struct row {
	uint64_t start, end;
	const struct unwind_rule *rule; /* from rule_intern(), so equal rules are one pointer */
};

static inline bool rule_is_outermost(const struct unwind_rule *rule)
{
	return rule->columns[rule->return_column].kind == PLACE_UNDEFINED;
}

/* The two flags together mean that the rule is a guess, which no reading of the code can settle. */
static inline bool rule_is_guess(const struct unwind_rule *rule)
{
	return rule->proven && rule->calls_only;
}

const struct unwind_rule *rule_as_guess(const struct unwind_rule *rule);

bool place_equal(const struct place *a, const struct place *b);

/* The one copy of a rule, which lasts as long as the process. */
const struct unwind_rule *rule_intern(const struct unwind_rule *rule);

/* Expressions are numbered in the same way. */
int64_t expression_intern(const uint8_t *bytes, size_t size);
const uint8_t *expression_bytes(int64_t number, size_t *size);

/* The rule at a function's first instruction, not yet interned. */
struct unwind_rule rule_on_entry(const struct target *target);

/* "cfa=rsp+16 rbx=[cfa-16] rip=[cfa-8]", to free. */
char *rule_text(const struct target *target, const struct unwind_rule *rule);

/* The pieces of that. Free the first two. */
char *cfa_text(const struct target *target, const struct unwind_rule *rule);
char *place_text(const struct target *target, const struct unwind_rule *rule, unsigned column);
const char *column_name(const struct target *target, unsigned column,
			char name[REGISTER_NAME_SIZE]);

/* "breg7(rsp) 8; deref", to free. */
char *expression_text(const struct target *target, const uint8_t *bytes, size_t size);

/* Appends to an array of struct row, or lengthens its last row if that has the same rule. */
void rows_append(GArray *rows, uint64_t start, uint64_t end, const struct unwind_rule *rule);

#endif
