/* SPDX-License-Identifier: MIT */
/*
 * A trace is every path from one address, on the supposition that a function begins there. It
 * follows jumps wherever they lead, cold parts and shared tails included, but not tail calls.
 *
 *	flow.c		blocks, the states at their starts, and running one
 *	transfer.c	where jumps and returns lead, and what they show
 *	call.c		what a call does, and whether it comes back
 *	orphans.c	code that no known path reaches
 *	ahead.c		the rule that the way out of some code implies
 *	function.c	whether the supposition held
 *	view.c		a state against a rule
 *	judge.c		mending a rule, or deriving one
 *	claims.c	the rules that follow
 */
#ifndef TOOLS_ANALYSIS_TRACE_H
#define TOOLS_ANALYSIS_TRACE_H

#include "state.h"

/* Instructions that are entered only at the first. */
struct block {
	uint64_t start, end;
	bool loops;	    /* it branches to its own start */
	struct state state; /* only state_size() bytes of it */
};

/* The rule that one trace gives some instructions. */
struct claim {
	uint64_t start, end;
	const struct unwind_rule *rule;
	const struct unwind_rule *shared; /* one that may suit other traces too; mostly NULL */
	bool differs;			  /* from the CFI, if there is any */
	const struct function *function;
};

/* What the paths have shown. */
struct outcome {
	bool returns;	 /* as a callee does */
	bool may_return; /* perhaps by way of code that is out of sight */
	bool joins;	 /* an orphan's path meets its parent's, with the same frame */
	bool opaque;	 /* a path goes where it cannot be followed */
	bool switches;	 /* it leaves on a stack that is not its own */
	bool loads_sp;	 /* with something that comes from neither its stack nor its caller's */
	bool unbalanced; /* it pops its caller's stack, or returns with its own still there */
	bool moves_sp;	 /* it does return, but with another SP */
	bool conflict;	 /* two paths meet with different frames */
	bool variable;	 /* they meet with different SPs, but the same frame pointer */
	bool branches;	 /* the code is not straight */
	bool calls;
	bool saves_elsewhere; /* it leaves a preserved register saved in its caller's frame */
	bool restores_sp;     /* from the frame pointer */
	bool has_prologue;    /* by a call, it has saved what only a callee would */
	bool like_a_trap;     /* it saves scratch registers, or asks why it was entered */
	bool rethrows;	      /* it calls _Unwind_Resume */
	bool assumes_pops;    /* it calls something of which that is not known */
	bool pops_known;      /* @pops is what it takes off its caller's stack as it returns */
	int64_t pops;
	bool sets_trap_pc;
	bool leaves_trap; /* with SP at @trap_sp from the CFA, unless it switches */
	unsigned trap_pc; /* the DWARF number of the system register that it returns through */
	int64_t trap_sp;
	uint64_t keeps;	    /* registers that are unchanged at every exit */
	uint64_t last_exit; /* the jump that left it by a way other than a balanced return */
};

/* Blocks are run in this order, so that a call's fall-through meets the real path, if any. */
enum urgency {
	URGENCY_SURE,
	URGENCY_AFTER_CALL,
	URGENCY_SUSPECT,
	URGENCIES
};

enum entry_kind {
	ENTERED_BY_CALL,
	ENTERED_PERHAPS_BY_TRAP, /* only the way out of it can be trusted */
	ENTERED_BY_TRAP,
};

struct trace {
	struct program *program;
	struct function *function;
	const struct trace *parent; /* of an orphan */
	unsigned return_column;	    /* whose entry value is the return address */
	int64_t entry_sp;	    /* from the CFA */
	enum entry_kind entered;
	struct state *exit; /* when looking ahead: the state in which all paths leave */

	GTree *blocks, *queues[URGENCIES]; /* struct block, by start */
	GHashTable *cuts;		   /* calls that turned out not to return */
	GHashTable *labels;		   /* the targets of branches, once there is need */
	GPtrArray *dispatches;		   /* struct state: at jumps to unknown places */
	GTree *pauses; /* struct block: after calls at which the CFI changes, and so not yet run */
	GPtrArray *joins; /* struct block: an orphan's paths, where they meet its parent's */
	bool must_restart;
	struct outcome outcome;
	struct region region;
};

/* Sees the state before each instruction. At a call, @lost is what the callee destroys. */
typedef void visitor(void *context, const struct insn *insn, const struct state *state,
		     uint64_t lost);

/* flow.c */

void trace_init(struct trace *trace);
void trace_clear(struct trace *trace);

struct block *block_new(uint64_t address, const struct state *state);

/* Control reaches @address from the block @from, which may be NULL. */
void trace_arrive(struct trace *trace, const struct block *from, uint64_t address,
		  const struct state *state);
void trace_run(struct trace *trace);

/* Runs a block again, and follows no edge. */
void trace_replay(struct trace *trace, const struct block *block, visitor *visit, void *context);

/* The block that holds @address, or NULL. */
struct block *trace_block(const struct trace *trace, uint64_t address);

/* The block after @block by address, or the first after NULL. */
struct block *trace_next(const struct trace *trace, const struct block *block);

void set_add(GHashTable **set, uint64_t address);
bool set_has(GHashTable *set, uint64_t address);

/* transfer.c */

/* Follows the instruction that ends a block, which @state has executed. */
void transfer(struct trace *trace, const struct block *block, const struct insn *insn,
	      struct state *state);

/* A path goes where it cannot be followed. */
void lose_sight(struct trace *trace);

/* Control runs on to @address, which may lie past the end of the function. */
void fall_through(struct trace *trace, const struct block *block, uint64_t address,
		  const struct state *state);

/* @insn is the jump, or the call to a fragment that makes it. */
void jump(struct trace *trace, const struct block *block, const struct value *to,
	  const struct insn *insn, const struct state *state);

static inline struct value destination(const struct program *program, const struct insn *insn,
				       const struct state *state)
{
	return value_add(program, state->regs[insn->via], (int64_t)insn->target);
}

/* One that A32 makes conditional. Thumb has a condition of its own only on a branch. */
static inline bool is_conditional_a32(const struct program *program, const struct insn *insn)
{
	return program->isa->variants && insn->variant == VARIANT_A32 &&
	       insn->predicate < ARM_ALWAYS;
}

/* call.c */

void call(struct trace *trace, const struct block *block, const struct insn *insn,
	  struct state *state);

/* Goes on after @insn, unless there is reason to think that it never comes back. */
void resume(struct trace *trace, const struct block *block, const struct insn *insn,
	    struct state *state);

/* The registers that a call destroys, given the state before it. */
uint64_t lost_by_call(struct trace *trace, const struct insn *insn, const struct state *state);

/* orphans.c */

void adopt_orphans(struct trace *trace);

/* An orphan reaches its parent's @block at @address. */
void join_parent(struct trace *orphan, const struct block *block, uint64_t address,
		 const struct state *state);

/* An orphan makes a jump to an unknown place, which may be like one of its parent's. */
void join_dispatch(struct trace *orphan, const struct state *state);

/* ahead.c */

/*
 * Follows the code from @address to where it leaves, and describes the context that it resumes
 * there as if that had been interrupted. @state need only say where a call's argument points.
 */
bool rule_ahead(const struct trace *trace, uint64_t address, const struct state *state,
		struct unwind_rule *rule);

/* Gives a rule its columns for a trap's PC and status, from those of the system registers. */
void place_trap_registers(const struct trace *trace, struct unwind_rule *rule);

/* function.c */

/* Does nothing if it has been begun. */
void analyse_function(struct program *program, struct function *function);

/* Analyses a function, and shows its settled trace to @inspect. */
void inspect_function(struct program *program, struct function *function,
		      void (*inspect)(void *context, struct trace *trace), void *context);

/* claims.c */

void make_claims(struct trace *trace);

/* judge.c */

enum verdict {
	VERDICT_NONE, /* nothing can be proved */
	VERDICT_TRUE,
	VERDICT_FALSE, /* or missing, and the true rule is known */
	VERDICT_TORN,  /* the code is between two stacks, and no rule is true */
};

/* @stated may be NULL. Sets @rule only for VERDICT_FALSE. */
enum verdict judge(const struct trace *trace, const struct state *state, uint64_t lost,
		   const struct unwind_rule *stated, struct unwind_rule *rule);

/* The rule that functions with the same frame would all give, whatever their CFI says. */
bool plainest_rule(const struct trace *trace, const struct state *state, uint64_t lost,
		   struct unwind_rule *rule);

/* Is @stated, which may be NULL, more than a compiler's description of a call? */
bool is_written_for_a_trap(const struct trace *trace, const struct unwind_rule *stated);

/* view.c */

/* Does the CFI at @address agree with @state? */
bool cfi_agrees(const struct trace *trace, uint64_t address, const struct state *state);

/* Is its CFA there one that @state shows to be false? */
bool cfi_contradicts(const struct trace *trace, uint64_t address, const struct state *state);

/* The oldest copy of a column's entry value that is safe on the stack, or NULL. */
const struct slot *saved_slot(const struct program *program, const struct state *state,
			      unsigned column);

/* That slot, unless the register has been restored from it. */
const struct slot *needed_slot(const struct program *program, const struct state *state,
			       unsigned column);

#endif
