// SPDX-License-Identifier: MIT
/* Faults that are seeded into true CFI must be found, and true CFI must be left in peace. */
#include "subject.h"
#include "support/random.h"

#define LIBRARIES	 6 /* the first of compiled_images */
#define FAULTS_IN_EACH	 170
#define FOUND_PERCENTAGE 95

enum fault {
	CFA_OFFSET,
	CFA_REGISTER,
	SLOT_OFFSET,
	SLOTS_SWAPPED,
	SAVE_FORGOTTEN,
	ROW_FORGOTTEN,
	FAULT_KINDS
};

/* A random column that the rule has on the stack, or its CFA's if there is none. */
static unsigned saved_column(const struct target *target, const struct unwind_rule *rule,
			     uint64_t *seed)
{
	uint64_t matters = target->preserved | UINT64_C(1) << target->return_column;
	unsigned columns[MAX_COLUMNS], count = 0;

	for (unsigned column = 0; column < target->columns; column++)
		if (matters >> column & 1 && rule->columns[column].kind == PLACE_OFFSET)
			columns[count++] = column;
	return count ? columns[random_below(seed, count)] : rule->cfa_column;
}

/* Returns the rule unchanged if the fault does not apply to it. */
static const struct unwind_rule *spoil(const struct target *target, const struct row *row,
				       enum fault fault, uint64_t *seed)
{
	struct unwind_rule rule = *row->rule;
	unsigned column = saved_column(target, &rule, seed),
		 other = saved_column(target, &rule, seed);
	int64_t error = (int64_t)target->address_size * (1 + (int64_t)random_below(seed, 4)) *
			(random_below(seed, 2) ? 1 : -1);

	switch (fault) {
	case CFA_OFFSET:
		rule.cfa_offset += error;
		break;
	case CFA_REGISTER:
		rule.cfa_column = rule.cfa_column == target->sp_column ? target->fp_column
								       : target->sp_column;
		break;
	case SLOT_OFFSET:
		rule.columns[column].value += error;
		break;
	case SLOTS_SWAPPED:
		rule.columns[column] = row->rule->columns[other];
		rule.columns[other] = row->rule->columns[column];
		break;
	case SAVE_FORGOTTEN:
		rule.columns[column].kind = PLACE_DEFAULT;
		break;
	default:
		if (row[-1].end == row->start && row[-1].rule->cfa_offset != rule.cfa_offset)
			rule = *row[-1].rule;
	}
	return rule_intern(&rule);
}

static bool has_finding(const struct analysis *analysis, const struct row *row)
{
	unsigned index = ranges_after(analysis->findings, row->start);

	return index < analysis->findings->len &&
	       g_array_index(analysis->findings, struct finding, index).start < row->end;
}

/* A register that is still live needs no rule, so a save counts only if it spans a long row. */
static bool is_surely_a_fault(const struct row *row, enum fault fault)
{
	return fault != SAVE_FORGOTTEN || row->end - row->start >= 100;
}

/* At most one fault goes into each function. Returns how many are found. */
static unsigned seed_faults(const struct subject *whole, uint64_t *seed)
{
	g_autoptr(GArray) rows = g_array_copy(whole->cfi->rows);
	g_autoptr(GHashTable) spoiled = g_hash_table_new(NULL, NULL);
	struct image_cfi cfi = { .ranges = whole->cfi->ranges, .rows = rows };
	const struct row *faults[FAULTS_IN_EACH];
	g_autoptr(Analysis) analysis = NULL;
	unsigned count = 0, found = 0;

	while (count < FAULTS_IN_EACH) {
		struct row *row =
			&g_array_index(rows, struct row, 1 + random_below(seed, rows->len - 1));
		enum fault fault = count % FAULT_KINDS;
		const struct unwind_rule *rule = spoil(whole->image->target, row, fault, seed);

		if (rule == row->rule || row->rule->calls_only || row->rule->cfa_by_expression ||
		    has_finding(whole->analysis, row) || !is_surely_a_fault(row, fault) ||
		    !g_hash_table_add(spoiled, (void *)ranges_find(cfi.ranges, row->start)))
			continue;
		row->rule = rule;
		faults[count++] = row;
	}
	analysis = analysis_run(whole->image, &cfi);
	for (unsigned i = 0; i < count; i++)
		found += has_finding(analysis, faults[i]);
	return found;
}

TEST(seeded_faults_are_found)
{
	const unsigned total = LIBRARIES * FAULTS_IN_EACH;
	uint64_t seed = 1;
	unsigned found = 0;

	for (unsigned i = 0; i < LIBRARIES; i++)
		found += seed_faults(subject(compiled_images[i]), &seed);
	print_message("%u of %u faults were found\n", found, total);
	assert_true(100 * found >= FOUND_PERCENTAGE * total);
}

/* @allowed is how a function may begin that is reported, and whose FDE is empty. */
static void assert_reports_only(const char *path, const char *allowed)
{
	const struct subject *library = subject(path);

	assert_true(library->cfi->rows->len > 10000);
	for_each_in(struct finding, finding, library->analysis->findings) {
		const struct cfi_range *fde = ranges_find(library->cfi->ranges, finding->start);
		size_t size;

		if (!finding->stated || finding->harm == HARM_REUSED)
			continue;
		if (!allowed ||
		    memcmp(image_bytes(library->image, fde->start, &size), allowed,
			   strlen(allowed)) != 0 ||
		    rule_in(library->cfi->rows, fde->start) !=
			    rule_in(library->cfi->rows, fde->end - 1))
			fail_msg("%s: %s is reported", path, spot(library->image, finding->start));
	}
}

/* __mpn_addmul_1 and __mpn_submul_1 begin with "push %rbx; push %rbp", and describe neither. */
TEST(only_real_faults_are_reported_in_the_machines_libraries)
{
	assert_reports_only(SYSTEM_LIBC, "\x53\x55");
	assert_reports_only(SYSTEM_LIBSTDCXX, NULL);
}
