// SPDX-License-Identifier: MIT
/* Makes a call graph with the depth of each call, and finds its deepest path. */
#include "stack.h"

#include "trace.h"

#define MAX_TARGETS 64	   /* of the library's indirect calls: a path's are a mask */
#define MAX_NESTING 256	   /* calls on one path */
#define MAX_VISITS  200000 /* this keeps the time linear */

struct call {
	uint64_t callee;
	int64_t depth;
};

struct node {
	uint64_t start;
	bool in_library;
	int64_t frame;
	int64_t indirect; /* the depth of its deepest indirect call, or -1 */
	GArray *calls;	  /* struct call */
	const char *doubt;
	bool leaves_stack;
};

/* A function, on a path that has passed these targets of indirect calls. */
struct visit {
	uint64_t start, passed;
	bool done;
	struct stack_bound bound;
};

struct graph {
	struct program program;
	GHashTable *library; /* a set of addresses */
	GHashTable *nodes;   /* by start */
	GHashTable *visits;
	GArray *targets; /* uint64_t */
	unsigned nesting;
};

struct scan {
	struct graph *graph;
	struct node *node;
	const struct trace *trace;
};

static void add_target(struct graph *graph, uint64_t address)
{
	for_each_in(uint64_t, target, graph->targets)
		if (*target == address)
			return;
	g_array_append_val(graph->targets, address);
}

static void note_pointer(struct graph *graph, uint64_t value)
{
	uint64_t address = code_address(&graph->program, (int64_t)value);

	if ((value ^ address) == mode_bit(&graph->program, address) &&
	    set_has(graph->library, address))
		add_target(graph, address);
}

/* Tables of pointers, and the relocations that stand for them. */
static void find_stored_pointers(struct graph *graph)
{
	unsigned word = graph->program.word;

	for_each_in(struct image_section, section, graph->program.image->sections)
		for (uint64_t at = section->start + -section->start % word;
		     section->bytes && at + word <= section->end; at += word)
			if (!section->code || !image_function(graph->program.image, at))
				note_pointer(graph,
					     little_endian(section->bytes + (at - section->start),
							   word));
}

static void note_transfer(const struct trace *trace, struct node *node, const struct insn *insn,
			  const struct state *state, int64_t depth)
{
	const struct program *program = trace->program;
	struct value to = insn->flow == FLOW_BRANCH ? constant((int64_t)insn->target)
						    : destination(program, insn, state);
	struct call call = { code_address(program, to.offset), depth };

	if (to.kind == VALUE_CONSTANT) {
		bool recurs = insn->flow == FLOW_CALL && call.callee == node->start;

		if (recurs || !trace_block(trace, call.callee))
			g_array_append_val(node->calls, call);
	} else if (insn->flow == FLOW_CALL) {
		node->indirect = MAX(node->indirect, depth);
	} else if (!is_entry_value(&to, trace->return_column) &&
		   trace->function->manner != MANNER_FRAGMENT) {
		/* The trace has followed a table of cases, or else has become opaque. */
		if (to.kind != VALUE_TABLE && to.kind != VALUE_RANGE)
			node->indirect = MAX(node->indirect, depth);
	}
}

static void read_instruction(void *context, const struct insn *insn, const struct state *before,
			     G_GNUC_UNUSED uint64_t lost)
{
	const struct scan *scan = context;
	const struct program *program = scan->trace->program;
	struct node *node = scan->node;
	struct state state;
	int64_t depth;

	state_copy(&state, before);
	state_execute(program, &state, insn);
	if (!is_by_cfa(program, &state.regs[program->sp])) {
		node->leaves_stack = true;
		return;
	}
	depth = MAX(0, -state.regs[program->sp].offset);
	node->frame = MAX(node->frame, depth);
	if (insn->flow == FLOW_CALL || insn->flow == FLOW_JUMP || insn->flow == FLOW_BRANCH)
		note_transfer(scan->trace, node, insn, &state,
			      insn->flow == FLOW_CALL || program->link != REG_ZERO
				      ? depth
				      : MAX(0, depth - (int64_t)program->word));

	/* An instruction's own address is only the first half of a PC-relative one. */
	for (unsigned reg = 0; node->in_library && reg < program->isa->registers; reg++)
		if (state.regs[reg].kind == VALUE_CONSTANT &&
		    (uint64_t)state.regs[reg].offset != insn->address &&
		    !value_equal(&state.regs[reg], &before->regs[reg]))
			note_pointer(scan->graph, program_address(program, state.regs[reg].offset));
}

static const char *doubt_of(const struct node *node, const struct trace *trace)
{
	const struct outcome *outcome = &trace->outcome;

	/* The library leaves its caller's stack only to begin a panic. */
	if (node->leaves_stack)
		return node->in_library ? NULL : "has a frame of no fixed size";
	if (node->indirect >= 0 && !node->in_library)
		return "makes an indirect call";
	if (outcome->conflict || !trace_next(trace, NULL) ||
	    (outcome->opaque && !node->in_library && trace->function->manner != MANNER_FRAGMENT))
		return "cannot be followed";
	return NULL;
}

static void read_trace(void *context, struct trace *trace)
{
	struct scan *scan = context;
	struct node *node = scan->node;
	GPtrArray *tails = trace->function->tail_callees;

	scan->trace = trace;
	for (struct block *block = NULL; (block = trace_next(trace, block));)
		trace_replay(trace, block, read_instruction, scan);
	for (unsigned i = 0; tails && i < tails->len; i++) {
		struct call call = { ((const struct function *)tails->pdata[i])->start, 0 };

		g_array_append_val(node->calls, call);
	}
	node->doubt = doubt_of(node, trace);
}

static void free_node(void *node)
{
	g_array_unref(((struct node *)node)->calls);
	g_free(node);
}

static struct node *node_at(struct graph *graph, uint64_t start)
{
	struct node *node = g_hash_table_lookup(graph->nodes, &start);
	const struct symbol *symbol = image_function(graph->program.image, start);

	if (node)
		return node;
	node = g_new(struct node, 1);
	*node = (struct node){ .start = start, .indirect = -1, .calls = array_of(struct call) };
	node->in_library = set_has(graph->library, start) ||
			   (symbol && g_str_has_prefix(symbol->name, "unspool_"));
	g_hash_table_add(graph->nodes, node);
	inspect_function(&graph->program, program_add(&graph->program, start), read_trace,
			 &(struct scan){ graph, node, NULL });
	return node;
}

static void deepen(struct stack_bound *bound, int64_t depth, struct stack_bound callee)
{
	bound->bytes = MAX(bound->bytes, (uint64_t)depth + callee.bytes);
	if (!bound->doubt) {
		bound->doubt = callee.doubt;
		bound->doubtful = callee.doubtful;
	}
}

/* The library does not recurse, so no path passes one target of its indirect calls twice. */
// NOLINTNEXTLINE(misc-no-recursion): at most MAX_NESTING deep
static struct stack_bound bound_of(struct graph *graph, uint64_t start, uint64_t passed)
{
	struct visit key = { .start = start, .passed = passed };
	struct visit *visit = g_hash_table_lookup(graph->visits, &key);
	const struct node *node;

	/* A null pointer is a hook that is not set, and is tested before the call. */
	if (!start)
		return key.bound;
	if (visit)
		return visit->done ? visit->bound : (struct stack_bound){ 0, "recurses", start };
	if (graph->nesting == MAX_NESTING || g_hash_table_size(graph->visits) == MAX_VISITS ||
	    graph->targets->len > MAX_TARGETS)
		return (struct stack_bound){ 0, "is reached in too many ways", start };

	node = node_at(graph, start);
	key.bound = (struct stack_bound){ (uint64_t)node->frame, node->doubt, start };
	visit = g_memdup2(&key, sizeof(key));
	g_hash_table_add(graph->visits, visit);
	graph->nesting++;
	for_each_in(struct call, call, node->calls)
		deepen(&visit->bound, call->depth, bound_of(graph, call->callee, passed));
	for (unsigned i = 0;
	     node->in_library && node->indirect >= 0 && i < MIN(graph->targets->len, MAX_TARGETS);
	     i++)
		if (!(passed & BIT(i)))
			deepen(&visit->bound, node->indirect,
			       bound_of(graph, g_array_index(graph->targets, uint64_t, i),
					passed | BIT(i)));
	graph->nesting--;
	visit->done = true;
	return visit->bound;
}

static guint hash_visit(const void *visit)
{
	const struct visit *key = visit;

	return g_int64_hash(&key->start) * 31 + g_int64_hash(&key->passed);
}

static gboolean same_visit(const void *a, const void *b)
{
	return !memcmp(a, b, offsetof(struct visit, done));
}

static void measure(struct graph *graph, const struct stack_question *question,
		    struct stack_bound *hooks, struct stack_bound *entry)
{
	g_hash_table_remove_all(graph->visits);
	*hooks = (struct stack_bound){ 0 };
	for (unsigned i = 0; i < MIN(graph->targets->len, MAX_TARGETS); i++)
		for_each_in(uint64_t, hook, question->hooks)
			if (*hook == g_array_index(graph->targets, uint64_t, i))
				deepen(hooks, 0, bound_of(graph, *hook, BIT(i)));
	*entry = bound_of(graph, question->entry, 0);
}

void stack_measure(const struct image *image, const struct stack_question *question,
		   struct stack_bound *hooks, struct stack_bound *entry)
{
	g_autoptr(ImageCfi) cfi = cfi_load(image);
	struct graph graph = {
		.nodes = g_hash_table_new_full(g_int64_hash, g_int64_equal, free_node, NULL),
		.visits = g_hash_table_new_full(hash_visit, same_visit, g_free, NULL),
		.targets = array_of(uint64_t),
	};
	unsigned known;

	program_init(&graph.program, image, cfi);
	for_each_in(uint64_t, address, question->library)
		set_add(&graph.library, *address);
	for_each_in(uint64_t, address, question->hooks)
		add_target(&graph, *address);
	find_stored_pointers(&graph);

	/* Reading a function may show that it takes the address of another. */
	do {
		known = graph.targets->len;
		measure(&graph, question, hooks, entry);
	} while (graph.targets->len != known);
	hooks->bytes += question->hooks->len ? graph.program.isa->red_zone : 0;
	entry->bytes += graph.program.isa->red_zone;

	g_array_unref(graph.targets);
	g_hash_table_unref(graph.visits);
	g_hash_table_unref(graph.nodes);
	g_clear_pointer(&graph.library, g_hash_table_unref);
	program_clear(&graph.program);
}
