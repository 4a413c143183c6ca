// SPDX-License-Identifier: MIT
/* Takes the CFI from compiled code, and compares what is derived at each call with what it said. */
#include "machine.h"
#include "support/command.h"

enum likeness {
	SAME,
	RESPELLED, /* by another base register, or with a live register's saved copy */
	SAYS_LESS,
	CONTRADICTS,
	LIKENESSES
};

/* These are assembly, and their CFI leaves out a push. */
static const char *const false_cfi[] = { "__udivsi3", "__divsi3", NULL };

/* The addresses of calls, by a disassembler that is not ours. */
static GArray *call_sites(const struct image *image)
{
	const char *line = command_output(
		OBJDUMP
		" -d --no-show-raw-insn %s | awk '$2 ~ /^(callq|bl|blx|blr|jal|jalr)$/ { print $1 }'",
		image->path);
	GArray *sites = array_of(uint64_t);

	for (; *line; line = strchr(line, '\n') + 1) {
		uint64_t address = g_ascii_strtoull(line, NULL, 16);

		g_array_append_val(sites, address);
	}
	return sites;
}

static struct place place_of(const struct unwind_rule *rule, unsigned column)
{
	struct place place = rule->columns[column];

	if (place.kind == PLACE_REGISTER && place.value == column)
		place.kind = PLACE_DEFAULT;
	return place;
}

static enum likeness compare(const struct target *target, const struct unwind_rule *stated,
			     const struct unwind_rule *derived)
{
	enum likeness likeness = SAME;

	if (!derived)
		return SAYS_LESS;
	if (stated->cfa_by_expression != derived->cfa_by_expression ||
	    stated->cfa_column != derived->cfa_column)
		likeness = RESPELLED;
	else if (stated->cfa_offset != derived->cfa_offset)
		return CONTRADICTS;
	for (unsigned column = 0; column < target->columns; column++) {
		struct place a = place_of(stated, column), b = place_of(derived, column);

		if ((!(target->preserved >> column & 1) && column != target->return_column) ||
		    place_equal(&a, &b))
			continue;
		if (b.kind == PLACE_UNDEFINED || b.kind == PLACE_LOST)
			likeness = SAYS_LESS;
		else if (a.kind == PLACE_DEFAULT)
			likeness = MAX(likeness, RESPELLED);
		else
			return CONTRADICTS;
	}
	return likeness;
}

/* Two spellings match only if the emulator finds both true at once. */
static enum likeness weigh(const struct image *image, const struct symbol *function,
			   const struct unwind_rule *stated, const struct unwind_rule *derived)
{
	static struct {
		const void *function, *stated, *derived;
		bool agree;
	} last;
	enum likeness likeness = compare(image->target, stated, derived);

	if (likeness != RESPELLED)
		return likeness;
	if (last.function != function || last.stated != stated || last.derived != derived)
		last = (__typeof__(last)){ function, stated, derived,
					   agree_after_prologue(image, function, stated, derived) };
	return last.agree ? SAME : RESPELLED;
}

static bool compare_stripped(const char *name)
{
	const struct subject *whole = subject(name);
	const struct image *image = whole->image;
	g_autoptr(GArray) sites = call_sites(image), ranges = array_of(struct cfi_range),
			  rows = array_of(struct row);
	struct image_cfi none = { .ranges = ranges, .rows = rows };
	g_autoptr(Analysis) stripped = analysis_run(image, &none);
	unsigned counts[LIKENESSES] = { 0 }, total = 0;

	for_each_in(uint64_t, site, sites) {
		const struct symbol *function = image_function(image, *site);
		const struct unwind_rule *stated = rule_in(whole->cfi->rows, *site);
		const struct unwind_rule *derived = rule_in(stripped->rows, *site);
		enum likeness likeness;

		if (!stated || !function || stated->calls_only ||
		    g_strv_contains(false_cfi, function->name) ||
		    stated->columns[stated->return_column].kind == PLACE_UNDEFINED)
			continue;
		likeness = weigh(image, function, stated, derived);
		counts[likeness]++;
		total++;
		if (likeness == CONTRADICTS)
			print_error("%s is contradicted\n", spot(image, *site));
	}
	print_message("%s: %u of %u calls match; %u unconfirmed, %u incomplete, %u contradicted\n",
		      name, counts[SAME], total, counts[RESPELLED], counts[SAYS_LESS],
		      counts[CONTRADICTS]);
	return total > 100 && 100 * counts[SAME] >= 99 * total && !counts[CONTRADICTS];
}

TEST(rules_derived_without_cfi_match_the_compilers_at_calls)
{
	bool good = true;

	for (const char *const *name = compiled_images; *name; name++)
		good &= compare_stripped(*name);
	assert_true(good);
}
