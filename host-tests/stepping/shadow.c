// SPDX-License-Identifier: MIT
/*
 * The shadow stack. It decodes nothing and reads no table: an instruction was a call if it left the
 * address of the next one where a return address goes.
 */
#include "stepping.h"

static bool has_linked(const struct machine *machine, uint64_t next, uint64_t sp)
{
	uint64_t links = machine->processor->links;

	for (unsigned reg = 0; links >> reg; reg++)
		if (links >> reg & 1 &&
		    (machine_get(machine, reg) &
		     ~(uint64_t)(machine->thumb || machine->processor->interworks)) == next)
			return true;
	return !links && machine_load(machine, sp) == next;
}

/* A function's cold part counts as the function. */
static bool is_same_function(const struct symbol *a, const struct symbol *b)
{
	const char *cold;

	if (a == b || !a || !b)
		return a == b;
	cold = strstr(b->name, ".cold");
	return cold && !strncmp(a->name, b->name, cold - b->name) && !a->name[cold - b->name];
}

static bool are_related(const struct symbol *a, const struct symbol *b)
{
	return is_same_function(a, b) || is_same_function(b, a);
}

static void push_call(struct run *run, uint64_t from, uint64_t next, uint64_t to)
{
	const struct machine *machine = &run->machine;
	struct call *call = &run->calls[run->depth];

	if (run->depth++ == MAX_OPEN_CALLS)
		g_error("%s: more than %d calls are open", run->image->path, MAX_OPEN_CALLS);
	run_frame(run, next, machine->target->preserved, &call->caller);
	if (!machine->processor->links)
		call->caller.sp += machine->target->address_size;
	call->callee = image_function(run->image, to);
	call->local = call->callee && call->callee->start != to &&
		      call->callee == image_function(run->image, from);
	call->since = run->doubts->len;
	run->landing = 0;

	/* Thumb-1 spells a far jump as a call, which would never be closed in a loop. */
	if (call->local && run->depth > 1 && call[-1].local &&
	    call[-1].caller.sp == call->caller.sp)
		call[-1] = run->calls[--run->depth];
}

/* A helper may return with a lower SP. So may a jump in a recursive call seem to. */
static bool returns_from(const struct run *run, const struct call *call, uint64_t from, uint64_t to,
			 uint64_t sp)
{
	return to == call->caller.pc &&
	       (sp >= call->caller.sp ||
		!are_related(image_function(run->image, from), image_function(run->image, to)));
}

/* Has a longjmp, a throw or a helper for a switch come back to the caller, but not to its PC? */
static bool leaps_from(const struct run *run, const struct call *call, uint64_t from, uint64_t to,
		       uint64_t sp)
{
	const struct symbol *function;

	if (sp < call->caller.sp || call->local)
		return false;
	function = image_function(run->image, to);
	return function && (function->start != to || strstr(function->name, ".cold")) &&
	       are_related(function, image_function(run->image, call->caller.pc - 1)) &&
	       !are_related(function, image_function(run->image, from));
}

/* A call is over once SP is above its caller's, unless the callee is taking down that frame. */
static void pop_calls(struct run *run, uint64_t from, uint64_t to, uint64_t sp)
{
	for (unsigned depth = run->depth; depth--;) {
		const struct call *call = &run->calls[depth], *left = &run->calls[run->depth - 1];
		struct walked_frame resumed;

		if (returns_from(run, call, from, to, sp) ||
		    (leaps_from(run, call, from, to, sp) &&
		     (!depth || !leaps_from(run, call - 1, from, to, sp)))) {
			run->depth = depth;
			if (to == call->caller.pc && sp == call->caller.sp && call == left)
				return;
			run->landing = to == call->caller.pc ? 0 : to;
			run_frame(run, to, run->machine.target->preserved, &resumed);
			judge_again(run, left, &resumed);
			return;
		}
		if (sp < call->caller.sp && !call->local)
			return;
	}
}

static bool begins_function(const struct run *run, uint64_t address)
{
	const struct symbol *function = image_function(run->image, address);

	return function && function->start == address;
}

bool shadow_transfer(struct run *run, uint64_t from, uint64_t next, uint64_t to)
{
	uint64_t sp = machine_get(&run->machine, run->machine.target->sp_column);
	bool called = has_linked(&run->machine, next, sp) &&
		      (next != run->landing || begins_function(run, to));

	if (called)
		push_call(run, from, next, to);
	else
		pop_calls(run, from, to, sp);
	return called;
}
