/* SPDX-License-Identifier: MIT */
/* The panic path. Define unspool_port, and call unspool_panic(). */
#ifndef UNSPOOL_PANIC_H
#define UNSPOOL_PANIC_H

#include <unspool/unspool.h>
#include <unspool/record.h>

/* For the memory of a store, which unspool-noinit.ld places. */
#define UNSPOOL_NOINIT __attribute__((__section__(".noinit.unspool"), __aligned__(32)))

struct unspool_port {
	/* Keeps a record through a reset. It comes first, which is where "unspool check" looks. */
	struct unspool_store store;

	/* Polled output that takes no lock. NULL if there is no console. */
	void (*write)(const char *text, size_t size);

	/* Stacks or RAM, at the least. The port adds this image, unless a module covers it. */
	struct unspool_space space;
	struct unspool_options options;
	bool markup; /* print frames for "llvm-symbolizer --filter-markup" */

	void (*halt)(void);	     /* or reset; if it returns, or without it, the CPU spins */
	void (*feed_watchdog)(void); /* called at least every 20,000 instructions of a report */

	/*
	 * Fills in the task numbered @n, from 0, or returns false after the last. @task arrives
	 * cleared, and is left out of the report if it is given no registers.
	 */
	bool (*task)(const struct unspool_space *space, size_t n, struct unspool_task *task);
	/*
	 * Returns what to print and record in place of @message, which may be NULL. It runs before
	 * either, so it should follow pointers only with unspool_read().
	 */
	const char *(*title)(const struct unspool_space *space, const char *message);
	/* Adds a version, a log and the like to the record: see <unspool/context.h>. */
	void (*describe)(struct unspool_context *context);

	/* Where there are several CPUs. */
	unsigned (*cpu)(void); /* this one's number, below CONFIG_UNSPOOL_MAX_CPUS */
	/* Interrupts the rest, whose handler calls unspool_stopped(). Returns how many they are. */
	unsigned (*stop_others)(void);
	uint32_t patience; /* spins before a silent CPU is taken for dead; 0 = about a second */

	/* This image, as in struct unspool_module. */
	const char *name; /* if set, it follows each frame */
	bool frame_pointers, red_zone, execute_only;
};

/* Defined by the user. */
UNSPOOL_EXTERN const struct unspool_port unspool_port;

/* Describes this image, from the linker fragment and the embedded table. */
UNSPOOL_API void unspool_image(struct unspool_module *image);

/* The port's space, with the module for this image. */
struct unspool_self {
	struct unspool_space space;
	struct unspool_module image;
};

UNSPOOL_API const struct unspool_space *unspool_self(struct unspool_self *self);

/*
 * Records and prints a report from @regs, then halts. @message and @cause may be NULL. It masks
 * interrupts, and moves to a stack of its own. If a hook faults, call it again: it carries on.
 */
UNSPOOL_API __attribute__((__noreturn__)) void unspool_panic_at(const char *message,
								const struct unspool_regs *regs,
								const struct unspool_cause *cause);

/* Prints the same report, and returns. */
UNSPOOL_API void unspool_warn_at(const char *message, const struct unspool_regs *regs,
				 const struct unspool_cause *cause);

/* The same two, from the calling function. */
UNSPOOL_EXTERN UNSPOOL_ASM_ABI __attribute__((__noreturn__)) void
unspool_panic(const char *message);

#ifndef UNSPOOL_LIBRARY
UNSPOOL_INLINE void unspool_warn(const char *message)
{
	struct unspool_regs regs;

	unspool_capture(&regs);
	unspool_warn_at(message, &regs, NULL);
	UNSPOOL_KEEP_FRAME();
}
#endif

/*
 * For the handler of the interrupt that stop_others sends: prints this CPU's trace and halts.
 * Returns if there is no panic, or if this CPU has one of its own to finish.
 */
UNSPOOL_API void unspool_stopped(const struct unspool_regs *regs);

/* Prints the trace of one task, or of every task that the port's hook gives, and returns. */
UNSPOOL_API void unspool_trace_task(const struct unspool_task *task);
UNSPOOL_API void unspool_trace_tasks(void);

/* For the next boot: prints the store's record and its text block. False if there is none. */
UNSPOOL_API bool unspool_last_crash(void);

/* For the hooks of a panic: the registers that its trace starts from. NULL at other times. */
UNSPOOL_API const struct unspool_regs *unspool_panic_regs(void);

/* For a halt hook that kills one task and carries on: the next panic is a first one again. */
UNSPOOL_API void unspool_recover(void);

/* Call it at boot. Prints what is missing from the set-up, and returns true if nothing is. */
UNSPOOL_API bool unspool_self_check(void);

#endif
