// SPDX-License-Identifier: MIT
/* Walks each task's saved stack, and weighs the result against what the target found. */
#include "resolve.h"

#include "machine.h"

static struct crash_frame *frame_at(GArray *frames, unsigned n)
{
	return n < frames->len ? &g_array_index(frames, struct crash_frame, n) : NULL;
}

/* How many frames are sure, those in folded cycles included. */
static uint64_t sure_depth(GArray *frames)
{
	uint64_t depth = 0;

	for_each_in(struct crash_frame, frame, frames)
		if (frame->sure)
			depth = (uint64_t)frame->number + frame->hidden + 1;
	return depth;
}

/*
 * The first of the target's sure frames that the host's sure frames contradict, or NULL. Those
 * before it learn their SP.
 */
static const struct crash_frame *first_dispute(GArray *recorded, GArray *walked)
{
	const struct crash_frame *ours;
	unsigned n = 0;

	for_each_in(struct crash_frame, theirs, recorded) {
		while ((ours = frame_at(walked, n)) && ours->number < theirs->number)
			n++;
		if (!ours || !ours->sure || !theirs->sure)
			break;
		if (ours->number != theirs->number)
			continue;
		if (ours->pc != theirs->pc || theirs->label)
			return theirs;
		theirs->sp = ours->sp;
		theirs->has_sp = ours->has_sp;
	}
	return NULL;
}

/* The host has the better rules, and the target had all of the stack. */
static bool host_knows_better(struct crash *crash, struct crash_task *recorded,
			      const struct crash_task *walked)
{
	const struct crash_frame *dispute = first_dispute(recorded->frames, walked->frames);
	uint64_t ours = sure_depth(walked->frames), theirs = sure_depth(recorded->frames);

	if (dispute && dispute->target_only)
		return false;
	if (dispute) {
		crash_remark(crash->notes,
			     "the target's own trace%s%s is wrong from frame #%u; --as-is shows it",
			     recorded->name ? " of " : "", recorded->name ? recorded->name : "",
			     dispute->number);
		return true;
	}
	if (ours != theirs)
		return ours > theirs;
	if (task_is_complete(walked) || task_is_complete(recorded))
		return task_is_complete(walked);
	return walked->frames->len >= recorded->frames->len;
}

static void rewalk(struct crash *crash, struct crash_task *task)
{
	g_autoptr(GArray) registers = array_of(struct crash_register);
	g_autoptr(GArray) frames = array_of(struct crash_frame);
	struct crash_task walked = { .registers = registers, .frames = frames };

	machine_of(crash->target)->walk(crash, task, &walked);
	if (!host_knows_better(crash, task, &walked))
		return;
	g_array_unref(task->frames);
	task->frames = g_steal_pointer(&frames);
	task->end = walked.end;
	task->where = walked.where;
	task->has_where = walked.has_where;
}

static void rewalk_all(struct crash *crash)
{
	const char *why_not;
	bool walked = false;

	/* Even with no stack bytes, a link register may give a frame that the target could not. */
	for_each_task(task, crash) {
		if (task->registers->len && (crash->memory->len || !task_is_complete(task))) {
			rewalk(crash, task);
			walked = true;
		}
	}
	for_each_in(struct crash_module, module, crash->modules)
		if (walked && module->build && !build_table(module->build, &why_not))
			crash_remark(crash->notes, "no unwind rules: %s", why_not);
}

/* A PC that no call precedes was interrupted. */
static void settle_start(const struct crash *crash, struct crash_task *task)
{
	struct crash_frame *first = frame_at(task->frames, 0);

	if (task->start_unknown && first && first->module && first->module->build)
		first->interrupted =
			!machine_of(crash->target)->follows_call(crash, first->module, first->pc);
}

bool crash_resolve(struct crash *crash, struct builds *builds,
		   const struct resolve_options *options, GError **error)
{
	if (crash->form != FORM_CORE && !crash_match(crash, builds, options->force, error))
		return false;
	if (crash->form == FORM_CORE || !options->as_is)
		rewalk_all(crash);

	crash_assign_modules(crash);
	for_each_task(task, crash)
		settle_start(crash, task);
	if (crash->form == FORM_REPORT)
		crash_assign_modules(crash);
	if (!crash_check_frames(crash, options->force, error))
		return false;

	for_each_task(task, crash) {
		for_each_in(struct crash_frame, frame, task->frames) {
			const struct crash_module *module = frame->module;

			if (module && module->build && !frame->label)
				frame->place =
					build_place(module->build,
						    link_address(crash, module, frame_site(frame)));
		}
	}
	crash_fingerprint(crash);
	return true;
}
