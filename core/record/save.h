/* SPDX-License-Identifier: MIT */
/* What the parts of unspool_record_save() share. */
#ifndef UNSPOOL_RECORD_SAVE_H
#define UNSPOOL_RECORD_SAVE_H

#include "../base/arch.h"
#include "store.h"

#define NUMBER_MAX_BYTES ((WORD_BITS + 6) / 7)
#define NAME_MAX_BYTES	 32
#define RECENT_MODULES	 4

struct recorder {
	struct record_sink sink;
#if HAS_SCAN
	const struct unspool_options *options;
#endif
#if HAS_OTHER_MODULES
	/* Modules are numbered from 1. One that has dropped out of @recent is written again. */
	const struct unspool_module *recent[RECENT_MODULES];
	unsigned modules;
#endif
#if HAS_CONTINUATION
	size_t stack_saved; /* bytes of the crashed task's */
#endif
};

#define RECORDER_SPACE(recorder) SINK_SPACE(&(recorder)->sink)

/* items.c. An item that does not fit is left out whole, and the result is false or zero. */

#define ITEM_HEAD(tag, count) ((unsigned)(tag) | (unsigned)(count) << ITEM_TAG_BITS)

/* Returns where the number ends. */
INTERNAL uint8_t *encode_number(uint8_t *to, unspool_addr value);

/* The caller follows it with @rest bytes. */
INTERNAL bool item_begin(struct recorder *recorder, unsigned head, const unspool_addr *numbers,
			 size_t rest);

/* The size of a text with its terminator, or zero for NULL, and the way to write so much of it. */
INTERNAL size_t item_text_size(const char *text, size_t limit);
INTERNAL void item_text(struct record_sink *sink, const char *text, size_t size);

/* @text may be NULL, and is cut at @limit bytes. */
INTERNAL bool item_write(struct recorder *recorder, unsigned head, const unspool_addr *numbers,
			 const char *text, size_t limit);

INTERNAL bool item_regs(struct recorder *recorder, const struct unspool_regs *regs);

/* Each returns the module's number. The first does so only if it was written lately. */
INTERNAL unsigned known_module(const struct recorder *recorder,
			       const struct unspool_module *module);
INTERNAL unsigned item_module(struct recorder *recorder, const struct unspool_module *module);

/* The checksum that stands in for a missing build ID. False if the code cannot be read. */
INTERNAL bool module_sample(const struct unspool_space *space, const struct unspool_module *module,
			    uint32_t *crc);

/* frames.c: walks from @regs, and marks the record as cut if the store fills up. */
INTERNAL void save_frames(struct recorder *recorder, const struct unspool_regs *regs);

/*
 * stacks.c: saves the stacks of the task with @regs, in about @budget bytes of the store. It passes
 * over the first @done bytes, and returns how many are done afterwards.
 */
INTERNAL size_t save_stacks(struct recorder *recorder, const struct unspool_regs *regs,
			    size_t budget, size_t done, bool may_walk);

/*
 * save.c. The first commits a record of the crashed task, and returns true if the second is to add
 * the rest, for which hooks have to be called. Without @may_walk, no hook of the space's is.
 */
INTERNAL bool save_crash(struct recorder *recorder, const struct unspool_store *store,
			 const struct unspool_crash *crash, bool may_walk, bool has_more);
INTERNAL void save_more(struct recorder *recorder, const struct unspool_crash *crash,
			const char *title);

typedef bool task_hook(const struct unspool_space *space, size_t n, struct unspool_task *task);

/* Moves @n past the next task that is to be shown, so that it becomes that task's number, from 1.
 */
INTERNAL bool next_task(const struct unspool_space *space, task_hook *hook, size_t *n,
			struct unspool_task *task);

#endif
