/* SPDX-License-Identifier: MIT */
/* For a process on Linux: a hosted simulator of a kernel, or a test. */
#ifndef UNSPOOL_POSIX_H
#define UNSPOOL_POSIX_H

#include <unspool/unspool.h>

/* Owned by the caller, and zeroed to start. */
struct unspool_process {
	struct unspool_space space;
	struct unspool_module *modules; /* private, like the rest */
	struct unspool_stack stacks[2];
};

/*
 * Describes the loaded objects, the calling thread's stack and its signal stack. It allocates and
 * locks, so call it ahead of any crash, and again after dlopen(), dlclose() or sigaltstack().
 * Returns the space, or NULL with errno set. Stacks are per thread, so each needs its own.
 */
UNSPOOL_API const struct unspool_space *unspool_process_scan(struct unspool_process *process);
UNSPOOL_API void unspool_process_free(struct unspool_process *process);

/* From the third argument of an SA_SIGINFO handler, a ucontext_t. Async-signal-safe. */
UNSPOOL_API void unspool_regs_from_ucontext(struct unspool_regs *regs, const void *ucontext);

#endif
