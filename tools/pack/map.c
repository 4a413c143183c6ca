// SPDX-License-Identifier: MIT
/*
 * Writes the lookup map. A bucket of code has a head if every call that may end in it has that
 * head. Calls are found by their bytes, with no disassembly: a false one can only cause a miss.
 */
#include "../base/numbering.h"
#include "../target/host.h"
#include "table.h"

#define MIN_SHIFT 4
#define MAX_SHIFT 8

#define MIN_BUDGET     2048 /* for an image with little CFI to measure by, or none */
#define MAX_HEADS      4096
#define MISSES_DIVISOR 200 /* one bucket in so many may be given up for narrower numbers */

/* What a bucket has until the map is written. Otherwise, it is the number of a head plus one. */
#define NO_CALLS 0
#define MISS	 1 /* as the first head is HEAD_NONE */

/*
 * No instruction begins before its row, at @first. Kernels patch NOPs into calls, so @nops of the
 * right size count too.
 */
static bool may_return_to(const struct image *image, const struct image_section *section,
			  uint64_t first, uint64_t address, bool nops)
{
	const struct host *host = image->target->host;
	size_t size = MIN(address - MAX(first, section->start), sizeof(uint64_t));
	uint64_t code = elf_number(section->bytes + (address - section->start) - size, size)
			<< (64 - 8 * size);

	if (address & (host->code_alignment - 1))
		return false;
	for (const struct code_pattern *site = host->patch_sites; nops && site->mask; site++)
		if ((code & site->mask) == site->value)
			return true;
	return host->is_call(code);
}

struct mapper {
	const struct table *table;
	unsigned shift;
	struct numbering heads;
	uint32_t *buckets;
	size_t count; /* of buckets */
};

static uint32_t shared_head(uint32_t a, uint32_t b)
{
	return a == NO_CALLS ? b : b == NO_CALLS || a == b ? a : MISS;
}

/* The head that the library finds in the table for @address. */
static uint32_t head_at(struct mapper *mapper, uint64_t address)
{
	const struct span table = { mapper->table->bytes->data, mapper->table->bytes->len, 0 };
	uint32_t head = mapper->table->image->target->packed_head(&table, address);

	return number_of(&mapper->heads, &head, sizeof(head)) + 1;
}

/* Trampolines and the first functions of tasks are returned to with no call. */
static bool is_returned_into(const struct unwind_rule *rule)
{
	return rule && (rule->trap || rule->return_column >= MAX_COLUMNS ||
			rule->columns[rule->return_column].kind == PLACE_UNDEFINED);
}

/* Takes the calls whose last byte lies in a row, or in a gap, which has no @rule. */
static void add_calls(struct mapper *mapper, const struct placed_range *range, uint64_t start,
		      uint64_t end, const struct unwind_rule *rule)
{
	const struct image *image = mapper->table->image;
	const struct image_section *section = NULL;
	bool anywhere = is_returned_into(rule);
	uint32_t head = NO_CALLS;

	for (uint64_t at = MAX(start, range->start); at < MIN(end, range->end); at++) {
		uint32_t *bucket =
			&mapper->buckets[(range->position + at - range->start) >> mapper->shift];

		if (!section || at >= section->end)
			section = ranges_find(image->sections, at);
		/* A NOP that ends its row is padding. */
		if (!section || !section->code ||
		    !(anywhere ||
		      may_return_to(image, section, start, at + 1, rule && at + 1 < end)))
			continue;
		if (head == NO_CALLS)
			head = head_at(mapper, at);
		*bucket = shared_head(*bucket, head);
	}
}

struct head_use {
	uint32_t head, buckets;
};

static int most_used_first(const void *a, const void *b)
{
	return COMPARE(((const struct head_use *)b)->buckets,
		       ((const struct head_use *)a)->buckets);
}

/*
 * Numbers the heads from the commonest on, and returns how many the map keeps, HEAD_NONE included.
 * The rarest are not worth another bit in every bucket, and become misses.
 */
static unsigned choose_heads(const struct mapper *mapper, GArray *order)
{
	size_t all = 0, left;
	unsigned kept = 1;

	for (uint32_t head = MISS + 1; head <= mapper->heads.count; head++)
		g_array_append_vals(order, &(struct head_use){ head, 0 }, 1);
	for (size_t i = 0; i < mapper->count; i++) {
		if (mapper->buckets[i] <= MISS)
			continue;
		g_array_index(order, struct head_use, mapper->buckets[i] - MISS - 1).buckets++;
		all++;
	}
	g_array_sort(order, most_used_first);

	for (left = all; kept <= order->len && kept < MAX_HEADS; kept++) {
		if (!(kept & (kept - 1)) && left <= all / MISSES_DIVISOR)
			break;
		left -= g_array_index(order, struct head_use, kept - 1).buckets;
	}
	return kept;
}

static size_t map_size(const struct mapper *mapper, unsigned kept)
{
	return MAP_ALIGN + kept * sizeof(uint32_t) + mapper->count * g_bit_storage(kept - 1) / 8;
}

static void write_map(struct mapper *mapper, struct table *table, GArray *order, unsigned kept)
{
	g_autofree uint32_t *numbers = g_new0(uint32_t, mapper->heads.count + 1);
	uint32_t heads;

	heads = table_grow_aligned(table, kept * sizeof(uint32_t), MAP_ALIGN);
	table_set_word(table, PACKED_AT_MAP, heads + mapper->shift);
	for (unsigned n = 1; n < kept; n++) {
		uint32_t head = g_array_index(order, struct head_use, n - 1).head;

		numbers[head] = n;
		memcpy(&head, numbered(&mapper->heads, head - 1, NULL), sizeof(head));
		table_set_word(table, heads + n * sizeof(head), head);
	}
	for (size_t i = 0; i < mapper->count; i++)
		mapper->buckets[i] = numbers[mapper->buckets[i]];
	table_add_records(table, FIELD_BUCKET_HEAD, 1, mapper->buckets, mapper->count);
}

static void fill_buckets(struct mapper *mapper, GArray *rows)
{
	unsigned next = 0;

	for_each_in(struct placed_range, range, mapper->table->ranges) {
		uint64_t covered = range->start;

		for (; next < rows->len; next++) {
			const struct row *row = &g_array_index(rows, struct row, next);

			if (row->start >= range->end)
				break;
			add_calls(mapper, range, covered, row->start, NULL);
			add_calls(mapper, range, row->start, row->end, row->rule);
			covered = row->end;
		}
		add_calls(mapper, range, covered, range->end, NULL);
	}
}

/* Makes each pair of buckets one. */
static void coarsen(struct mapper *mapper)
{
	for (size_t i = 0; i < mapper->count; i++)
		mapper->buckets[i / 2] =
			i % 2 ? shared_head(mapper->buckets[i / 2], mapper->buckets[i])
			      : mapper->buckets[i];
	mapper->count = (mapper->count + 1) / 2;
	mapper->shift++;
}

void table_add_map(struct table *table, GArray *rows, size_t budget)
{
	struct mapper mapper = { .table = table, .shift = MIN_SHIFT };
	const uint32_t no_head = 0;

	mapper.count = ((table->positions - 1) >> mapper.shift) + 1;
	mapper.buckets = g_new0(uint32_t, mapper.count);
	number_of(&mapper.heads, &no_head, sizeof(no_head));
	fill_buckets(&mapper, rows);
	for (;; coarsen(&mapper)) {
		g_autoptr(GArray) order = array_of(struct head_use);
		unsigned kept = choose_heads(&mapper, order);

		if (mapper.shift == MAX_SHIFT ||
		    map_size(&mapper, kept) <= MAX(budget, MIN_BUDGET)) {
			write_map(&mapper, table, order, kept);
			break;
		}
	}
	numbering_clear(&mapper.heads);
	g_free(mapper.buckets);
}
