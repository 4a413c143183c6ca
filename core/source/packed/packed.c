// SPDX-License-Identifier: MIT
/*
 * Rules from a packed table. docs/packed-format.md is the specification.
 *
 *	address -> position -> page -> span -> node -> layout
 *
 * Code is cut into spans, each a few short rows and then a long one, as a prologue and the body
 * after it are. A span names the node of its last row, and a node's parent is the row before, so
 * a return address seldom looks at more than one. Spans that begin alike share their nodes.
 */
#include "../source.h"
#include "table.h"

_Static_assert((int)LAYOUT_PARTIAL == RULE_PARTIAL && (int)LAYOUT_PROVEN == RULE_PROVEN,
	       "a layout's flags are copied to the rule");

INTERNAL stop_t packed_check(const struct unspool_module *module)
{
	stop_t stop = packed_check_header(module);

	return stop || packed_matches(module) ? stop : UNSPOOL_STOP_TABLE_MISMATCH;
}

INTERNAL SLOW_PATH bool packed_holds(const struct unspool_module *module, unspool_addr address)
{
	return !packed_check_header(module) && packed_position(module, address) != NO_POSITION;
}

/* Returns the offset of the layout for @position, or 0 if it has no rule. */
INLINE uint32_t packed_row(const struct unspool_module *module, uint32_t position,
			   unspool_addr *cfa_offset)
{
	const uint8_t *table = packed_bytes(module);
	unsigned page_shift = table[PACKED_AT_PAGE_SHIFT] % 32;
	uint32_t unit = position >> table[PACKED_AT_UNIT_SHIFT] % 32, page = unit >> page_shift;
	/* The last span of the pages before is in its last row by now. */
	uint32_t span = packed_field(module, FIELD_PAGE_FIRST, page) - 1, into_span = ~0U;
	uint32_t count = packed_field(module, FIELD_PAGE_FIRST, page + 1) - span, node, row;

	unit -= page << page_shift;
	for (; count > 1; count -= count / 2) {
		uint32_t start = packed_field(module, FIELD_SPAN_START, span + count / 2);

		if (start <= unit) {
			span += count / 2;
			into_span = unit - start;
		}
	}
	node = packed_field(module, FIELD_SPAN_NODE, span);
	for (unsigned n = PACKED_MAX_NODES;; node = packed_field(module, FIELD_NODE_PARENT, node)) {
		row = packed_field(module, FIELD_NODE_ROW, node);
		if (USUALLY(into_span >= row % PACKED_SPAN_UNITS) || !--n)
			break;
	}
	*cfa_offset = row / PACKED_SPAN_UNITS * WORD_SIZE;
	return packed_field(module, FIELD_NODE_LAYOUT, node);
}

/* Opens the layout at @offset, which then has at least one step. */
INLINE stop_t open_layout(const struct unspool_module *module, uint32_t offset, struct reader *r)
{
	size_t size = packed_size(module), limit = (size_t)offset + LAYOUT_MAX_SIZE;

	if (RARELY(!offset))
		return UNSPOOL_STOP_NO_RULE;
	if (RARELY(offset >= size - LAYOUT_HEAD_SIZE))
		return UNSPOOL_STOP_BAD_TABLE;
	r->at = packed_bytes(module) + offset;
	r->end = packed_bytes(module) + (limit < size ? limit : size);
	return 0;
}

/* Runs the steps from @at up to @end. */
INLINE stop_t packed_columns(const uint8_t *at, const uint8_t *end, struct rule *rule)
{
	unspool_addr value = 0;

	while (USUALLY(at < end)) {
		unsigned step = *at++, column = step, how = HOW_OFFSET;

		value -= WORD_SIZE;
		if (RARELY(step >= UNSPOOL_COLUMNS)) {
			if (step == STEP_END)
				return 0;
			if (step < STEP_SKIP)
				value = (step - STEP_ABOVE_BASE) * WORD_SIZE - rule->cfa_offset;
			if (step < STEP_SET)
				continue;
			if (at > end - STEP_SET_OPERANDS)
				break;
			rule->flags &= (uint8_t)~RULE_PLAIN_HINT;
			how = step - STEP_SET;
			column = *at;
			value = (unspool_addr)(int32_t)load_u32(at + 1);
			at += STEP_SET_OPERANDS;
			if (column >= UNSPOOL_COLUMNS) {
				rule->cfa_offset = value;
				continue;
			}
		}
		set_column(&rule->caller, column, (enum how)how, value);
	}
	return UNSPOOL_STOP_BAD_TABLE;
}

INLINE stop_t rule_of_layout(const struct reader *layout, unspool_addr cfa_offset, bool interrupted,
			     struct rule *rule)
{
	const uint8_t *at = layout->at;
	unsigned flags = at[LAYOUT_AT_FLAGS];

	rule_init(rule, UNSPOOL_SOURCE_PACKED);
	rule->cfa_offset = cfa_offset;
	rule->cfa_column = at[LAYOUT_AT_CFA_COLUMN];
	rule->return_column = at[LAYOUT_AT_RETURN_COLUMN];
	rule->flags = (flags & (LAYOUT_PARTIAL | LAYOUT_PROVEN)) | RULE_PLAIN_HINT;
	rule->caller.interrupted = HAS_TRAP_RULES && flags & LAYOUT_TRAP;
	if (HAS_OTHER_MODULES || FINDS(PACKED_CALLS_ONLY))
		rule->caller.unsure =
			flags & LAYOUT_CALLS_ONLY && (interrupted || flags & LAYOUT_PROVEN);
	if (RARELY(rule->return_column > COLUMN_NONE))
		return UNSPOOL_STOP_BAD_TABLE;
	return packed_columns(at + LAYOUT_HEAD_SIZE, layout->end, rule);
}

INTERNAL SLOW_PATH FLATTEN stop_t packed_rule(const struct unspool_module *module, unspool_addr pc,
					      bool interrupted, struct rule *rule)
{
	stop_t stop = packed_check(module);
	unspool_addr cfa_offset;
	struct reader layout;
	uint32_t position;

	if (RARELY(stop))
		return stop;
	position = packed_position(module, pc);
	if (RARELY(position == NO_POSITION))
		return UNSPOOL_STOP_NO_RULE;
	if (!ONE_IMAGE)
		rule->table = &module->packed;
	stop = open_layout(module, packed_row(module, position, &cfa_offset), &layout);
	return stop ? stop : rule_of_layout(&layout, cfa_offset, interrupted, rule);
}

static NOINLINE FLATTEN head_t head_by_rule(const uint8_t *at, const uint8_t *end,
					    unspool_addr cfa_offset)
{
	struct reader layout = { at, end };
	struct rule rule;

	return rule_of_layout(&layout, cfa_offset, false, &rule) ? HEAD_NONE : head_of(&rule);
}

INTERNAL NOINLINE ALWAYS_FLATTEN head_t packed_head(const struct unspool_module *module,
						    uint32_t position)
{
	unspool_addr cfa_offset, fp_slot;
	struct reader layout;

	if (open_layout(module, packed_row(module, position, &cfa_offset), &layout))
		return HEAD_NONE;
	fp_slot = layout.at[LAYOUT_AT_FLAGS] >> LAYOUT_FP_SHIFT;
	if (RARELY(!fp_slot))
		return head_by_rule(layout.at, layout.end, cfa_offset);
	return head_from(layout.at[LAYOUT_AT_CFA_COLUMN], cfa_offset, -WORD_SIZE,
			 -fp_slot * WORD_SIZE);
}

UNSPOOL_API void unspool_packed_attach(struct unspool_module *module)
{
	const uint8_t *table = packed_bytes(module);

	if (packed_check_header(module))
		return;
	if (packed_range_length(table + PACKED_AT_SELF))
		module->bias = bytes_address(&module->packed, table) -
			       packed_range_start(table + PACKED_AT_SELF);
	if (!bytes_size(&module->build_id)) {
		module->build_id.start = table + PACKED_AT_ID;
		module->build_id.end = table + PACKED_AT_ID + packed_id_size(table);
	}
	if (module->text.start == module->text.end) {
		module->text.start = packed_range_start(table + PACKED_AT_RANGES) + module->bias;
		module->text.end = module->text.start;
		/* An empty range leaves the question to the table, which alone can list several. */
		if (table[PACKED_AT_RANGE_COUNT] == 1)
			module->text.end += packed_range_length(table + PACKED_AT_RANGES);
	}
}
