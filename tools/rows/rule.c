// SPDX-License-Identifier: MIT
#include "rule.h"

#include "../base/numbering.h"
#include "../target/target.h"

static guint rule_hash(const void *key)
{
	const struct unwind_rule *rule = key;
	uint64_t hash = (uint64_t)rule->cfa_offset * MAX_COLUMNS + rule->cfa_column;

	for (unsigned c = 0; c < MAX_COLUMNS; c++)
		if (rule->columns[c].kind)
			hash = hash * 8191 + (uint64_t)rule->columns[c].value * MAX_COLUMNS + c;
	return (guint)(hash ^ hash >> 32);
}

static bool has_value(enum place_kind kind)
{
	return kind >= PLACE_OFFSET && kind <= PLACE_VAL_EXPRESSION;
}

bool place_equal(const struct place *a, const struct place *b)
{
	return a->kind == b->kind && (a->value == b->value || !has_value(a->kind));
}

static gboolean rule_equal(const void *left, const void *right)
{
	const struct unwind_rule *a = left, *b = right;

	if (a->cfa_offset != b->cfa_offset || a->cfa_column != b->cfa_column ||
	    a->cfa_by_expression != b->cfa_by_expression || a->return_column != b->return_column ||
	    a->trap != b->trap || a->proven != b->proven || a->partial != b->partial ||
	    a->calls_only != b->calls_only)
		return false;
	for (unsigned c = 0; c < MAX_COLUMNS; c++)
		if (!place_equal(&a->columns[c], &b->columns[c]))
			return false;
	return true;
}

const struct unwind_rule *rule_intern(const struct unwind_rule *rule)
{
	static GHashTable *rules;
	struct unwind_rule plain = *rule, *known;

	/* Fields that mean nothing must not tell equal rules apart. */
	if (plain.cfa_by_expression)
		plain.cfa_column = 0;
	for (unsigned c = 0; c < MAX_COLUMNS; c++)
		if (!has_value(plain.columns[c].kind))
			plain.columns[c].value = 0;

	if (!rules)
		rules = g_hash_table_new(rule_hash, rule_equal);
	known = g_hash_table_lookup(rules, &plain);
	if (!known) {
		known = g_memdup2(&plain, sizeof(plain));
		g_hash_table_add(rules, known);
	}
	return known;
}

const struct unwind_rule *rule_as_guess(const struct unwind_rule *rule)
{
	struct unwind_rule guess = *rule;

	guess.proven = guess.calls_only = true;
	return rule_intern(&guess);
}

static struct numbering expressions;

int64_t expression_intern(const uint8_t *bytes, size_t size)
{
	return number_of(&expressions, bytes, size);
}

const uint8_t *expression_bytes(int64_t number, size_t *size)
{
	return numbered(&expressions, (unsigned)number, size);
}

struct unwind_rule rule_on_entry(const struct target *target)
{
	struct unwind_rule rule = { .cfa_column = target->sp_column,
				    .return_column = target->return_column };

	if (target->return_column == target->pc_column) {
		rule.cfa_offset = target->address_size;
		rule.columns[target->pc_column] = (struct place){ PLACE_OFFSET, -rule.cfa_offset };
	}
	return rule;
}

void rows_append(GArray *rows, uint64_t start, uint64_t end, const struct unwind_rule *rule)
{
	struct row *last = rows->len ? &g_array_index(rows, struct row, rows->len - 1) : NULL;
	struct row row = { start, end, rule };

	if (start >= end)
		return;
	if (last && last->end == start && last->rule == rule)
		last->end = end;
	else
		g_array_append_val(rows, row);
}
