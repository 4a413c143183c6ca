// SPDX-License-Identifier: MIT
/* Analyses every function, settles their claims, and lays those over the image's rows. */
#include <inttypes.h>

#include "../base/progress.h"
#include "analysis.h"
#include "trace.h"

/* glibc's _start holds a stub that calls main, and one FDE covers both. */
static bool may_begin_at_label(const struct program *program, uint64_t address)
{
	const struct unwind_rule *rule = program_rule(program, address);

	return !ranges_find(program->extents, address) || (rule && rule_is_outermost(rule));
}

static void analyse_all(struct program *program)
{
	/* The list grows as calls reveal functions. Labels wait, since a call may explain one. */
	for (unsigned pass = 0; pass < 2; pass++) {
		for (unsigned i = 0; i < program->in_order->len; i++) {
			struct function *function = program->in_order->pdata[i];

			progress_of_step("analysing functions", i, program->in_order->len);
			if (function->cold)
				continue;
			if (function->known ||
			    (pass && may_begin_at_label(program, function->start)))
				analyse_function(program, function);
		}
	}
}

/* What a function tail-calls is called as surely as it is itself. */
static void spread_proof(const struct program *program)
{
	g_autoptr(GPtrArray) pending = g_ptr_array_new();

	g_ptr_array_extend(pending, program->in_order, NULL, NULL);
	while (pending->len) {
		const struct function *function =
			g_ptr_array_steal_index(pending, pending->len - 1);
		enum proof proof = function->proof;

		if (proof == PROOF_RETURNS)
			proof = PROOF_CALLED;
		if (!function->tail_callees || !function->claims || function->starts)
			continue;
		for (unsigned i = 0; i < function->tail_callees->len; i++) {
			struct function *callee = function->tail_callees->pdata[i];

			if (callee->proof < proof)
				g_ptr_array_add(pending, callee);
			callee->proof = MAX(callee->proof, proof);
		}
	}
}

static GArray *gather_claims(const struct program *program)
{
	GArray *claims = array_of(struct claim);

	for (unsigned i = 0; i < program->in_order->len; i++) {
		const struct function *function = program->in_order->pdata[i];

		if (!function->claims || function->proof == PROOF_NONE)
			continue;
		/* A jump may lead out of the image, as when a kernel moves to a high address. */
		for_each_in(struct claim, claim, function->claims)
			if (ranges_find(program->image->code, claim->start))
				g_array_append_vals(claims, claim, 1);
	}
	ranges_sort(claims);
	return claims;
}

/* A function that is called has the last word on its own code, but not on code that it jumps to. */
static enum proof rank(const struct program *program, const struct claim *claim, uint64_t address)
{
	const struct function *function = claim->function;

	if (function->proof == PROOF_CALLED &&
	    ranges_find(program->extents, address) !=
		    ranges_find(program->extents, function->start))
		return PROOF_RETURNS;
	return function->proof;
}

static bool have_different_frames(const struct unwind_rule *a, const struct unwind_rule *b)
{
	return a->cfa_column == b->cfa_column && !a->cfa_by_expression && !b->cfa_by_expression &&
	       a->trap == b->trap && a->cfa_offset != b->cfa_offset;
}

/* A rule that is true wherever either is. Registers on which they differ are not recovered. */
static const struct unwind_rule *common_rule(const struct unwind_rule *a,
					     const struct unwind_rule *b)
{
	struct unwind_rule rule = *a;

	if (a->cfa_column != b->cfa_column || a->cfa_offset != b->cfa_offset ||
	    a->trap != b->trap || a->return_column != b->return_column || rule_is_guess(b) ||
	    !place_equal(&a->columns[a->return_column], &b->columns[b->return_column]))
		return rule_as_guess(a);
	for (unsigned column = 0; column < MAX_COLUMNS; column++)
		if (!place_equal(&a->columns[column], &b->columns[column]))
			rule.columns[column].kind = PLACE_UNDEFINED;
	return rule_intern(&rule);
}

/*
 * Makes one claim of those on @address. The best proved win. If the code does run with two
 * different frames, no one rule is true of it, and so the rule is a guess.
 */
static struct claim settle(const struct program *program, GPtrArray *rivals, uint64_t address)
{
	const struct claim *top = rivals->pdata[0];
	struct claim best;

	for (unsigned i = 1; i < rivals->len; i++)
		if (rank(program, rivals->pdata[i], address) > rank(program, top, address))
			top = rivals->pdata[i];
	best = *top;
	for (unsigned i = 0; i < rivals->len; i++) {
		const struct claim *claim = rivals->pdata[i];

		if (claim->rule == top->rule)
			continue;
		if (top->shared && claim->shared == top->shared)
			best.rule = top->shared;
		else if (rank(program, claim, address) == rank(program, top, address) ||
			 (claim->function->proof >= PROOF_RETURNS &&
			  have_different_frames(claim->rule, top->rule)))
			best.rule = common_rule(best.rule, claim->rule);
	}
	best.differs |= best.rule != top->rule;
	return best;
}

/* From sorted claims that may overlap, makes ones that do not. */
static GArray *settle_all(const struct program *program, GArray *claims)
{
	g_autoptr(GPtrArray) rivals = g_ptr_array_new();
	struct claim *all = (struct claim *)claims->data;
	GArray *settled = array_of(struct claim);
	uint64_t address = 0;
	unsigned next = 0;

	while (next < claims->len || rivals->len) {
		struct claim best;
		uint64_t end;

		if (!rivals->len)
			address = all[next].start;
		while (next < claims->len && all[next].start == address)
			g_ptr_array_add(rivals, &all[next++]);
		end = next < claims->len ? all[next].start : UINT64_MAX;
		for (unsigned i = 0; i < rivals->len; i++)
			end = MIN(end, ((struct claim *)rivals->pdata[i])->end);
		best = settle(program, rivals, address);
		best.start = address;
		best.end = end;
		g_array_append_val(settled, best);
		address = end;
		for (unsigned i = rivals->len; i--;)
			if (((struct claim *)rivals->pdata[i])->end == end)
				g_ptr_array_remove_index_fast(rivals, i);
	}
	return settled;
}

/* Appends the image's own rows, as far as they lie from @start up to @end. */
static void keep_rows(const struct program *program, GArray *rows, uint64_t start, uint64_t end)
{
	GArray *stated = program->cfi->rows;

	for (unsigned i = ranges_after(stated, start); i < stated->len && start < end; i++) {
		const struct row *row = &g_array_index(stated, struct row, i);

		if (row->start >= end)
			break;
		rows_append(rows, MAX(row->start, start), MIN(row->end, end), row->rule);
	}
}

static bool is_new(const struct claim *claim)
{
	return claim->differs || claim->rule->proven;
}

/*
 * A gap of padding and literals takes a neighbour's rule, which saves a row. That is the next one
 * in the function, since a nop that does run leads there. Returns the rule, and sets @end.
 */
static const struct unwind_rule *fill_gap(const struct program *program, const struct claim *claim,
					  const struct claim *next, uint64_t *end)
{
	const struct range *extent = ranges_find(program->extents, claim->start);

	if (!extent)
		return NULL;
	if (next && next->start >= extent->end)
		next = NULL;
	*end = next ? next->start : extent->end;
	if (*end <= claim->end || !(is_new(claim) || (next && is_new(next))) ||
	    program_skip(program, claim->end, *end, true) != *end)
		return NULL;
	return next ? next->rule : claim->rule;
}

static enum harm harm_of(const struct program *program, const struct finding *finding)
{
	const struct unwind_rule *stated = finding->stated, *derived = finding->derived;
	enum harm harm = HARM_REUSED;

	if (!stated || !derived || stated->cfa_column != derived->cfa_column ||
	    stated->cfa_offset != derived->cfa_offset || stated->trap != derived->trap ||
	    !place_equal(&stated->columns[stated->return_column],
			 &derived->columns[derived->return_column]) ||
	    stated->return_column != derived->return_column || rule_is_guess(derived))
		return HARM_FRAME;
	for_each_column(reg, program->preserved)
		if (derived->columns[reg].kind != PLACE_UNDEFINED &&
		    !place_equal(&stated->columns[reg], &derived->columns[reg]))
			harm = MAX(harm, reg == program->fp ? HARM_FRAME : HARM_REGISTERS);
	return harm;
}

static void add_findings(const struct program *program, GArray *findings, const struct claim *claim)
{
	GArray *stated = program->cfi->rows;

	for (uint64_t start = claim->start, end; start < claim->end; start = end) {
		unsigned index = ranges_after(stated, start);
		const struct row *row =
			index < stated->len ? &g_array_index(stated, struct row, index) : NULL;
		struct finding finding = { start, claim->end,
					   .stated = program_rule(program, start),
					   .derived = claim->rule };

		if (row)
			finding.end = MIN(claim->end, row->start > start ? row->start : row->end);
		end = finding.end;
		finding.harm = harm_of(program, &finding);
		if (!row || row->start > start || !row->rule->calls_only)
			g_array_append_val(findings, finding);
	}
}

static void overlay(const struct program *program, GArray *claims, struct analysis *analysis)
{
	uint64_t done = 0;

	for (unsigned i = 0; i < claims->len; i++) {
		const struct claim *claim = &g_array_index(claims, struct claim, i);
		const struct unwind_rule *filler;

		keep_rows(program, analysis->rows, done, claim->start);
		rows_append(analysis->rows, claim->start, claim->end, claim->rule);
		filler = fill_gap(program, claim, i + 1 < claims->len ? claim + 1 : NULL, &done);
		if (filler)
			rows_append(analysis->rows, claim->end, done, filler);
		else
			done = claim->end;
		if (claim->differs)
			add_findings(program, analysis->findings, claim);
	}
	keep_rows(program, analysis->rows, done, UINT64_MAX);
}

static void list_functions(const struct program *program, struct analysis *analysis)
{
	for (unsigned i = 0; i < program->in_order->len; i++) {
		const struct function *function = program->in_order->pdata[i];
		struct range first = { function->start, function->start + 1 };

		if (function->proof == PROOF_CALLED)
			g_array_append_val(analysis->called, first);
		if (function->is_root)
			g_array_append_val(analysis->roots, first);
	}
	ranges_sort(analysis->called);
	ranges_sort(analysis->roots);
}

struct analysis *analysis_run(const struct image *image, const struct image_cfi *cfi)
{
	struct analysis *analysis = g_new(struct analysis, 1);
	g_autoptr(GArray) claims = NULL, settled = NULL;
	struct program program;

	*analysis = (struct analysis){ array_of(struct row), array_of(struct finding),
				       array_of(struct range), array_of(struct range) };
	program_init(&program, image, cfi);
	analyse_all(&program);
	progress_of_step("settling rules", 0, 0);
	spread_proof(&program);
	claims = gather_claims(&program);
	settled = settle_all(&program, claims);
	overlay(&program, settled, analysis);
	list_functions(&program, analysis);
	program_clear(&program);
	return analysis;
}

void analysis_free(struct analysis *analysis)
{
	g_array_unref(analysis->rows);
	g_array_unref(analysis->findings);
	g_array_unref(analysis->called);
	g_array_unref(analysis->roots);
	g_free(analysis);
}

char *instruction_text(const struct image *image, uint64_t address)
{
	size_t size;
	const uint8_t *bytes = image_bytes(image, address, &size);
	struct insn insn;
	char *text;

	if (!bytes)
		return g_strdup("?");
	isa_decode(isa_at(image, address), bytes, size, address, false, &insn);
	text = isa_text(image, bytes, &insn);
	return text ? text
		    : g_strdup_printf("(%0*" PRIx64 ")", 2 * MIN(insn.length, 8),
				      little_endian(bytes, MIN(insn.length, 8)));
}
