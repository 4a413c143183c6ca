// SPDX-License-Identifier: MIT
/*
 * Cuts the rows into spans, and writes the pages, spans and nodes.
 *
 * A row either starts a span, or is a node under the row before it. A span is paid for each time,
 * and a node once, however many spans share it. So the cheapest cut is found for nodes at their
 * price per use, and that is repeated as the uses become known.
 */
#include <stdlib.h>

#include "table.h"

#define MAX_UNIT_SHIFT 2
#define ROWS_PER_PAGE  24 /* at most, on average: about a third as many spans */
#define ROUNDS	       4
#define NODE_PRICE     1.8 /* in spans */

/* A row that lasts until the next, counted in units of position. */
struct step {
	uint32_t start;
	struct packed_rule rule;
	uint32_t first_choice; /* in .choices: its node for a span of 1 row, of 2, ... */
	uint32_t span_rows;    /* in the cheapest span that starts here */
};

struct node_record {
	uint32_t from, parent;
	struct packed_rule rule;
};

struct node {
	struct node_record record; /* the parent is 1 + its index here, or 0 */
	uint32_t index, uses, number;
	bool is_parent;
};

struct cutter {
	GArray *steps;	 /* struct step, and one more that marks the end */
	GArray *choices; /* uint32_t: indexes of nodes */
	GPtrArray *nodes;
	unsigned unit_shift, page_shift;
	size_t count; /* of steps */
};

static struct step *step_at(const struct cutter *cutter, size_t index)
{
	return &g_array_index(cutter->steps, struct step, index);
}

static struct node *node_at(const struct cutter *cutter, uint32_t index)
{
	return cutter->nodes->pdata[index];
}

/* The node for the last of @rows rows, in a span that starts at @step. */
static struct node *node_for(const struct cutter *cutter, const struct step *step, unsigned rows)
{
	return node_at(cutter,
		       g_array_index(cutter->choices, uint32_t, step->first_choice + rows - 1));
}

static void add_step(GArray *steps, uint32_t start, const struct packed_rule *rule)
{
	struct step step = { .start = start, .rule = *rule };

	if (steps->len && g_array_index(steps, struct step, steps->len - 1).start == start)
		g_array_set_size(steps, steps->len - 1);
	if (!steps->len || memcmp(&g_array_index(steps, struct step, steps->len - 1).rule, rule,
				  sizeof(*rule)) != 0)
		g_array_append_val(steps, step);
}

static void list_steps(struct cutter *cutter, const struct table *table, GArray *rows,
		       GHashTable *rules)
{
	const struct packed_rule none = { 0 };
	uint32_t starts = 1U << MAX_UNIT_SHIFT, units;

	add_step(cutter->steps, 0, &none);
	for_each_in(struct row, row, rows) {
		uint32_t start = table_position(table, row->start);

		add_step(cutter->steps, start, g_hash_table_lookup(rules, row->rule));
		if (start + (row->end - row->start) < table->positions)
			add_step(cutter->steps, start + (row->end - row->start), &none);
	}
	cutter->count = cutter->steps->len;

	for_each_in(struct step, step, cutter->steps)
		starts |= step->start;
	cutter->unit_shift = g_bit_nth_lsf(starts, -1);
	for_each_in(struct step, step, cutter->steps)
		step->start >>= cutter->unit_shift;
	units = table->positions >> cutter->unit_shift;
	cutter->page_shift = g_bit_storage((uint64_t)units * ROWS_PER_PAGE / cutter->count | 1) - 1;
	cutter->page_shift = MIN(cutter->page_shift, FIELD_MAX_BITS);
	g_array_set_size(cutter->steps, cutter->count + 1);
}

static guint node_hash(const void *key)
{
	const struct node_record *node = key;

	return ((node->parent * 67 + node->from) * 1031 + node->rule.cfa_words) * 8191 +
	       node->rule.layout;
}

static gboolean node_equal(const void *a, const void *b)
{
	return !memcmp(a, b, sizeof(struct node_record));
}

static struct node *find_node(struct cutter *cutter, GHashTable *known,
			      const struct node_record *record)
{
	struct node *node = g_hash_table_lookup(known, record);

	if (!node) {
		node = g_new(struct node, 1);
		*node = (struct node){ .record = *record, .index = cutter->nodes->len };
		g_ptr_array_add(cutter->nodes, node);
		g_hash_table_add(known, node);
	}
	return node;
}

/* Makes the nodes of every span that there could be. Its rows all start in one page. */
static void list_choices(struct cutter *cutter)
{
	g_autoptr(GHashTable) known = g_hash_table_new(node_hash, node_equal);

	for (size_t first = 0; first < cutter->count; first++) {
		uint32_t start = step_at(cutter, first)->start, parent = 0;

		step_at(cutter, first)->first_choice = cutter->choices->len;
		for (size_t i = first; i < MIN(cutter->count, first + PACKED_MAX_NODES); i++) {
			const struct step *step = step_at(cutter, i);
			struct node_record record = { step->start - start, parent, step->rule };
			struct node *node;

			if (record.from >= PACKED_SPAN_UNITS ||
			    (step->start ^ start) >> cutter->page_shift)
				break;
			node = find_node(cutter, known, &record);
			node->uses++;
			g_array_append_val(cutter->choices, node->index);
			parent = node->index + 1;
		}
	}
	step_at(cutter, cutter->count)->first_choice = cutter->choices->len;
}

static void choose_spans(struct cutter *cutter)
{
	g_autofree double *cost_from = g_new0(double, cutter->count + 1);

	for (size_t i = cutter->count; i--;) {
		struct step *step = step_at(cutter, i);
		double span = 1;

		cost_from[i] = G_MAXDOUBLE;
		for (unsigned rows = 1; rows <= step[1].first_choice - step->first_choice; rows++) {
			uint32_t uses = node_for(cutter, step, rows)->uses;

			span += NODE_PRICE / MAX(uses, 1);
			if (span + cost_from[i + rows] < cost_from[i]) {
				cost_from[i] = span + cost_from[i + rows];
				step->span_rows = rows;
			}
		}
	}
}

static void count_uses(struct cutter *cutter)
{
	for (unsigned i = 0; i < cutter->nodes->len; i++)
		node_at(cutter, i)->uses = 0;
	for (size_t i = 0; i < cutter->count; i += step_at(cutter, i)->span_rows)
		for (unsigned rows = 1; rows <= step_at(cutter, i)->span_rows; rows++)
			node_for(cutter, step_at(cutter, i), rows)->uses++;
}

static int parents_then_most_used(const void *left, const void *right)
{
	const struct node *a = *(struct node *const *)left, *b = *(struct node *const *)right;

	return a->is_parent != b->is_parent ? COMPARE(b->is_parent, a->is_parent)
					    : COMPARE(b->uses, a->uses);
}

/* The commonest nodes share cache lines, and parents come first, so their numbers are short. */
static void write_nodes(struct cutter *cutter, struct table *table)
{
	g_autoptr(GPtrArray) used = g_ptr_array_new();
	g_autoptr(GArray) records = array_of(uint32_t[3]);

	for (unsigned i = 0; i < cutter->nodes->len; i++) {
		struct node *node = node_at(cutter, i);

		if (!node->uses)
			continue;
		g_ptr_array_add(used, node);
		if (node->record.parent)
			node_at(cutter, node->record.parent - 1)->is_parent = true;
	}
	g_ptr_array_sort(used, parents_then_most_used);
	for (unsigned i = 0; i < used->len; i++) {
		struct node *node = used->pdata[i];
		const struct node_record *record = &node->record;
		uint32_t fields[3] = { record->rule.cfa_words * PACKED_SPAN_UNITS + record->from,
				       record->parent ? node_at(cutter, record->parent - 1)->number
						      : 0,
				       record->rule.layout };

		node->number = i;
		g_array_append_val(records, fields);
	}
	table_add_records(table, FIELD_NODE_ROW, 3, records->data, records->len);
}

static void write_spans(const struct cutter *cutter, struct table *table)
{
	g_autoptr(GArray) pages = array_of(uint32_t), spans = array_of(uint32_t[2]);
	uint32_t last_page = (table->positions - 1) >> cutter->unit_shift >> cutter->page_shift;

	for (size_t i = 0; i < cutter->count; i += step_at(cutter, i)->span_rows) {
		const struct step *step = step_at(cutter, i);
		uint32_t span[2] = { step->start & ((1U << cutter->page_shift) - 1),
				     node_for(cutter, step, step->span_rows)->number };

		while (pages->len <= step->start >> cutter->page_shift)
			g_array_append_val(pages, spans->len);
		g_array_append_val(spans, span);
	}
	while (pages->len <= last_page + 1)
		g_array_append_val(pages, spans->len);

	table->bytes->data[PACKED_AT_UNIT_SHIFT] = cutter->unit_shift;
	table->bytes->data[PACKED_AT_PAGE_SHIFT] = cutter->page_shift;
	table_add_records(table, FIELD_PAGE_FIRST, 1, pages->data, pages->len);
	table_add_records(table, FIELD_SPAN_START, 2, spans->data, spans->len);
}

void table_add_spans(struct table *table, GArray *rows, GHashTable *rules)
{
	g_autoptr(GArray) steps = array_of(struct step), choices = array_of(uint32_t);
	g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(g_free);
	struct cutter cutter = { .steps = steps, .choices = choices, .nodes = nodes };

	list_steps(&cutter, table, rows, rules);
	list_choices(&cutter);
	for (unsigned round = 0; round < ROUNDS; round++) {
		choose_spans(&cutter);
		count_uses(&cutter);
	}
	write_nodes(&cutter, table);
	write_spans(&cutter, table);
}
