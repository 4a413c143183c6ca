/* SPDX-License-Identifier: MIT */
/* For ThreadX on Cortex-M. Compile port/threadx/threadx.c too. docs/threadx.md is the guide. */
#ifndef UNSPOOL_THREADX_H
#define UNSPOOL_THREADX_H

#include <unspool/rtos.h>

/*
 *	const struct unspool_port unspool_port = {
 *		.space = { .readable = &ram, .readable_count = 1, UNSPOOL_THREADX_SPACE },
 *		UNSPOOL_THREADX_PORT,
 *	};
 */
#define UNSPOOL_THREADX_PORT  .task = unspool_threadx_task, .title = unspool_threadx_title
#define UNSPOOL_THREADX_SPACE .find_stack = unspool_threadx_find_stack

struct TX_THREAD_STRUCT;

UNSPOOL_EXTERN bool unspool_threadx_task(const struct unspool_space *space, size_t n,
					 struct unspool_task *task);
UNSPOOL_EXTERN const char *unspool_threadx_title(const struct unspool_space *space,
						 const char *message);
UNSPOOL_EXTERN bool unspool_threadx_find_stack(void *context, unspool_addr address,
					       struct unspool_stack *stack);

/* For tx_thread_stack_error_notify(): panics with the trace of @thread. */
UNSPOOL_EXTERN void unspool_threadx_stack_error(struct TX_THREAD_STRUCT *thread);

#endif
