// SPDX-License-Identifier: MIT
/*
 * Where ThreadX keeps its threads. Its Cortex-M ports save, in ascending addresses:
 *
 *	EXC_RETURN, [s16-s31], r4-r11, hardware frame
 *
 * Those for Armv6-M and Armv8-M Baseline have r8-r11 before r4-r7.
 */
#include <unspool/threadx.h>

#include "tx_api.h"
#include "tx_thread.h"

#define SAVED_REGS	8
#define HIGH_FP_REGS	16
#define HAS_NO_FP_REGS	0x10U /* the bit FTYPE of EXC_RETURN */
#define STACK_ALIGNMENT 8U
#define MAX_NAME_SIZE	64

/* The thread whose stack has overflowed, which need not be the one that runs. */
static const TX_THREAD *overflowed;

static const TX_THREAD *as_thread(const void *pointer)
{
	const TX_THREAD *thread = unspool_rtos_check(pointer, sizeof(*thread));

	return thread && thread->tx_thread_id == TX_THREAD_ID ? thread : NULL;
}

static const char *name_of(const TX_THREAD *thread)
{
	return unspool_rtos_name(thread, thread->tx_thread_name, MAX_NAME_SIZE);
}

/* Returns thread @n, or else takes the number of threads from @n. Any of them leads to the rest. */
static const void *find_thread(size_t *n)
{
	const TX_THREAD *first = as_thread(_tx_thread_created_ptr);

	if (!first)
		first = as_thread(_tx_thread_current_ptr);
	if (!first || !(*n)--)
		return first;
	return unspool_rtos_ring(first, offsetof(TX_THREAD, tx_thread_created_next), n);
}

static bool load_context(const TX_THREAD *thread, struct unspool_regs *regs)
{
	const uint32_t *saved = thread->tx_thread_stack_ptr, *r4 = saved + 1;
	uint32_t code = unspool_rtos_check(saved, sizeof(*saved)) ? *saved : 0;

	if (code && !(code & HAS_NO_FP_REGS))
		r4 += HIGH_FP_REGS;
	if (!unspool_rtos_context(regs, r4, r4 + SAVED_REGS, code))
		return false;
#if __ARM_ARCH_ISA_THUMB < 2
	for (unsigned n = 0; n < SAVED_REGS; n++)
		unspool_regs_set(regs, UNSPOOL_REG_R4 + n, r4[n ^ SAVED_REGS / 2]);
#endif
	return true;
}

static void describe_state(const TX_THREAD *thread, struct unspool_task_status *status)
{
	static const uint8_t states[] = {
		[TX_READY] = UNSPOOL_TASK_READY,
		[TX_COMPLETED] = UNSPOOL_TASK_ENDED,
		[TX_TERMINATED] = UNSPOOL_TASK_ENDED,
		[TX_SUSPENDED] = UNSPOOL_TASK_SUSPENDED,
		[TX_SLEEP] = UNSPOOL_TASK_SLEEPING,
		[TX_QUEUE_SUSP] = UNSPOOL_TASK_WAITS_QUEUE,
		[TX_SEMAPHORE_SUSP] = UNSPOOL_TASK_WAITS_SEMAPHORE,
		[TX_EVENT_FLAG] = UNSPOOL_TASK_WAITS_EVENTS,
		[TX_BLOCK_MEMORY] = UNSPOOL_TASK_WAITS_MEMORY,
		[TX_BYTE_MEMORY] = UNSPOOL_TASK_WAITS_MEMORY,
		[TX_MUTEX_SUSP] = UNSPOOL_TASK_WAITS_MUTEX,
	};
	const TX_MUTEX *mutex = thread->tx_thread_suspend_control_block;
	UINT state = thread->tx_thread_state;

	status->state =
		state < sizeof(states) && states[state] ? states[state] : UNSPOOL_TASK_WAITS;
	if (status->state >= UNSPOOL_TASK_WAITS)
		status->object = (unspool_addr)mutex;
	if (state == TX_MUTEX_SUSP && unspool_rtos_check(mutex, sizeof(*mutex)) &&
	    as_thread(mutex->tx_mutex_owner))
		status->owner = name_of(mutex->tx_mutex_owner);
}

/* TX_STACK_FILL may refer to @thread_ptr. */
static void describe_thread(const TX_THREAD *thread_ptr, struct unspool_task *task)
{
	uint32_t fill = 0;

#ifndef TX_DISABLE_STACK_FILLING
	fill = TX_STACK_FILL;
#endif
	task->name = name_of(thread_ptr);
	task->status.priority = thread_ptr->tx_thread_priority;
	unspool_rtos_stack(task, thread_ptr->tx_thread_stack_start,
			   thread_ptr->tx_thread_stack_size, fill);
	if (thread_ptr == _tx_thread_current_ptr) {
		task->status.state = UNSPOOL_TASK_RUNNING;
		return;
	}
	describe_state(thread_ptr, &task->status);
	load_context(thread_ptr, &task->regs);
	task->regs.unsure = !_tx_thread_preempt_disable && unspool_rtos_is_preemptible();
}

bool unspool_threadx_task(const struct unspool_space *space, size_t n, struct unspool_task *task)
{
	size_t left = n;
	const void *found = find_thread(&left);

	(void)space;
	if (as_thread(found)) {
		describe_thread(found, task);
		return true;
	}
	task->name = "others";
	task->status.state = UNSPOOL_TASK_LOST;
	return found || (!left && n != _tx_thread_created_count);
}

const char *unspool_threadx_title(const struct unspool_space *space, const char *message)
{
	const TX_THREAD *thread = as_thread(overflowed ? overflowed : _tx_thread_current_ptr);

	(void)space;
	overflowed = NULL;
	return thread ? unspool_rtos_title(name_of(thread), message) : message;
}

/* The range ends where the thread's first frame does, which is how a trace is known to be whole. */
static bool is_on_stack(const void *pointer, unspool_addr address, struct unspool_range *range)
{
	const TX_THREAD *thread = as_thread(pointer);

	if (!thread)
		return false;
	range->start = (unspool_addr)thread->tx_thread_stack_start;
	range->end = (unspool_addr)thread->tx_thread_stack_end & -STACK_ALIGNMENT;
	return address >= range->start && address < range->end &&
	       unspool_rtos_check(thread->tx_thread_stack_start, range->end - range->start);
}

bool unspool_threadx_find_stack(void *context, unspool_addr address, struct unspool_stack *stack)
{
	static const void *latest; /* a walk asks about one stack many times */
	const void *thread = latest;

	(void)context;
	if (!unspool_rtos_check((const void *)address, 1))
		return false;
	for (size_t n = 0; !is_on_stack(thread, address, &stack->range); n++) {
		size_t left = n;

		thread = find_thread(&left);
		if (!thread)
			return false;
	}
	latest = thread;
	return true;
}

void unspool_threadx_stack_error(TX_THREAD *thread)
{
	struct unspool_regs regs;

	overflowed = thread;
	if (thread == _tx_thread_current_ptr || !load_context(thread, &regs))
		unspool_capture(&regs);
	unspool_regs_set_overflowed(&regs);
	unspool_panic_at("stack overflow", &regs, NULL);
}
