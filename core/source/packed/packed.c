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

INTERNAL bool packed_holds(const struct unspool_module *module, unspool_addr address)
{
	return !packed_check_header(module) && packed_position(module, address) != NO_POSITION;
}

INLINE uint32_t packed_node(const struct unspool_module *module, uint32_t position)
{
	const uint8_t *table = packed_bytes(module);
	unsigned page_shift = table[PACKED_AT_PAGE_SHIFT] % 32;
	uint32_t unit = position >> table[PACKED_AT_UNIT_SHIFT] % 32, page = unit >> page_shift;
	uint32_t low = packed_field(module, FIELD_PAGE_FIRST, page);
	uint32_t high = packed_field(module, FIELD_PAGE_FIRST, page + 1);
	uint32_t into_span = ~0U; /* a span from an earlier page is in its last row by now */
	uint32_t node;

	unit -= page << page_shift;
	while (low < high) {
		uint32_t middle = (low + high) / 2;
		uint32_t start = packed_field(module, FIELD_SPAN_START, middle);

		if (start <= unit) {
			into_span = unit - start;
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	node = packed_field(module, FIELD_SPAN_NODE, low - 1);
	for (unsigned n = PACKED_MAX_NODES;
	     --n && into_span < packed_field(module, FIELD_NODE_FROM, node);)
		node = packed_field(module, FIELD_NODE_PARENT, node);
	return node;
}

/* Runs the steps from @at up to @end. */
INLINE stop_t packed_columns(const uint8_t *at, const uint8_t *end, struct rule *rule)
{
	unspool_addr value = 0;

	while (at < end) {
		unsigned step = *at++, column = step, how = HOW_OFFSET;

		value -= WORD_SIZE;
		if (RARELY(step >= UNSPOOL_COLUMNS)) {
			if (step == STEP_END)
				return 0;
			if (step < STEP_SKIP)
				value = (step - STEP_ABOVE_BASE) * WORD_SIZE - rule->cfa_offset;
			if (step < STEP_SET)
				continue;
			if (end - at < STEP_SET_OPERANDS)
				break;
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

INTERNAL stop_t packed_rule(const struct unspool_module *module, unspool_addr pc, bool interrupted,
			    struct rule *rule)
{
	stop_t stop = packed_check(module);
	const uint8_t *layout, *end = module->packed.end;
	uint32_t position, node, offset, head;

	if (stop)
		return stop;
	position = packed_position(module, pc);
	if (position == NO_POSITION)
		return UNSPOOL_STOP_NO_RULE;
	node = packed_node(module, position);
	offset = packed_field(module, FIELD_NODE_LAYOUT, node);
	if (!offset)
		return UNSPOOL_STOP_NO_RULE;

	head = packed_word(module, offset);
	rule_init(rule, UNSPOOL_SOURCE_PACKED);
	rule->table = &module->packed;
	rule->cfa_offset = packed_field(module, FIELD_NODE_CFA, node) * WORD_SIZE;
	rule->cfa_column = (uint8_t)(head >> 8 * LAYOUT_AT_CFA_COLUMN);
	rule->return_column = (uint8_t)(head >> 8 * LAYOUT_AT_RETURN_COLUMN);
	rule->flags = head & (LAYOUT_PARTIAL | LAYOUT_PROVEN);
	rule->caller.interrupted = head & LAYOUT_TRAP;
	rule->caller.unsure = interrupted && head & LAYOUT_CALLS_ONLY;
	if (!head || rule->return_column > COLUMN_NONE)
		return UNSPOOL_STOP_BAD_TABLE;

	layout = packed_bytes(module) + offset;
	if (end - layout > LAYOUT_MAX_SIZE)
		end = layout + LAYOUT_MAX_SIZE;
	return packed_columns(layout + LAYOUT_HEAD_SIZE, end, rule);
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
