// SPDX-License-Identifier: MIT
/* Goes through a finished trace, and records the rule of each instruction that has a provable one.
 */
#include "../dwarf/opcodes.h"
#include "trace.h"

#define MAX_EXIT 8 /* bytes of code that a fragment takes to leave */

struct claimant {
	struct trace *trace;
	struct row stated; /* the row of the last instruction, or the gap around it */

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
 * A helper for a switch puts the address of the case in the link register, and the return address
 * is gone. All that is left is to jump, so its caller is shown as interrupted at the case.
 */
static const struct unwind_rule *resumption(struct trace *trace, const struct insn *insn,
					    const struct state *state)
{
	const struct program *program = trace->program;
	unsigned link = trace->function->link;
	struct unwind_rule rule = { .cfa_column = program->sp,
				    .return_column = link,
				    .trap = true };
	struct insn next = *insn;
	struct state end;

	if (link == REG_ZERO || !trace->outcome.last_exit ||
	    trace->outcome.last_exit - insn->address > MAX_EXIT)
		return NULL;
	state_copy(&end, state);
	end.regs[link] = entry_value(link);
	for (;;) {
		state_execute(program, &end, &next);
		if (next.flow != FLOW_NEXT)
			break;
		program_decode(program, &trace->region, next.address + next.length, false, &next);
	}
	if (next.address != trace->outcome.last_exit ||
	    !is_entry_value(&end.regs[next.via], link) ||
	    !is_entry_value(&end.regs[program->sp], program->sp) ||
	    !is_by_cfa(program, &state->regs[program->sp]) ||
	    program->preserved & ~state_unchanged(program, state))
		return NULL;
	rule.cfa_offset = -state->regs[program->sp].offset;
	return intern(trace, &rule);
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

static void claim_in_fragment(struct claimant *claimant, const struct insn *insn,
			      const struct state *state, struct claim *claim)
{
	const struct program *program = claimant->trace->program;
	const struct value *sp = &state->regs[program->sp];

	if (!claim->rule)
		claim->rule = resumption(claimant->trace, insn, state);
	else if (insn->address == claimant->last_end)
		claim->shared = undone(claimant, claim->rule);
	claimant->last_end = insn->op_count == 1 && is_by_cfa(program, sp) ? claim->end : 0;
	claimant->last_op = insn->op_count ? insn->ops[0] : (struct op){ 0 };
	claimant->last_sp = sp->offset;
}

/* A caller that keeps its return address in a scratch register needs the callee to say so. */
static void note_needs(struct trace *trace, const struct insn *insn, const struct state *state,
		       const struct unwind_rule *rule)
{
	const struct program *program = trace->program;
	const struct value *via = &state->regs[insn->via];
	const struct place *place = &rule->columns[rule->return_column];
	unsigned reg = place->kind == PLACE_REGISTER ? place->value : rule->return_column;
	struct function *callee;

	if (via->kind != VALUE_CONSTANT || reg == program->link || program->preserved & BIT(reg) ||
	    (place->kind != PLACE_REGISTER && place->kind != PLACE_DEFAULT))
		return;
	callee =
		program_find(program, code_address(program, (int64_t)(via->offset + insn->target)));
	if (callee)
		callee->needed |= BIT(reg);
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
	enum verdict verdict = judge(trace, state, lost, stated, &rule);

	if (trace->function->untouched)
		trace->function->untouched &= state_unchanged(trace->program, state) & ~lost;
	claim.differs = verdict != VERDICT_TRUE;
	if (verdict != VERDICT_NONE)
		claim.rule = claim.differs ? intern(trace, &rule) : confirm(claimant, stated);
	if (trace->function->manner == MANNER_FRAGMENT && (claim.rule || !stated))
		claim_in_fragment(claimant, insn, state, &claim);
	if (!claim.rule)
		return;
	add_claim(trace->function->claims, &claim);
	if (insn->flow == FLOW_CALL)
		note_needs(trace, insn, state, claim.rule);
}

void make_claims(struct trace *trace)
{
	struct claimant claimant = { .trace = trace };
	struct function *function = trace->function;

	function->claims = array_of(struct claim);
	function->untouched = function->manner == MANNER_FRAGMENT
				      ? all_registers(trace->program)
				      : function->keeps & ~trace->program->preserved;
	for (struct block *block = trace_next(trace, NULL); block; block = trace_next(trace, block))
		if (!set_has(trace->cuts, block->state.pause))
			trace_replay(trace, block, claim_instruction, &claimant);
}
