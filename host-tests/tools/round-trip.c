// SPDX-License-Identifier: MIT
/* Made-up rows of every kind, for every architecture, must come out of a table as they went in. */
#include "fixture.h"
#include "pack/pack.h"
#include "support/random.h"

#define RULES 40
#define ROWS  1500

static int64_t random_offset(const struct target *target, uint64_t *seed)
{
	switch (random_below(seed, 8)) {
	case 0:
		return (int32_t)random_next(seed);
	case 1:
		return (int64_t)random_below(seed, 200) - 100;
	default:
		return -(int64_t)random_below(seed, 24) * target->address_size;
	}
}

static int64_t random_expression(uint64_t *seed)
{
	uint64_t bytes[20];

	for (size_t i = 0; i < ARRAY_SIZE(bytes); i++)
		bytes[i] = random_next(seed);
	return expression_intern((const uint8_t *)bytes, random_below(seed, sizeof(bytes)));
}

static const struct unwind_rule *random_rule(const struct target *target, uint64_t *seed)
{
	struct unwind_rule rule = {
		.cfa_offset = -(random_offset(target, seed) / 2) * 2,
		.cfa_column = random_below(seed, target->columns + 1),
		.return_column = random_below(seed, target->columns + 1),
		.cfa_by_expression = !random_below(seed, 8),
		.trap = random_below(seed, 2),
		.proven = random_below(seed, 2),
		.partial = random_below(seed, 2),
		.calls_only = random_below(seed, 2),
	};

	if (rule.cfa_by_expression)
		rule.cfa_offset = random_expression(seed);
	for (uint64_t n = random_below(seed, 2 * target->columns); n--;) {
		struct place *place = &rule.columns[random_below(seed, target->columns)];

		place->kind =
			random_below(seed, 2) ? PLACE_OFFSET : random_below(seed, PLACE_KINDS);
		place->value = random_offset(target, seed);
		if (place->kind == PLACE_REGISTER)
			place->value = (int64_t)random_below(seed, target->columns);
		if (place->kind == PLACE_EXPRESSION || place->kind == PLACE_VAL_EXPRESSION)
			place->value = random_expression(seed);
	}
	return rule_intern(&rule);
}

/* What a compiler makes, and with @oddity below ODDITIES, one thing that no head can say. */
#define ODDITIES 5

static const struct unwind_rule *call_rule(const struct target *target, unsigned oddity,
					   uint64_t *seed)
{
	int64_t word = target->address_size;
	int64_t ra =
		target->return_column == target->pc_column ? 1 : 1 + (int64_t)random_below(seed, 2);
	int64_t fp = ra + 1 + (int64_t)random_below(seed, 15);
	struct unwind_rule rule = {
		.cfa_offset = (fp + (int64_t)random_below(seed, 2000)) * word,
		.cfa_column = random_below(seed, 4) ? target->sp_column : target->fp_column,
		.return_column = target->return_column,
		.trap = oddity == 0,
		.partial = oddity == 1,
	};

	rule.columns[target->return_column] = (struct place){ PLACE_OFFSET, -ra * word };
	if (!rule.partial && random_below(seed, 2))
		rule.columns[target->fp_column] = (struct place){ PLACE_OFFSET, -fp * word };
	if (oddity == 2)
		rule.columns[target->sp_column] = (struct place){ PLACE_OFFSET, -20 * word };
	if (oddity == 3)
		rule.columns[target->fp_column] = (struct place){ PLACE_VAL_OFFSET, -fp * word };
	if (oddity == 4)
		rule.cfa_offset++;
	return rule_intern(&rule);
}

/* The bits are those of docs/packed-format.md. */
static uint32_t expected_head(const struct target *target, const struct unwind_rule *rule)
{
	const struct place *fp = &rule->columns[target->fp_column];
	int64_t word = target->address_size, ra = rule->columns[rule->return_column].value;

	return (rule->cfa_column == target->sp_column ? 1 : 2) | (rule->cfa_offset + ra) |
	       (-ra / word - 1) << 18 | (fp->kind ? (ra - fp->value) / word : 0) << 28;
}

/* Runs of rules recur, as prologues do. Some rows are pages long, and some are gaps. */
static void add_random_range(struct image *image, GArray *rows, uint64_t start, unsigned unit,
			     uint64_t *seed)
{
	const struct unwind_rule *rules[RULES] = { NULL };
	struct range range = { start, start };

	for (unsigned i = 1; i < RULES; i++)
		rules[i] = random_rule(image->target, seed);
	for (uint64_t n = 0, next = 0; n < ROWS; n++, next = (next + 1) % RULES) {
		uint64_t size = 1 + next % 3;

		if (!random_below(seed, 12)) {
			next = random_below(seed, RULES);
			size = 1 + random_below(seed, random_below(seed, 40) ? 60 : 3000);
		}
		if (rules[next])
			rows_append(rows, range.end, range.end + size * unit, rules[next]);
		range.end += size * unit;
	}
	g_array_append_val(image->code, range);
}

static void assert_round_trip(const struct target *target, unsigned unit, uint64_t seed)
{
	g_autoptr(GArray) code = array_of(struct range), functions = array_of(struct symbol);
	g_autoptr(GArray) rows = array_of(struct row);
	struct image image = {
		.target = target, .id_size = 8, .code = code, .functions = functions
	};
	uint64_t top = target->address_size == 8 ? 0xffffffff80000000 : 0xf0000000;
	g_autoptr(GBytes) bytes = NULL;
	struct span table = { 0 };

	add_random_range(&image, rows, 0, unit, &seed);
	add_random_range(&image, rows, top + 3 * unit, unit, &seed);
	bytes = pack_rows(&image, rows, &(struct pack_options){ 0 }, NULL, NULL);
	table.bytes = g_bytes_get_data(bytes, &table.size);

	for_each_in(struct range, range, code) {
		for (uint64_t pc = range->start - 1; pc != range->end + 1; pc++) {
			const struct row *row = ranges_find(rows, pc);
			const struct unwind_rule *found;

			/* The inside of a long row is only sampled. */
			if (row && pc - row->start > 4 && row->end - pc > 2 && pc % 61)
				continue;
			target->packed_rule(&table, pc, &found);
			assert_ptr_equal(found, row ? row->rule : NULL);
		}
	}
}

TEST(rows_of_every_kind_come_back_unchanged)
{
	for (unsigned t = 0; targets[t]; t++)
		assert_round_trip(targets[t], 1U << t % 3, t);
}

TEST(an_ordinary_rule_has_its_head_and_an_odd_one_has_none)
{
	for (unsigned t = 0; targets[t]; t++) {
		g_autoptr(GArray) code = array_of(struct range), rows = array_of(struct row);
		g_autoptr(GArray) functions = array_of(struct symbol);
		struct image image = {
			.target = targets[t], .id_size = 8, .code = code, .functions = functions
		};
		const struct unwind_rule *rules[ROWS];
		g_autoptr(GBytes) bytes = NULL;
		struct span table = { 0 };
		uint64_t seed = t;

		for (uint64_t n = 0; n < ROWS; n++) {
			rules[n] = call_rule(targets[t], n % (3 * ODDITIES), &seed);
			rows_append(rows, 4 * n, 4 * n + 4, rules[n]);
		}
		g_array_append_vals(code, &(struct range){ 0, 4 * (uint64_t)ROWS }, 1);
		bytes = pack_rows(&image, rows, &(struct pack_options){ 0 }, NULL, NULL);
		table.bytes = g_bytes_get_data(bytes, &table.size);
		for (uint64_t n = 0; n < ROWS; n++)
			assert_int_equal(targets[t]->packed_head(&table, 4 * n),
					 n % (3 * ODDITIES) < ODDITIES
						 ? 0
						 : expected_head(targets[t], rules[n]));
	}
}
