// SPDX-License-Identifier: MIT
/* The ports for ThreadX and Zephyr. The tasks' contexts are first rewritten as theirs would be. */
#include "scenarios.h"

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "../../../port/threadx/threadx.c"
#define name_of		zephyr_name_of
#define describe_state	zephyr_describe_state
#define describe_thread zephyr_describe_thread
#include "../../../port/zephyr/threads.c"
/* NOLINTEND(bugprone-suspicious-include) */

TX_THREAD *_tx_thread_created_ptr, *_tx_thread_current_ptr;
UINT _tx_thread_created_count, _tx_thread_preempt_disable;
struct z_kernel _kernel;

static union {
	TX_THREAD threadx[TASKS];
	struct k_thread zephyr[TASKS];
} threads;

struct saved {
	uint32_t r4_r11[8], exc_return, *frame;
	unsigned fp_words;
};

static void read_saved(struct saved *saved, const TCB_t *task)
{
	uint32_t *context = (uint32_t *)task->pxTopOfStack;

	for (unsigned n = 0; n < 8; n++)
		saved->r4_r11[n] = context[SAVED_R4 / 4 + n];
#ifdef SAVED_EXC_RETURN
	saved->exc_return = context[SAVED_EXC_RETURN / 4];
#else
	saved->exc_return = EXC_RETURN_TO_TASK;
#endif
	saved->fp_words = saved->exc_return & 0x10 ? 0 : 16;
	saved->frame = context + SAVED_SIZE / 4 + saved->fp_words;
}

static uint32_t *save_as_threadx(const TCB_t *task)
{
	struct saved saved;
	uint32_t *sp;

	read_saved(&saved, task);
	sp = saved.frame - 8;
	for (unsigned n = 0; n < 8; n++)
		sp[__ARM_ARCH_ISA_THUMB < 2 ? (n + 4) % 8 : n] = saved.r4_r11[n];
	sp -= saved.fp_words + 1;
	*sp = saved.exc_return;
	return sp;
}

static void become_threadx(void)
{
	for (unsigned n = 0; n < TASKS; n++) {
		TX_THREAD *thread = &threads.threadx[n];

		thread->tx_thread_id = TX_THREAD_ID;
		thread->tx_thread_name = tcbs[n].pcTaskName;
		thread->tx_thread_priority = 1;
		thread->tx_thread_stack_ptr = n == BOSS ? NULL : save_as_threadx(&tcbs[n]);
		thread->tx_thread_stack_start = tcbs[n].pxStack;
		thread->tx_thread_stack_end = tcbs[n].pxEndOfStack + 1;
		thread->tx_thread_stack_size = 4 * (UINT)(tcbs[n].pxEndOfStack - tcbs[n].pxStack);
		thread->tx_thread_created_next = &threads.threadx[(n + 1) % TASKS];
		thread->tx_thread_created_next->tx_thread_created_previous = thread;
	}
	_tx_thread_created_ptr = &threads.threadx[FIRST];
	_tx_thread_current_ptr = &threads.threadx[BOSS];
	_tx_thread_created_count = TASKS;
	kernel_port.task = unspool_threadx_task;
	kernel_port.title = unspool_threadx_title;
	kernel_port.space.find_stack = unspool_threadx_find_stack;
	kernel_port.space.sentinel_count = kernel_port.space.stub_count = 0;
}

static void expect_mutex(const void *mutex)
{
	say("@text TASK: middle [waits for mutex ");
	say_address(mutex);
	say(" held by last, priority 1, stack \n");
}

MISHAP(threadx_lists_every_thread)
{
	static TX_MUTEX mutex;
	TRUTH;

	become_threadx();
	mutex.tx_mutex_owner = &threads.threadx[LAST];
	threads.threadx[MIDDLE].tx_thread_state = TX_MUTEX_SUSP;
	threads.threadx[MIDDLE].tx_thread_suspend_control_block = &mutex;
	expect_text("PANIC: task boss: ");
	expect_mutex(&mutex);
	expect_others(0);
	crash_by_store();
}

MISHAP(threadx_outlives_its_first_thread)
{
	TRUTH;

	become_threadx();
	__builtin_memset(&threads.threadx[FIRST], 0x5a, sizeof(TX_THREAD));
	expect_text("TASK: others [may be lost");
	expect_others(1U << FIRST);
	crash_by_store();
}

static void become_zephyr(void)
{
	for (unsigned n = 0; n < TASKS; n++) {
		struct k_thread *thread = &threads.zephyr[n];
		struct saved saved;

		read_saved(&saved, &tcbs[n]);
		for (unsigned reg = 0; reg < 8; reg++)
			thread->callee_saved.r4_r11[reg] = saved.r4_r11[reg];
		thread->callee_saved.psp = (uintptr_t)saved.frame;
		thread->arch.mode_exc_return = (uint8_t)saved.exc_return;
		for (unsigned at = 0; at < sizeof(thread->name); at++)
			thread->name[at] = tcbs[n].pcTaskName[at];
		thread->base.prio = 1;
		thread->stack_info.start = (uintptr_t)tcbs[n].pxStack;
		thread->stack_info.size = 4 * (size_t)(tcbs[n].pxEndOfStack - tcbs[n].pxStack);
		thread->next_thread = n + 1 < TASKS ? thread + 1 : NULL;
	}
	_kernel.threads = _kernel.cpus[0].current = &threads.zephyr[BOSS];
	kernel_port.task = unspool_zephyr_task;
	kernel_port.title = unspool_zephyr_title;
}

MISHAP(zephyr_lists_every_thread)
{
	static struct k_mutex mutex, other;
	TRUTH;

	become_zephyr();
	mutex.owner = &threads.zephyr[LAST];
	mutex.lock_count = 1;
	mutex.owner_orig_prio = 2;
	threads.zephyr[MIDDLE].base.pended_on = &mutex;
	threads.zephyr[FIRST].base.pended_on = &other;
	threads.zephyr[MIDDLE].base.thread_state = _THREAD_PENDING;
	threads.zephyr[FIRST].base.thread_state = _THREAD_PENDING;
	threads.zephyr[NEWBORN].base.prio = -2;
	expect_text("PANIC: task boss: ");
	expect_text("TASK: first [waits for object ");
	expect_text("TASK: newborn [ready, priority -2, ");
	expect_mutex(&mutex);
	expect_others(0);
	crash_by_store();
}

MISHAP(zephyr_cycle_repeats_nothing)
{
	TRUTH;

	become_zephyr();
	threads.zephyr[SUSPENDED].next_thread = &threads.zephyr[FIRST];
	expect_text("TASK: others [may be lost");
	expect_others(1U << NEWBORN);
	crash_by_store();
}
