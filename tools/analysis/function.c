// SPDX-License-Identifier: MIT
/* Traces one function, decides what kind it is, and records what it proves. */
#include "trace.h"

/* A callee that lies deeper is taken to keep to the ABI. Each level takes about 16 KiB of stack. */
#define MAX_DEPTH    100
#define MAX_RESTARTS 32

static void entry_state(const struct trace *trace, struct state *state)
{
	const struct program *program = trace->program;
	uint64_t tracked = program->preserved;

	if (trace->entered == ENTERED_BY_TRAP)
		tracked = (all_registers(program) & ~BIT(program->sp)) |
			  (program->link == REG_ZERO ? 0 : BIT(REG_TRAP_STATUS));
	state_init(program, state,
		   tracked | BIT(trace->return_column) |
			   BIT(program->image->target->return_column));
	if (trace->function->link == REG_ZERO)
		state_push(program, state, entry_value(trace->return_column));
	state->regs[program->sp].offset = trace->entry_sp;
}

static void find_labels(struct trace *trace)
{
	const struct program *program = trace->program;
	const struct range *extent = ranges_find(program->extents, trace->function->start);
	struct insn insn;

	set_add(&trace->labels, trace->function->start);
	for (uint64_t at = extent ? extent->start : 0; extent && at < extent->end;
	     at += insn.length) {
		program_decode(program, &trace->region, at, false, &insn);
		trace->program->budget--;
		if (insn.flow == FLOW_BRANCH || (insn.flow == FLOW_JUMP && insn.via == REG_ZERO))
			set_add(&trace->labels, insn.target);
	}
}

static void trace_from_entry(struct trace *trace)
{
	struct state state;

	entry_state(trace, &state);
	trace_init(trace);
	trace_arrive(trace, NULL, trace->function->start, &state);
	trace_run(trace);
}

/* A path through a call that never returns is false, and spoils what it reaches first. */
static void trace_until_settled(struct trace *trace)
{
	const struct outcome *outcome = &trace->outcome;

	trace_from_entry(trace);
	for (unsigned i = 0; i < MAX_RESTARTS; i++) {
		bool troubled = outcome->calls && (outcome->conflict || outcome->unbalanced);

		if (!trace->must_restart && (trace->labels || !troubled))
			return;
		if (!trace->labels)
			find_labels(trace);
		trace_clear(trace);
		trace_from_entry(trace);
	}
}

static void retrace(struct trace *trace, enum entry_kind entered)
{
	trace->entered = entered;
	trace_clear(trace);
	trace_until_settled(trace);
}

/* A stub that ends in iretq began with that frame on its stack, and perhaps an error code. */
static void retrace_with_pushed_frame(struct trace *trace)
{
	const struct outcome *outcome = &trace->outcome;
	int64_t word = trace->program->word;

	if (outcome->switches)
		retrace(trace, ENTERED_PERHAPS_BY_TRAP);
	if (outcome->switches || (outcome->trap_sp != -word && outcome->trap_sp != 0)) {
		trace->entered = ENTERED_BY_CALL;
		return;
	}
	trace->entry_sp -= outcome->trap_sp + word;
	retrace(trace, ENTERED_BY_TRAP);
}

/*
 * Start-up code leaves by mret or eret too. A stub differs in giving back SP and the scratch
 * registers as it found them. One that changes stacks must at least save those registers.
 */
static void retrace_with_system_registers(struct trace *trace)
{
	const struct outcome *outcome = &trace->outcome;
	uint64_t scratch = trace->program->isa->temporaries | BIT(trace->program->link);

	trace->return_column = REG_TRAP_PC;
	retrace(trace, ENTERED_BY_TRAP);
	if (!outcome->switches && !outcome->trap_sp && !outcome->unbalanced && !outcome->conflict &&
	    !(scratch & ~outcome->keeps) && (outcome->like_a_trap || !outcome->sets_trap_pc))
		return;
	trace->return_column = trace->function->link;
	retrace(trace, outcome->like_a_trap ? ENTERED_PERHAPS_BY_TRAP : ENTERED_BY_CALL);
}

static void retrace_as_trap(struct trace *trace)
{
	if (!trace->outcome.leaves_trap || trace->outcome.returns)
		return;
	if (trace->program->isa->trap_sp)
		retrace_with_pushed_frame(trace);
	else if (trace->function->proof != PROOF_CALLED)
		retrace_with_system_registers(trace);
}

static enum manner manner_of(const struct trace *trace)
{
	const struct outcome *outcome = &trace->outcome;
	const struct program *program = trace->program;
	bool straight = !outcome->branches && !outcome->calls;
	bool restores = (outcome->keeps & program->preserved) == program->preserved;

	if (trace->entered == ENTERED_PERHAPS_BY_TRAP)
		return MANNER_TRAP;
	if (outcome->conflict || trace->must_restart ||
	    (outcome->variable && outcome->opaque && !outcome->returns))
		return MANNER_STRANGE;
	if (outcome->leaves_trap && !outcome->returns && !outcome->unbalanced && !outcome->switches)
		return MANNER_TRAP;
	if (straight && (outcome->last_exit || outcome->saves_elsewhere ||
			 (outcome->switches && !outcome->loads_sp) || !restores ||
			 trace->function->link != program->link))
		return MANNER_FRAGMENT;
	return outcome->unbalanced ? MANNER_STRANGE : MANNER_ORDINARY;
}

static enum proof proof_of(const struct trace *trace)
{
	const struct outcome *outcome = &trace->outcome;
	const struct function *function = trace->function;
	struct state state;

	if (trace->entered || (outcome->returns && !outcome->unbalanced))
		return PROOF_RETURNS;
	if (outcome->unbalanced || function->cold)
		return PROOF_NONE;
	entry_state(trace, &state);
	/* gcc puts a nop, with the rule of an entry, before a landing pad that begins a cold part.
	 */
	if (cfi_agrees(trace, program_skip(trace->program, function->start, UINT64_MAX, false),
		       &state))
		return PROOF_DECLARED;
	if (function->manner == MANNER_ORDINARY && function->typed && outcome->has_prologue &&
	    !outcome->like_a_trap && function->start != trace->program->image->entry)
		return PROOF_DECLARED;
	return PROOF_NONE;
}

static void summarise(const struct trace *trace)
{
	const struct outcome *outcome = &trace->outcome;
	struct function *function = trace->function;
	bool sensible = function->manner != MANNER_STRANGE;

	function->may_return = outcome->may_return || !sensible;
	function->moves_sp = outcome->moves_sp;
	function->pops = outcome->pops;
	function->pops_known = outcome->pops_known && sensible;
	function->is_root = outcome->loads_sp && !outcome->returns && !outcome->leaves_trap &&
			    !outcome->like_a_trap && !outcome->restores_sp;
	function->returns = outcome->returns && sensible;
	function->keeps = sensible && outcome->returns ? outcome->keeps : 0;
	if (sensible)
		function->proof = MAX(function->proof, proof_of(trace));

	/* A linker that is told of no entry point names whichever function comes first. */
	function->starts |= function->start == trace->program->image->entry &&
			    function->proof != PROOF_CALLED && !outcome->returns &&
			    !outcome->leaves_trap;
	if (function->starts)
		function->proof = MAX(function->proof, PROOF_RETURNS);
}

static struct trace trace_of(struct program *program, struct function *function)
{
	bool pushed = function->link == REG_ZERO;

	return (struct trace){
		.program = program,
		.function = function,
		.return_column = pushed ? program->image->target->return_column : function->link,
		.entry_sp = pushed ? -(int64_t)program->word : 0,
	};
}

static void finish_trace(struct trace *trace)
{
	trace_clear(trace);
	g_clear_pointer(&trace->cuts, g_hash_table_unref);
	g_clear_pointer(&trace->labels, g_hash_table_unref);
}

/* Where an image has two instruction sets, each has its own frame pointer. */
static unsigned frame_pointer_of(const struct program *program, const struct function *function)
{
	enum {
		THUMB_FRAME_POINTER = 7
	};

	return program->isa->variants && !is_a32(program, function->start)
		       ? THUMB_FRAME_POINTER
		       : program->image->target->fp_column;
}

void analyse_function(struct program *program, struct function *function)
{
	struct trace trace = trace_of(program, function);
	unsigned callers_fp = program->fp;

	if (function->begun || program->depth == MAX_DEPTH)
		return;
	function->begun = true;
	g_clear_pointer(&function->claims, g_array_unref);
	program->depth++;
	program->fp = frame_pointer_of(program, function);

	trace_until_settled(&trace);
	retrace_as_trap(&trace);
	function->manner = manner_of(&trace);
	if (function->manner == MANNER_ORDINARY)
		adopt_orphans(&trace);
	summarise(&trace);
	if (function->manner != MANNER_STRANGE || function->starts)
		make_claims(&trace);

	program->fp = callers_fp;
	program->depth--;
	function->done = true;
	finish_trace(&trace);
}

void inspect_function(struct program *program, struct function *function,
		      void (*inspect)(void *context, struct trace *trace), void *context)
{
	struct trace trace = trace_of(program, function);

	analyse_function(program, function);
	program->fp = frame_pointer_of(program, function);
	trace_until_settled(&trace);
	inspect(context, &trace);
	finish_trace(&trace);
}
