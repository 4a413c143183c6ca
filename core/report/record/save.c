/* SPDX-License-Identifier: MIT */
/* What goes into a record, and in which order: the most useful first, since any may be the last. */
#include "save.h"

#include "../../base/arith.h"

#define MESSAGE_MAX_BYTES 200
#define MAX_TASKS	  1024
#define MAX_LIST_ITEMS	  16
#define TASK_MIN_SHARE	  (48 * UNSPOOL_ADDR_SIZE) /* less would hold no frame worth having */

static NOINLINE void save_heading(struct recorder *recorder, const struct unspool_crash *crash,
				  const struct unspool_regs *regs)
{
	unspool_addr numbers[4];

	numbers[0] = UNSPOOL_ELF_MACHINE;
	numbers[1] = UNSPOOL_ADDR_SIZE;
	numbers[2] = crash->cpu;
	item_begin(recorder, ITEM_MACHINE, numbers, crash->cpu ? 3 : 2, 0);

	if (crash->cause) {
		numbers[0] = crash->cause->code;
		numbers[1] = crash->cause->detail;
		numbers[2] = crash->cause->address;
		numbers[3] = crash->cause->extra;
		item_begin(recorder, ITEM_CAUSE, numbers, COUNT_OF(numbers), 0);
	}
	if (recorder->space->module_count)
		item_module(recorder, recorder->space->modules);

	/* In a store too small for both, frames say more than registers. */
	if (sink_room(&recorder->sink) >= sizeof(regs->value) + TASK_MIN_SHARE / 4)
		item_regs(recorder, regs);

	if (crash->message) {
		size_t limit = sink_room(&recorder->sink) / 4;

		item_write(recorder, ITEM_MESSAGE, NULL, 0, crash->message,
			   limit < MESSAGE_MAX_BYTES ? limit : MESSAGE_MAX_BYTES);
	}
}

/* What the host needs to end a walk where the target would. */
static NOINLINE void save_space(struct recorder *recorder)
{
	const struct unspool_space *space = recorder->space;
	unspool_addr numbers[2];

	for (size_t i = 0; i < space->entry_count && i < MAX_LIST_ITEMS; i++) {
		numbers[0] = space->entries[i].start;
		numbers[1] = space->entries[i].end - space->entries[i].start;
		item_begin(recorder, ITEM_ENTRY, numbers, 2, 0);
	}
	for (size_t i = 0; i < space->sentinel_count && i < MAX_LIST_ITEMS; i++)
		item_begin(recorder, ITEM_SENTINEL, &space->sentinels[i], 1, 0);
	if (space->signature_mask || space->user_mode) {
		numbers[0] = space->signature_mask;
		numbers[1] = space->user_mode;
		item_begin(recorder, ITEM_SPACE, numbers, 2, 0);
	}
}

/* Moves @n past the next task that has a PC, so that it becomes that task's number, from 1. */
static bool next_task(const struct unspool_crash *crash, unspool_addr *n, struct unspool_task *task)
{
	while (crash->task && *n < MAX_TASKS) {
		task->name = NULL;
		unspool_regs_clear(&task->regs);
		if (!crash->task(crash->space, (size_t)(*n)++, task))
			break;
		if (has_column(&task->regs, COLUMN_PC))
			return true;
	}
	return false;
}

/* Returns how many there are. */
static NOINLINE unsigned save_task_frames(struct recorder *recorder,
					  const struct unspool_crash *crash)
{
	struct unspool_task task;
	unspool_addr n = 0;
	unsigned count = 0;

	for (; !recorder->sink.cut && next_task(crash, &n, &task); count++)
		recorder->sink.cut = !item_write(recorder, ITEM_TASK, &n, 1,
						 task.name ? task.name : "", NAME_MAX_BYTES) ||
				     !save_frames(recorder, &task.regs);
	return count;
}

/* Each gets an even share of the room, and so does the rest of the crashed task's stack. */
static NOINLINE void save_task_stacks(struct recorder *recorder, const struct unspool_crash *crash,
				      unsigned count)
{
	struct unspool_task task;
	struct stack_plan plan;
	unspool_addr n = 0;

	for (; count && next_task(crash, &n, &task); count--) {
		unspool_addr room = (unspool_addr)sink_room(&recorder->sink);
		unspool_addr share = divide(&room, count + 1);

		if (sink_room(&recorder->sink) < TASK_MIN_SHARE ||
		    !item_begin(recorder, ITEM_TASK, &n, 1, 0) || !item_regs(recorder, &task.regs))
			return;
		plan_stacks(&plan, recorder, &task.regs);
		save_stacks(recorder, &plan,
			    share > TASK_MIN_SHARE ? (size_t)share : TASK_MIN_SHARE);
	}
}

static NOINLINE void save_with_stacks(struct recorder *recorder, const struct unspool_crash *crash,
				      const struct unspool_regs *regs)
{
	struct stack_plan plan;
	size_t room;

	save_space(recorder);
	plan_stacks(&plan, recorder, regs);

	/* If the target could not walk the crashed task, its bytes are all that there is. */
	room = sink_room(&recorder->sink);
	save_stacks(recorder, &plan, plan.complete ? room / 2 : room - room / 4);
	save_task_stacks(recorder, crash, save_task_frames(recorder, crash));
	save_stacks(recorder, &plan, sink_room(&recorder->sink));
}

UNSPOOL_API bool unspool_record_save(const struct unspool_store *store,
				     const struct unspool_crash *crash)
{
	static const struct unspool_options scanning = { .scan = true };
	const struct unspool_options *options = crash->options;
	const struct unspool_regs *regs = options && options->regs ? options->regs : crash->regs;
	struct record_header header;
	struct recorder recorder;

	if (store_find(store, &header) == RECORD_VALID)
		return store_count_crash(store, &header);
	if (!sink_open(&recorder.sink, store))
		return false;

	/* Options that hide frames are for printing. A record keeps them all. */
	recorder.options = options && options->scan ? &scanning : NULL;
	recorder.space = crash->space;
	recorder.modules = 0;

	save_heading(&recorder, crash, regs);
	recorder.sink.cut = !save_frames(&recorder, regs);
	if (store->no_stack_bytes)
		save_task_frames(&recorder, crash);
	else if (!recorder.sink.cut)
		save_with_stacks(&recorder, crash, regs);
	return sink_commit(&recorder.sink);
}
