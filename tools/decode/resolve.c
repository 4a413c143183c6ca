// SPDX-License-Identifier: MIT
/* Walks each task's saved stack, and weighs the result against what the target found. */
#include "resolve.h"

#include "machine.h"

#define MAX_NEIGHBOURS 8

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
	if (!walked->frames->len)
		return !recorded->frames->len && !recorded->end;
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
	/* A target with no tables, and no text of its own, leaves this to be worked out here. */
	if (!crash->message && task == g_ptr_array_index(crash->tasks, 0))
		crash->message = walked.diagnosis;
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

/* A call preserves the rest, so only a trap saves a register such as that of the first argument. */
static bool printed_a_scratch_register(const struct crash *crash)
{
	const struct target *target = crash->target;
	char name[REGISTER_NAME_SIZE];

	for (unsigned column = 0; column < target->columns; column++) {
		if (target->preserved >> column & 1 || column == target->sp_column ||
		    column == target->pc_column || column == target->return_column ||
		    column == target->status_column)
			continue;
		for_each_in(struct printed_register, reg, crash->printed_registers)
			if (!g_ascii_strcasecmp(
				    reg->name,
				    target->register_name(target->dwarf_number(column), name)))
				return true;
	}
	return false;
}

/* A report does not say whether a trace begins at a return address or where a trap struck. */
static void settle_start(const struct crash *crash, struct crash_task *task)
{
	struct crash_frame *first = frame_at(task->frames, 0);

	if (!task->start_unknown || !first || first->interrupted)
		return;
	first->interrupted = !task->name && printed_a_scratch_register(crash);
	if (!first->interrupted && first->module && first->module->build)
		first->interrupted =
			!machine_of(crash->target)->follows_call(crash, first->module, first->pc);
}

void crash_locate(struct crash *crash)
{
	for_each_task(task, crash) {
		for_each_in(struct crash_frame, frame, task->frames) {
			const struct crash_module *module = frame->module;

			frame->place = NULL;
			if (!module || !module->build || frame->label || !build_open(module->build))
				continue;
			frame->place = build_place(module->build,
						   link_address(crash, module, frame_site(frame)));
			if (frame->place->missing_dwo)
				crash_remark(
					crash->notes,
					"%s was not found, so inlined calls are missing and a line may be theirs",
					frame->place->missing_dwo);
		}
	}
}

bool crash_resolve(struct crash *crash, struct builds *builds,
		   const struct resolve_options *options, GError **error)
{
	unsigned neighbours = 0;

	if (crash->form != FORM_CORE && !crash_match(crash, builds, options->force, error))
		return false;
	do {
		if (crash->form == FORM_CORE || !options->as_is)
			rewalk_all(crash);
	} while (neighbours++ < MAX_NEIGHBOURS && crash_add_neighbour(crash, builds));

	crash_assign_modules(crash);
	for_each_task(task, crash)
		settle_start(crash, task);
	if (crash->form == FORM_REPORT)
		crash_assign_modules(crash);
	if (!crash_check_frames(crash, options->force, error))
		return false;
	crash_locate(crash);
	crash_fingerprint(crash, options->source ? options->source : "");
	return true;
}
