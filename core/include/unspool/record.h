/* SPDX-License-Identifier: MIT */
/* Crash records that survive a reset. docs/records.md is the guide. */
#ifndef UNSPOOL_RECORD_H
#define UNSPOOL_RECORD_H

#include <unspool/print.h>

#define UNSPOOL_STORE_MAX_UNIT 32

/*
 * Where the record is kept. For RAM that start-up leaves alone, @memory and @size are enough.
 * Offsets count from the start of the store. The hooks run inside a crash, and take no lock.
 */
struct unspool_store {
	void *memory;  /* at the same address in every build, and aligned to @unit */
	size_t size;   /* at least 128 bytes; no more than 1 MiB is used */
	void *context; /* passed to each hook */

	/* Replaces stores to @memory. It is given one whole, aligned unit at a time. */
	bool (*write)(void *context, size_t offset, const void *data, size_t size);
	/* For flash: erases the whole store. No unit is then written twice between erasures. */
	bool (*erase)(void *context);
	/* Replaces loads from @memory, which may then be NULL. */
	bool (*read)(void *context, size_t offset, void *to, size_t size);
	/* Makes the writes so far survive a reset: cleans a cache, or drains a write buffer. */
	void (*flush)(void *context);

	uint8_t unit;	     /* bytes in an ECC or flash word: 4, 8, 16 or 32; 0 = 8 */
	bool no_stack_bytes; /* keep registers and frames, but nothing from any stack */
};

/* clang-format off */
#define UNSPOOL_STORE(array) { .memory = (array), .size = sizeof(array) }
/* clang-format on */

/* Crash records store these numbers. */
enum unspool_task_state {
	UNSPOOL_TASK_RUNNING = 1,
	UNSPOOL_TASK_READY,
	UNSPOOL_TASK_SUSPENDED,
	UNSPOOL_TASK_ENDED,
	UNSPOOL_TASK_SLEEPING,
	UNSPOOL_TASK_LOST,  /* no task, but a sign that the kernel's list of them is damaged */
	UNSPOOL_TASK_WAITS, /* for an object of unknown kind */
	UNSPOOL_TASK_WAITS_MUTEX,
	UNSPOOL_TASK_WAITS_SEMAPHORE,
	UNSPOOL_TASK_WAITS_QUEUE,
	UNSPOOL_TASK_WAITS_EVENTS,
	UNSPOOL_TASK_WAITS_NOTIFICATION,
	UNSPOOL_TASK_WAITS_MEMORY,
};

/* What a kernel knows of a task. Any field but the first two is zero if it is not known. */
struct unspool_task_status {
	unspool_addr state;    /* enum unspool_task_state */
	unspool_addr priority; /* the kernel's own number, which may be negative */
	unspool_addr stack, stack_size, stack_used;
	unspool_addr object; /* what it waits for */
	const char *owner;   /* the name of the task that holds that */
};

/* A task that is not the one that crashed. */
struct unspool_task {
	const char *name;
	struct unspool_regs regs;	   /* set .unsure if it may be running on another CPU */
	struct unspool_task_status status; /* for hooks that are built on unspool/rtos.h */
};

struct unspool_context; /* see <unspool/context.h> */

/* What to record. Only @space and @regs are needed. */
struct unspool_crash {
	const struct unspool_space *space;
	const struct unspool_regs *regs;
	const struct unspool_options *options;
	const char *message;
	const struct unspool_cause *cause;
	unsigned cpu;
	/* Fills in the task numbered @n, from 0, or returns false after the last. */
	bool (*task)(const struct unspool_space *space, size_t n, struct unspool_task *task);
	void (*describe)(struct unspool_context *context);
};

/*
 * Writes a record or, if the store already holds one, keeps that and counts this crash. False if
 * the store is unusable or a hook failed. Calls for one store must not overlap.
 */
UNSPOOL_API bool unspool_record_save(const struct unspool_store *store,
				     const struct unspool_crash *crash);

/* How many crashes there were since the store was cleared: 0 if it holds no record. */
UNSPOOL_API unsigned unspool_record_test(const struct unspool_store *store);

/*
 * Prints the record as a report. Functions are named only in those modules of @space, which may
 * be NULL, that are still the same build. False if there is no record at @store->memory.
 */
UNSPOOL_API bool unspool_record_print(const struct unspool_writer *writer,
				      const struct unspool_store *store,
				      const struct unspool_space *space);

/* Prints the whole record as lines of hex for "unspool decode". False if there is none. */
UNSPOOL_API bool unspool_record_export(const struct unspool_writer *writer,
				       const struct unspool_store *store);

/* Wipes the store, so that the next crash is recorded. False if a hook failed. */
UNSPOOL_API bool unspool_record_clear(const struct unspool_store *store);

/* Like unspool_print(), as markup for "llvm-symbolizer --filter-markup". */
UNSPOOL_API struct unspool_end unspool_print_markup(const struct unspool_writer *writer,
						    const struct unspool_space *space,
						    const struct unspool_regs *regs,
						    const struct unspool_options *options);

#endif
