// SPDX-License-Identifier: MIT
/* Goes through a finished trace, and records the rule of each instruction that has a provable one.
 */
#include "trace.h"

#define MAX_EXIT 8 /* bytes of code that a fragment takes to leave */

struct claimant {
	struct trace *trace;
	struct row stated; /* the row of the last instruction, or the gap around it */

	/* Neighbours mostly have the same rule, and interning one is slow. */
	const struct unwind_rule *last_confirmed, *last_proven;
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
 * By its last instructions, a fragment has moved its caller's SP, or chosen where the caller goes
 * on. What is left is a jump, so the caller is best shown as interrupted at its destination.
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
	    !is_by_cfa(program, &end.regs[program->sp]) ||
	    !is_by_cfa(program, &state->regs[program->sp]) ||
	    (program->preserved & ~state_unchanged(program, state)) ||
	    (end.regs[program->sp].offset && next.address != insn->address))
		return NULL;
	rule.cfa_offset = end.regs[program->sp].offset - state->regs[program->sp].offset;
	return intern(trace, &rule);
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
	if (trace->function->manner == MANNER_FRAGMENT)
		claim.shared = resumption(trace, insn, state);
	claim.differs = verdict != VERDICT_TRUE;
	if (verdict == VERDICT_NONE)
		claim.rule = claim.shared;
	else
		claim.rule = claim.differs ? intern(trace, &rule) : confirm(claimant, stated);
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
	for (GTreeNode *node = g_tree_node_first(trace->blocks); node;
	     node = g_tree_node_next(node)) {
		const struct block *block = g_tree_node_value(node);

		if (!set_has(trace->cuts, block->state.pause))
			trace_replay(trace, block, claim_instruction, &claimant);
	}
}
