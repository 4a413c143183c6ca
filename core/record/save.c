// SPDX-License-Identifier: MIT
/* What goes into a record, and in which order: the most useful first, since any may be the last. */
#include "save.h"

#include "../base/arith.h"
#include "../walk/step.h"

#define MAX_LIST_ITEMS	16
#define TASK_MIN_SHARE	(48 * UNSPOOL_ADDR_SIZE) /* less would hold no frame worth having */
#define TASK_MIN_FRAMES 48			 /* bytes that a task's name and frames take */

/* A damaged task list may be a cycle. */
#define MAX_TASKS 65536

#if HAS_SCAN
/* Options that hide frames are for printing. A record keeps them all. */
static const struct unspool_options scanning = { .scan = true };
#endif

static const struct unspool_regs *crash_regs(const struct unspool_crash *crash)
{
	return HAS_OPTIONS && crash->options && crash->options->regs ? crash->options->regs
								     : crash->regs;
}

static void save_message(struct recorder *recorder, const char *message)
{
	size_t limit = sink_room(&recorder->sink) / 4;

	if (message)
		item_write(recorder, ITEM_MESSAGE, NULL, message,
			   limit < MAX_MESSAGE ? limit : MAX_MESSAGE);
}

static NOINLINE void save_heading(struct recorder *recorder, const struct unspool_crash *crash)
{
	unspool_addr numbers[4];

	numbers[0] = RECORD_MACHINE;
	numbers[1] = UNSPOOL_ADDR_SIZE;
	numbers[2] = crash->cpu;
	item_begin(recorder, ITEM_HEAD(ITEM_MACHINE, crash->cpu ? 3 : 2), numbers, 0);

	if (crash->cause) {
		numbers[0] = crash->cause->code;
		numbers[1] = crash->cause->detail;
		numbers[2] = crash->cause->address;
		numbers[3] = crash->cause->extra;
		item_begin(recorder, ITEM_HEAD(ITEM_CAUSE, 4), numbers, 0);
	}
#if ONE_IMAGE
	item_module(recorder, OWN_MODULE);
#else
	if (crash->space->module_count)
		item_module(recorder, crash->space->modules);
#endif
	/* In a store too small for both, frames say more than registers. */
	if (!HAS_WALK ||
	    sink_room(&recorder->sink) >= UNSPOOL_COLUMNS * WORD_SIZE + TASK_MIN_FRAMES)
		item_regs(recorder, crash_regs(crash));
	save_message(recorder, crash->message);
}

/* What the host needs to end a walk where the target would. */
static void save_space(struct recorder *recorder)
{
	const struct unspool_space *space = RECORDER_SPACE(recorder);
	unspool_addr numbers[3];

	for (size_t i = 0; i < SPACE_NUMBER(space, entry_count) && i < MAX_LIST_ITEMS; i++) {
		numbers[0] = space->entries[i].start;
		numbers[1] = space->entries[i].end - space->entries[i].start;
		item_begin(recorder, ITEM_HEAD(ITEM_ENTRY, 2), numbers, 0);
	}
	for (size_t i = 0; i < SPACE_NUMBER(space, sentinel_count) && i < MAX_LIST_ITEMS; i++)
		item_begin(recorder, ITEM_HEAD(ITEM_SENTINEL, 1), &space->sentinels[i], 0);
	numbers[0] = SPACE_NUMBER(space, signature_mask);
	numbers[1] = SPACE_NUMBER(space, user_mode);
	numbers[2] = UNSPOOL_ARCH_VECTOR_LENGTH ? vector_length(space) : 0;
	if (numbers[0] || numbers[1] || numbers[2])
		item_begin(recorder, ITEM_HEAD(ITEM_SPACE, 3), numbers, 0);
}

static bool keeps_stacks(const struct recorder *recorder)
{
	return !STORE_NUMBER(SINK_STORE(&recorder->sink), no_stack_bytes) &&
	       !((HAS_WALK || HAS_CONTINUATION) && recorder->sink.cut);
}

INTERNAL bool save_crash(struct recorder *recorder, const struct unspool_store *store,
			 const struct unspool_crash *crash, bool may_walk, bool has_more)
{
	size_t saved = 0;

	if (!sink_open(&recorder->sink, store, crash->space))
		return false;
#if HAS_SCAN
	recorder->options = crash->options && crash->options->scan ? &scanning : NULL;
#endif
#if HAS_OTHER_MODULES
	recorder->modules = 0;
#endif
	save_heading(recorder, crash);
	if (HAS_WALK && may_walk)
		save_frames(recorder, crash_regs(crash));
	if (keeps_stacks(recorder) && (may_walk || HAS_WALK)) {
		size_t room;

		save_space(recorder);
		room = sink_room(&recorder->sink);
		if (has_more)
			room -= HAS_WALK ? room / 2 : room / 4;
		saved = save_stacks(recorder, crash_regs(crash), room, 0, may_walk);
	}
#if HAS_CONTINUATION
	recorder->stack_saved = saved;
#endif
	(void)saved;
	sink_commit(&recorder->sink, has_more);
	return has_more && !recorder->sink.cut;
}

/* A task that the hook gave no registers is the one that runs. One with no PC could not be read. */
INTERNAL bool next_task(const struct unspool_space *space, task_hook *hook, size_t *n,
			struct unspool_task *task)
{
	while (hook && *n < MAX_TASKS) {
		feed_watchdog(space);
		task->name = NULL;
		unspool_regs_clear(&task->regs);
		for (size_t at = 0; HAS_RTOS && at < sizeof(task->status); at++)
			((volatile uint8_t *)&task->status)[at] = 0;
		if (!hook(space, (*n)++, task))
			break;
		if (task->regs.held || (HAS_RTOS && task->status.state))
			return true;
	}
	return false;
}

#if HAS_CONTINUATION
/* Returns how many there are. */
static NOINLINE unsigned save_task_frames(struct recorder *recorder,
					  const struct unspool_crash *crash)
{
	struct unspool_task task;
	unsigned count = 0;

	for (size_t n = 0; !recorder->sink.cut && next_task(crash->space, crash->task, &n, &task);
	     count++) {
		unspool_addr number = (unspool_addr)n;

		recorder->sink.cut = !item_write(recorder, ITEM_HEAD(ITEM_TASK, 1), &number,
						 task.name ? task.name : "", NAME_MAX_BYTES);
		if (HAS_RTOS && task.status.state && !recorder->sink.cut)
			recorder->sink.cut = !item_write(
				recorder, ITEM_HEAD(ITEM_TASK_STATUS, TASK_STATUS_NUMBERS),
				(const unspool_addr *)&task.status, task.status.owner,
				NAME_MAX_BYTES);
		if (HAS_WALK && (!HAS_RTOS || task.regs.held))
			save_frames(recorder, &task.regs);
	}
	return count;
}

/* Each gets an even share of the room, and so does the rest of the crashed task's stack. */
static NOINLINE void save_task_stacks(struct recorder *recorder, const struct unspool_crash *crash,
				      unsigned count)
{
	struct unspool_task task;

	for (size_t n = 0; count && next_task(crash->space, crash->task, &n, &task); count--) {
		unspool_addr number = (unspool_addr)n, room, share;

		if (HAS_RTOS && !task.regs.held)
			continue;
		if (sink_room(&recorder->sink) < TASK_MIN_SHARE ||
		    !item_begin(recorder, ITEM_HEAD(ITEM_TASK, 1), &number, 0) ||
		    !item_regs(recorder, &task.regs))
			return;
		room = (unspool_addr)sink_room(&recorder->sink);
		share = divide(&room, count + 1);
		room = (unspool_addr)sink_room(&recorder->sink);
		if (share < TASK_MIN_SHARE)
			share = room < TASK_MIN_SHARE ? room : TASK_MIN_SHARE;
		if (has_pc_and_sp(&task.regs))
			save_stacks(recorder, &task.regs, (size_t)share, 0, true);
	}
}

INTERNAL void save_more(struct recorder *recorder, const struct unspool_crash *crash,
			const char *title)
{
	unsigned count = 0;

#if !ONE_STORE || !ONE_IMAGE
	recorder->sink.space = crash->space;
#endif
	save_message(recorder, title);
	if (HAS_CONTEXT && crash->describe)
		crash->describe((struct unspool_context *)recorder);
	if (HAS_TASKS)
		count = save_task_frames(recorder, crash);
	if (keeps_stacks(recorder)) {
		save_task_stacks(recorder, crash, count);
		save_stacks(recorder, crash_regs(crash), sink_room(&recorder->sink),
			    recorder->stack_saved, true);
	}
	sink_seal(&recorder->sink);
}

UNSPOOL_API bool unspool_record_save(const struct unspool_store *store,
				     const struct unspool_crash *crash)
{
	struct recorder recorder;

	if (save_crash(&recorder, store, crash, true,
		       crash->task || (HAS_CONTEXT && crash->describe)))
		save_more(&recorder, crash, NULL);
	return !recorder.sink.failed;
}
#endif
