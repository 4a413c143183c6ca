// SPDX-License-Identifier: MIT
/* Goes through a finished trace, and records each rule that can be proved. */
#include "../dwarf/opcodes.h"
#include "trace.h"

struct claimant {
	struct trace *trace;
	const struct range *extent; /* of the function, if it is known */
	struct row stated;	    /* the row of the last instruction, or the gap around it */

	uint64_t aligned; /* the last instruction at which the CFI was overridden */
	bool misaligned;

	/* Neighbours mostly have the same rule, and interning one is slow. */
	const struct unwind_rule *last_confirmed, *last_proven;

	/* In a fragment: the last instruction, and SP before it. */
	uint64_t last_end;
	struct op last_op;
	int64_t last_sp;
};

static const struct unwind_rule *stated_at(struct claimant *claimant, uint64_t address)
{
	const struct row *row;

	if (address < claimant->stated.start || address >= claimant->stated.end) {
		row = ranges_find(claimant->trace->program->cfi->rows, address);
		claimant->stated = row && !row->rule->calls_only ? *row : (struct row){ 0 };
	}
	return claimant->stated.rule;
}

static const struct unwind_rule *intern(const struct trace *trace, struct unwind_rule *rule)
{
	rule->proven = trace->program->isa->reviewed;
	return rule_intern(rule);
}

static const struct unwind_rule *confirm(struct claimant *claimant,
					 const struct unwind_rule *stated)
{
	if (claimant->trace->program->isa->reviewed && stated != claimant->last_confirmed) {
		struct unwind_rule rule = *stated;

		claimant->last_proven = intern(claimant->trace, &rule);
		claimant->last_confirmed = stated;
	}
	return stated == claimant->last_confirmed ? claimant->last_proven : stated;
}

static void add_claim(GArray *claims, const struct claim *claim)
{
	struct claim *last =
		claims->len ? &g_array_index(claims, struct claim, claims->len - 1) : NULL;

	if (last && last->end == claim->start && last->rule == claim->rule &&
	    last->shared == claim->shared && last->differs == claim->differs)
		last->end = claim->end;
	else
		g_array_append_val(claims, *claim);
}

/*
 * The entries of __riscv_save_N share "sub sp, sp, t1; jr t0", each with its own t1. At the jump,
 * the one rule that suits them all undoes that.
 */
static const struct unwind_rule *undone(const struct claimant *claimant,
					const struct unwind_rule *rule)
{
	const struct op *op = &claimant->last_op;
	uint64_t size = -(uint64_t)claimant->last_sp;
	uint8_t bytes[] = { DW_OP_breg0 + op->base,
			    0,
			    DW_OP_breg0 + op->index,
			    0,
			    op->kind == OP_SUBTRACT ? DW_OP_plus : DW_OP_minus,
			    DW_OP_const1u,
			    size,
			    DW_OP_plus };
	struct unwind_rule copy = *rule;

	if ((op->kind != OP_SUBTRACT && op->kind != OP_SET) || op->imm ||
	    op->reg != claimant->trace->program->sp || op->base != op->reg || op->shift ||
	    op->index >= REG_TEMP || size > UINT8_MAX)
		return NULL;
	copy.cfa_by_expression = true;
	copy.cfa_offset = expression_intern(bytes, sizeof(bytes));
	return rule_intern(&copy);
}

static void share_in_fragment(struct claimant *claimant, const struct insn *insn,
			      const struct state *state, struct claim *claim)
{
	const struct program *program = claimant->trace->program;
	const struct value *sp = &state->regs[program->sp];

	if (claim->rule && !claim->rule->trap && insn->address == claimant->last_end)
		claim->shared = undone(claimant, claim->rule);
	claimant->last_end = insn->op_count == 1 && is_by_cfa(program, sp) ? claim->end : 0;
	claimant->last_op = insn->op_count ? insn->ops[0] : (struct op){ 0 };
	claimant->last_sp = sp->offset;
}

/*
 * A fragment that takes down its caller's frame leaves no caller to be found as it was at the call.
 * A helper for a switch loses its return address. Neither is a context switch, which loads its SP.
 */
static bool needs_rule_ahead(const struct trace *trace, const struct state *state,
			     const struct unwind_rule *stated, enum verdict verdict)
{
	const struct program *program = trace->program;
	const struct value *sp = &state->regs[program->sp];
	const struct value *fp = &state->regs[program->fp];

	if (is_written_for_a_trap(trace, stated))
		return false;
	if (trace->entered)
		return verdict == VERDICT_NONE && !program->isa->trap_sp;
	if (trace->function->manner != MANNER_FRAGMENT || trace->function->link == REG_ZERO)
		return false;
	if (is_by_cfa(program, sp) && sp->offset > 0)
		return true;
	if (trace->function->link == program->link)
		return verdict == VERDICT_NONE && !trace->outcome.loads_sp;
	return !is_by_cfa(program, sp) || fp->kind == VALUE_UNKNOWN;
}

/* A path that has come into the middle of an instruction is not code, and nor is its source. */
static void check_alignment(struct claimant *claimant, uint64_t address)
{
	uint64_t start = claimant->aligned >= claimant->stated.start && claimant->aligned <= address
				 ? claimant->aligned
				 : claimant->stated.start;

	claimant->misaligned |= !program_aligns(claimant->trace->program, start, address);
	claimant->aligned = address;
}

static void note_drops(const struct trace *trace, const struct unwind_rule *rule)
{
	for_each_column(reg,
			trace->function->manner == MANNER_FRAGMENT ? trace->program->preserved : 0)
		if (rule->columns[reg].kind == PLACE_UNDEFINED)
			trace->function->drops |= BIT(reg);
}

/* A label in the entry code that returns has been called, whatever the FDE around it says. */
static bool is_called_within_entry(const struct trace *trace, const struct unwind_rule *stated)
{
	return rule_is_outermost(stated) && !trace->function->known && trace->outcome.returns;
}

static bool is_in_another_function(const struct claimant *claimant, uint64_t address)
{
	const struct range *own = claimant->extent;

	return own && (address < own->start || address >= own->end);
}

static void claim_instruction(void *context, const struct insn *insn, const struct state *state,
			      uint64_t lost)
{
	struct claimant *claimant = context;
	struct trace *trace = claimant->trace;
	const struct unwind_rule *stated = stated_at(claimant, insn->address);
	struct claim claim = { insn->address, insn->address + insn->length,
			       .function = trace->function };
	struct unwind_rule rule;
	enum verdict verdict;

	if (stated && is_called_within_entry(trace, stated))
		stated = NULL;
	verdict = judge(trace, state, lost, stated, &rule);
	if (needs_rule_ahead(trace, state, stated, verdict) &&
	    rule_ahead(trace, insn->address, state, &rule))
		verdict = VERDICT_FALSE;

	claim.differs = verdict == VERDICT_FALSE;
	if (stated && verdict == VERDICT_TRUE) {
		claim.rule = confirm(claimant, stated);
	} else if (verdict == VERDICT_FALSE) {
		claim.rule = intern(trace, &rule);
		note_drops(trace, &rule);
	} else if (verdict == VERDICT_TORN) {
		rule = rule_on_entry(trace->program->image->target);
		claim.rule = rule_as_guess(&rule);
	}
	if (trace->function->throws && (claim.rule || stated)) {
		/* At the jump to the handler, the CFI points at no return address at all. */
		if (insn->flow == FLOW_JUMP && insn->via != REG_ZERO && verdict != VERDICT_TRUE &&
		    rule_ahead(trace, insn->address, state, &rule))
			claim.rule = &rule;
		claim.rule = rule_as_guess(claim.rule ? claim.rule : stated);
		claim.differs = false;
	}
	if (trace->function->manner == MANNER_FRAGMENT)
		share_in_fragment(claimant, insn, state, &claim);
	else if (claim.rule && verdict != VERDICT_TORN && !claim.rule->trap &&
		 is_in_another_function(claimant, insn->address) &&
		 plainest_rule(trace, state, lost, &rule))
		claim.shared = intern(trace, &rule);
	if (claim.rule && claim.differs && stated)
		check_alignment(claimant, insn->address);
	if (claim.rule)
		add_claim(trace->function->claims, &claim);
}

/* Nothing called the code that an image starts with. What it jumps to speaks for itself. */
static void claim_outermost(struct trace *trace, const struct block *block)
{
	const struct program *program = trace->program;
	const struct function *function = trace->function;
	const struct symbol *symbol = image_function(program->image, block->start);
	struct unwind_rule rule = rule_on_entry(program->image->target);
	struct claim claim = { block->start, block->end, .function = function };

	if (ranges_cover(program->image->code, block->start, block->end) !=
		    block->end - block->start ||
	    ranges_find(program->extents, block->start) !=
		    ranges_find(program->extents, function->start) ||
	    (symbol && symbol->function && symbol->start != function->start))
		return;
	rule.columns[rule.return_column] = (struct place){ PLACE_UNDEFINED, 0 };
	claim.rule = intern(trace, &rule);
	if (claim.start < claim.end)
		add_claim(function->claims, &claim);
}

void make_claims(struct trace *trace)
{
	struct function *function = trace->function;
	struct claimant claimant = {
		.trace = trace, .extent = ranges_find(trace->program->extents, function->start)
	};

	function->claims = array_of(struct claim);
	for (struct block *block = trace_next(trace, NULL); block; block = trace_next(trace, block))
		if (function->starts)
			claim_outermost(trace, block);
		else if (!set_has(trace->cuts, block->state.pause))
			trace_replay(trace, block, claim_instruction, &claimant);
	if (claimant.misaligned)
		g_clear_pointer(&function->claims, g_array_unref);
}
