// SPDX-License-Identifier: MIT
/*
 * Compares each walk with the shadow stack. One that is not true is kept as a doubt, since the code
 * may prove to have been on its way to another stack, as longjmp is.
 */
#include <inttypes.h>
#include <stdio.h>

#include "stepping.h"

#define MAX_SHOWN_IN_FUNCTION 2

const char *const table_names[TABLE_KINDS] = { "packed", "direct", "exidx" };
const char *const outcome_names[OUTCOMES] = { "true", "unsure",		"reused",
					      "cut",  "false register", "false" };

struct doubt {
	enum table_choice tables;
	enum outcome outcome;
	unsigned depth;
	unsigned wrong_call; /* the innermost whose caller has a false register */
	char detail[400];
	struct whole_walk walk; /* only as many frames as it has */
};

/* Outlined code and PC thunks work on its caller's registers, so either value of one is the
 * caller's. */
static uint64_t false_registers(const struct walked_frame *frame, const struct call *call)
{
	uint64_t known = frame->known & call->caller.known, wrong = 0;

	if (call->local || (call->callee && (g_str_has_prefix(call->callee->name, "OUTLINED_") ||
					     strstr(call->callee->name, ".get_pc_thunk."))))
		return 0;
	for (unsigned reg = 0; known >> reg; reg++)
		if (known >> reg & 1 && frame->regs[reg] != call->caller.regs[reg])
			wrong |= UINT64_C(1) << reg;
	return wrong;
}

/* This part of a throw on 32-bit Arm calls on without saving LR, so nothing could find its caller.
 */
static bool drops_return_address(const struct call *call)
{
	return call->callee && g_str_equal(call->callee->name, "__cxa_end_cleanup");
}

static void describe(const struct run *run, struct doubt *doubt, unsigned number,
		     const struct call *call, uint64_t wrong)
{
	const struct whole_walk *walk = &doubt->walk;
	const struct walked_frame *frame = &walk->frames[number];
	g_autofree char *caller = g_strdup(spot(run->image, call->caller.pc));
	g_autofree char *what = NULL;
	char name[REGISTER_NAME_SIZE];

	if (number >= walk->count)
		what = g_strdup(walk->end);
	else if (wrong)
		what = g_strdup(column_name(run->image->target, __builtin_ctzll(wrong), name));
	else if (!frame->sure)
		what = g_strdup("?");
	else if (frame->pc != call->caller.pc)
		what = g_strdup_printf("it is %s", spot(run->image, frame->pc));
	else
		what = g_strdup_printf("SP is off by %" PRId64,
				       (int64_t)(frame->sp - call->caller.sp));
	g_snprintf(doubt->detail, sizeof(doubt->detail), "#%u %s: %s", number, caller, what);
}

static enum outcome compare(const struct run *run, struct doubt *doubt, const struct call *calls,
			    unsigned depth)
{
	const struct whole_walk *walk = &doubt->walk;
	enum outcome worst = OUTCOME_TRUE;
	unsigned number = 1;

	while (depth--) {
		const struct call *call = &calls[depth];
		const struct walked_frame *frame = &walk->frames[number];
		bool exists = number < walk->count;
		enum outcome outcome = OUTCOME_TRUE;
		uint64_t wrong = 0;

		if (call->local && !(exists && frame->pc == call->caller.pc))
			continue;
		if (!exists)
			outcome = drops_return_address(call) ? OUTCOME_UNSURE : OUTCOME_CUT;
		else if (!frame->sure)
			outcome = OUTCOME_UNSURE;
		else if (frame->pc != call->caller.pc || frame->sp != call->caller.sp)
			outcome = OUTCOME_FALSE;
		else
			wrong = false_registers(frame, call);
		if (wrong)
			outcome = OUTCOME_FALSE_REGISTER;
		if (outcome > worst) {
			doubt->wrong_call = depth;
			describe(run, doubt, number, call, wrong);
			worst = outcome;
		}
		if (outcome && !wrong)
			break;
		number++;
	}
	return worst;
}

void judge_address(struct run *run, uint64_t pc)
{
	static struct doubt doubt;
	struct walked_frame here;

	run_frame(run, pc, UINT64_MAX, &here);
	here.status = machine_status(&run->machine);
	run->sp = here.sp;
	for (enum table_choice tables = 0; tables < TABLE_KINDS; tables++) {
		if (!run->spaces[tables])
			continue;
		run->walker->walk(run->spaces[tables], &here, run->depth + 1, &doubt.walk);
		doubt.tables = tables;
		doubt.depth = run->depth;
		doubt.outcome = compare(run, &doubt, run->calls, run->depth);
		if (doubt.outcome)
			g_ptr_array_add(run->doubts,
					g_memdup2(&doubt, offsetof(struct doubt, walk.frames) +
								  doubt.walk.count * sizeof(here)));
	}
}

/* Where the stack is torn, a trace may show the new one, say that it is unsure, or stop. */
void judge_again(struct run *run, const struct call *left, const struct walked_frame *resumed)
{
	unsigned depth = left - run->calls + 1, since = run->calls[run->depth].since;

	run->calls[run->depth].caller = *resumed;
	for (unsigned i = since; i < run->doubts->len; i++) {
		struct doubt *doubt = run->doubts->pdata[i];
		char detail[sizeof(doubt->detail)];
		enum outcome outcome;

		if (doubt->outcome < OUTCOME_CUT)
			continue;
		if (doubt->outcome == OUTCOME_FALSE_REGISTER && doubt->wrong_call + 1 < depth &&
		    doubt->wrong_call >= run->depth)
			doubt->outcome = OUTCOME_REUSED;
		if (doubt->depth != depth)
			continue;
		memcpy(detail, doubt->detail, sizeof(detail));
		outcome = compare(run, doubt, run->calls, run->depth + 1);
		if (outcome <= OUTCOME_UNSURE)
			doubt->outcome = outcome;
		else if ((doubt->outcome == OUTCOME_CUT || outcome == OUTCOME_CUT) &&
			 left != &run->calls[run->depth])
			doubt->outcome = OUTCOME_UNSURE;
		memcpy(doubt->detail, detail, sizeof(detail));
	}
}

void judge_finish(struct run *run)
{
	g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (unsigned i = 0; i < run->doubts->len; i++) {
		const struct doubt *doubt = run->doubts->pdata[i];
		uint64_t pc = doubt->walk.frames[0].pc;
		char *key;
		int count;

		run->totals.outcomes[doubt->tables][doubt->outcome]++;
		if (!(run->shown >> (8 * doubt->tables + doubt->outcome) & 1))
			continue;

		/* One bad rule spoils every stop beneath it, so only the first few are shown. */
		if (g_str_has_prefix(doubt->detail, "#1 "))
			key = g_strdup_printf("%d %d %p", doubt->tables, doubt->outcome,
					      (const void *)image_function(run->image, pc));
		else
			key = g_strdup_printf("%d %s", doubt->tables, strchr(doubt->detail, ' '));
		count = GPOINTER_TO_INT(g_hash_table_lookup(counts, key));
		g_hash_table_insert(counts, key, GINT_TO_POINTER(count + 1));
		if (count < MAX_SHOWN_IN_FUNCTION)
			printf("  %s, %s at %" PRIx64 " %s: %s\n", table_names[doubt->tables],
			       outcome_names[doubt->outcome], pc, spot(run->image, pc),
			       doubt->detail);
	}
}
