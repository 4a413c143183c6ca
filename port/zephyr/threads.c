// SPDX-License-Identifier: MIT
/* Where Zephyr keeps its threads. A thread has r4-r11 and PSP in its struct, and the rest at PSP.
 */
#include "port.h"

#define STACK_FILL	  0xaaaaaaaaU
#define EXC_RETURN_PREFIX 0xffffff00U
#define MAX_LOCK_COUNT	  255

/* The sentinel is in the lowest word, which is not for the thread to use. */
#define SENTINEL_SIZE (IS_ENABLED(CONFIG_STACK_SENTINEL) ? sizeof(uint32_t) : 0)

static const struct k_thread *nth_thread(size_t n)
{
	const void *thread =
		unspool_rtos_chain(_kernel.threads, offsetof(struct k_thread, next_thread), &n);

	return unspool_rtos_check(thread, sizeof(struct k_thread));
}

static bool is_listed(const struct k_thread *wanted)
{
	const struct k_thread *thread;

	for (size_t n = 0; (thread = nth_thread(n)); n++)
		if (thread == wanted)
			return true;
	return false;
}

static const char *name_of(const struct k_thread *thread)
{
#ifdef CONFIG_THREAD_NAME
	return unspool_rtos_name(thread, thread->name, sizeof(thread->name));
#else
	return unspool_rtos_name(thread, NULL, 0);
#endif
}

/*
 * Zephyr does not say what a wait queue belongs to. It is taken for a mutex's if it is followed by
 * another thread, a count, and the priority that this thread had before it inherited any.
 */
static void describe_wait(const struct k_thread *thread, struct unspool_task_status *status)
{
	const struct k_mutex *mutex = unspool_rtos_check(thread->base.pended_on, sizeof(*mutex));

	status->state = UNSPOOL_TASK_WAITS;
	status->object = (unspool_addr)thread->base.pended_on;
	if (mutex && mutex->owner != thread && is_listed(mutex->owner) &&
	    mutex->lock_count - 1 < MAX_LOCK_COUNT &&
	    IN_RANGE(mutex->owner_orig_prio, mutex->owner->base.prio, K_LOWEST_THREAD_PRIO)) {
		status->state = UNSPOOL_TASK_WAITS_MUTEX;
		status->owner = name_of(mutex->owner);
	}
}

static void describe_state(const struct k_thread *thread, struct unspool_task_status *status)
{
	unsigned state = thread->base.thread_state;

	if (state & _THREAD_DEAD)
		status->state = UNSPOOL_TASK_ENDED;
	else if (state & _THREAD_SUSPENDED)
		status->state = UNSPOOL_TASK_SUSPENDED;
	else if (state & _THREAD_PENDING)
		describe_wait(thread, status);
	else
		status->state =
			state & _THREAD_SLEEPING ? UNSPOOL_TASK_SLEEPING : UNSPOOL_TASK_READY;
}

static void describe_thread(const struct k_thread *thread, struct unspool_task *task)
{
	uint32_t exc_return = UNSPOOL_RTOS_EXC_RETURN;

	task->name = name_of(thread);
	task->status.priority = (unspool_addr)thread->base.prio;
	unspool_rtos_stack(task, (const void *)(thread->stack_info.start + SENTINEL_SIZE),
			   thread->stack_info.size - SENTINEL_SIZE,
			   IS_ENABLED(CONFIG_INIT_STACKS) ? STACK_FILL : 0);
	if (thread == _kernel.cpus[0].current) {
		task->status.state = UNSPOOL_TASK_RUNNING;
		return;
	}
	describe_state(thread, &task->status);
#ifdef CONFIG_ARM_STORE_EXC_RETURN
	exc_return = EXC_RETURN_PREFIX | thread->arch.mode_exc_return;
#endif
	unspool_rtos_context(&task->regs, &thread->callee_saved,
			     (const void *)thread->callee_saved.psp, exc_return);
	task->regs.unsure = unspool_rtos_is_preemptible() && k_is_preempt_thread();
}

/* The list is whole if its last thread says that it is the last. */
bool unspool_zephyr_task(const struct unspool_space *space, size_t n, struct unspool_task *task)
{
	const struct k_thread *thread = nth_thread(n), *last;

	(void)space;
	if (thread) {
		describe_thread(thread, task);
		return true;
	}
	last = n ? nth_thread(n - 1) : NULL;
	task->name = "others";
	task->status.state = UNSPOOL_TASK_LOST;
	return n ? last && last->next_thread : _kernel.threads != NULL;
}

const char *unspool_zephyr_title(const struct unspool_space *space, const char *message)
{
	const struct k_thread *thread =
		unspool_rtos_check(_kernel.cpus[0].current, sizeof(*thread));

	(void)space;
	/* Until the kernel starts, the current thread is a dummy. */
	if (!thread || thread->base.thread_state & _THREAD_DUMMY)
		return message;
	return unspool_rtos_title(name_of(thread), message);
}
