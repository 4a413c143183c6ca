// SPDX-License-Identifier: MIT
/* Layouts: all of a rule but its CFA offset, which is what most rules differ in. */
#include "../base/numbering.h"
#include "../target/host.h"
#include "table.h"

/* Larger frames are rare, and would widen every node. Their layouts hold the offset. */
#define MAX_CFA_WORDS 1023

struct layouts {
	struct table *table;
	struct numbering strings; /* layouts and expressions */
	GArray *offsets;	  /* uint32_t: where each of those is */
};

struct slot {
	int64_t offset;
	unsigned column;
};

static uint32_t store(struct layouts *layouts, const GByteArray *string)
{
	GByteArray *bytes = layouts->table->bytes;
	unsigned number = number_of(&layouts->strings, string->data, string->len);

	if (number == layouts->offsets->len) {
		g_array_append_val(layouts->offsets, bytes->len);
		g_byte_array_append(bytes, string->data, string->len);
	}
	return g_array_index(layouts->offsets, uint32_t, number);
}

static uint32_t store_expression(struct layouts *layouts, int64_t number)
{
	g_autoptr(GByteArray) string = g_byte_array_new();
	size_t size;
	const uint8_t *code = expression_bytes(number, &size);

	layouts->table->features.expressions = true;
	append_uleb(string, size);
	g_byte_array_append(string, code, size);
	return store(layouts, string);
}

static void append_set(struct layouts *layouts, GByteArray *steps, enum place_kind kind,
		       unsigned column, int64_t value)
{
	uint32_t word = GUINT32_TO_LE((uint32_t)value);

	layouts->table->overflowed |= value != (int32_t)value;
	layouts->table->features.rich_steps |= kind != PLACE_UNDEFINED && kind != PLACE_LOST;
	append_byte(steps, STEP_SET + layouts->table->image->target->how[kind]);
	append_byte(steps, column);
	g_byte_array_append(steps, (const uint8_t *)&word, sizeof(word));
}

static int highest_first(const void *a, const void *b)
{
	return COMPARE(((const struct slot *)b)->offset, ((const struct slot *)a)->offset);
}

/*
 * Where registers are saved from the bottom of a frame up, frames of all sizes share a layout
 * that counts from there. Returns the offset that the first slot follows.
 */
static int64_t append_origin(const struct target *target, GByteArray *steps, int64_t highest,
			     uint32_t cfa_words)
{
	int64_t word = target->address_size, above = highest / word + 1 + cfa_words;

	if (!target->host->saves_from_base || highest % word || above < 0 ||
	    above >= STEP_SKIP - STEP_ABOVE_BASE)
		return 0;
	append_byte(steps, STEP_ABOVE_BASE + above);
	return highest + word;
}

/* Registers that are saved side by side take a byte each. */
static void append_slots(struct layouts *layouts, GByteArray *steps, GArray *slots,
			 uint32_t cfa_words)
{
	const struct target *target = layouts->table->image->target;
	int64_t word = target->address_size, last;

	if (!slots->len)
		return;
	g_array_sort(slots, highest_first);
	last = append_origin(target, steps, g_array_index(slots, struct slot, 0).offset, cfa_words);
	for_each_in(struct slot, slot, slots) {
		int64_t drop = (int64_t)((uint64_t)last - (uint64_t)slot->offset);

		if (drop <= 0 || drop % word || drop / word > STEP_SET_OPERANDS + 1) {
			append_set(layouts, steps, PLACE_OFFSET, slot->column, slot->offset);
		} else {
			for (; drop > word; drop -= word)
				append_byte(steps, STEP_SKIP);
			append_byte(steps, slot->column);
		}
		last = slot->offset;
	}
}

static void append_columns(struct layouts *layouts, GByteArray *steps,
			   const struct unwind_rule *rule, uint32_t cfa_words)
{
	g_autoptr(GArray) slots = array_of(struct slot);

	for (unsigned c = 0; c < MAX_COLUMNS; c++)
		if (rule->columns[c].kind == PLACE_OFFSET)
			g_array_append_vals(slots, &(struct slot){ rule->columns[c].value, c }, 1);
	append_slots(layouts, steps, slots, cfa_words);

	for (unsigned c = 0; c < MAX_COLUMNS; c++) {
		struct place place = rule->columns[c];

		if (place.kind == PLACE_EXPRESSION || place.kind == PLACE_VAL_EXPRESSION)
			place.value = store_expression(layouts, place.value);
		if (place.kind != PLACE_DEFAULT && place.kind != PLACE_OFFSET)
			append_set(layouts, steps, place.kind, c, place.value);
	}
}

/* Which word below the CFA a register is saved in, from 1, or 0. */
static unsigned slot_number(const struct target *target, const struct place *place)
{
	int64_t word = target->address_size;

	if (place->kind != PLACE_OFFSET || place->value % word || place->value >= 0 ||
	    place->value < -LAYOUT_MAX_FP_SLOT * word)
		return 0;
	return -place->value / word;
}

/* The shortcut to the head of an ordinary call's rule, or 0. */
static unsigned fp_slot(const struct target *target, const struct unwind_rule *rule)
{
	const struct place *fp = &rule->columns[target->fp_column];
	unsigned slot = slot_number(target, fp);

	if (rule->partial || rule->trap || rule_is_guess(rule) ||
	    rule->return_column != target->return_column ||
	    slot_number(target, &rule->columns[rule->return_column]) != 1)
		return 0;
	for (unsigned c = 0; c < target->columns; c++)
		if (target->headless >> c & 1 && rule->columns[c].kind != PLACE_DEFAULT)
			return 0;
	if (fp->kind == PLACE_DEFAULT)
		return 1;
	return slot > 1 ? slot : 0;
}

static struct packed_rule store_rule(struct layouts *layouts, const struct unwind_rule *rule)
{
	const struct target *target = layouts->table->image->target;
	g_autoptr(GByteArray) layout = g_byte_array_new();
	int64_t word = target->address_size, cfa = rule->cfa_offset;
	bool in_node = !rule->cfa_by_expression && cfa >= 0 && cfa % word == 0 &&
		       cfa / word <= MAX_CFA_WORDS;
	struct packed_rule packed = { .cfa_words = in_node ? cfa / word : 0 };

	layouts->table->features.traps |= rule->trap;
	layouts->table->features.calls_only |= rule->calls_only;
	layouts->table->features.unproven |= !rule->proven;
	append_byte(layout, rule->partial * LAYOUT_PARTIAL | rule->proven * LAYOUT_PROVEN |
				    rule->trap * LAYOUT_TRAP |
				    rule->calls_only * LAYOUT_CALLS_ONLY |
				    (in_node ? fp_slot(target, rule) : 0) << LAYOUT_FP_SHIFT);
	append_byte(layout, rule->cfa_by_expression ? target->columns + 1 : rule->cfa_column);
	append_byte(layout, rule->return_column);
	append_columns(layouts, layout, rule, packed.cfa_words);
	if (rule->cfa_by_expression)
		cfa = store_expression(layouts, cfa);
	if (!in_node)
		append_set(layouts, layout, PLACE_VAL_OFFSET, STEP_CFA_COLUMN, cfa);
	append_byte(layout, STEP_END);
	packed.layout = store(layouts, layout);
	return packed;
}

GHashTable *table_add_layouts(struct table *table, GArray *rows)
{
	GHashTable *rules = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	struct layouts layouts = { .table = table, .offsets = array_of(uint32_t) };

	for_each_in(struct row, row, rows) {
		struct packed_rule packed;

		if (g_hash_table_contains(rules, row->rule))
			continue;
		packed = store_rule(&layouts, row->rule);
		g_hash_table_insert(rules, (void *)row->rule, g_memdup2(&packed, sizeof(packed)));
	}
	numbering_clear(&layouts.strings);
	g_array_unref(layouts.offsets);
	return rules;
}
