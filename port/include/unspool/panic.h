/* SPDX-License-Identifier: MIT */
/* The panic path. Define unspool_port, and call unspool_panic(). */
#ifndef UNSPOOL_PANIC_H
#define UNSPOOL_PANIC_H

#include <unspool/unspool.h>

/* A task that is not the one that crashed. */
struct unspool_task {
	const char *name;
	struct unspool_regs regs; /* set .unsure if it may be running on another CPU */
};

struct unspool_port {
	/* Polled output that takes no lock. */
	void (*write)(const char *text, size_t size);

	/* Stacks or RAM, at the least. With no modules listed, the port supplies this image. */
	struct unspool_space space;
	struct unspool_options options;

	void (*halt)(void);	     /* or reset; without it the CPU spins */
	void (*feed_watchdog)(void); /* called for each line */
	unsigned (*cpu)(void);	     /* the number of this CPU, where there are several */
	void (*stop_others)(void);   /* interrupts the other CPUs, so that they are traced too */

	/* Fills in the task numbered @n, from 0, or returns false after the last. */
	bool (*task)(const struct unspool_space *space, size_t n, struct unspool_task *task);
};

/* Defined by the user. */
UNSPOOL_API const struct unspool_port unspool_port;

/* The port's space, with the module for this image. */
struct unspool_self {
	struct unspool_space space;
	struct unspool_module image;
};

UNSPOOL_API const struct unspool_space *unspool_self(struct unspool_self *self);

/* Prints a report from @regs, then halts. @message and @cause may be NULL. */
UNSPOOL_API __attribute__((__noreturn__)) void unspool_panic_at(const char *message,
								const struct unspool_regs *regs,
								const struct unspool_cause *cause);

/* Prints the same report, and returns. */
UNSPOOL_API void unspool_warn_at(const char *message, const struct unspool_regs *regs,
				 const struct unspool_cause *cause);

/* The same, from the calling function. */
UNSPOOL_INLINE __attribute__((__noreturn__)) void unspool_panic(const char *message)
{
	struct unspool_regs regs;

	unspool_capture(&regs);
	unspool_panic_at(message, &regs, NULL);
}

UNSPOOL_INLINE void unspool_warn(const char *message)
{
	struct unspool_regs regs;

	unspool_capture(&regs);
	unspool_warn_at(message, &regs, NULL);
	UNSPOOL_KEEP_FRAME();
}

/* Call it at boot. Prints what is missing from the set-up, and returns true if nothing is. */
UNSPOOL_API bool unspool_self_check(void);

#endif
