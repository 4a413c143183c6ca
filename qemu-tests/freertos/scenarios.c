// SPDX-License-Identifier: MIT
/* One task, "boss", waits until the rest have settled, and then something goes wrong. */
#include "scheduler.h"

#define STACK_WORDS 192
#define BOSS_WORDS  1024
#define GARBAGE	    0xa5

enum {
	BOSS,
	SPINNER,
	FIRST,
	MIDDLE,
	LAST,
	SUSPENDED,
	NEWBORN,
	TASKS
};

static TCB_t tcbs[TASKS];
static StackType_t stacks[TASKS - 1][STACK_WORDS] __attribute__((__aligned__(16)));
static StackType_t boss_stack[BOSS_WORDS] __attribute__((__aligned__(16)));
static const char *const titles[TASKS] = {
	"TASK: boss", "TASK: spinner",	 "TASK: first",	  "TASK: middle",
	"TASK: last", "TASK: suspended", "TASK: newborn",
};

static const struct unspool_range ram = KERNEL_RAM;
static const struct unspool_port port = {
	UNSPOOL_FREERTOS_PORT,
	.write = board_write,
	.space = { UNSPOOL_FREERTOS_SPACE, BOARD_SPACE, .readable = &ram, .readable_count = 1 },
};

static void (*mishap)(void);
static volatile unsigned spins;

/* It is only ever preempted, and with the FPU's registers if there are any. */
static TRACED void spin(void)
{
	TRUTH;

	use_fpu();
	for (;;)
		spins++;
}

/* The size of its frame is known only from the frame pointer, which the switch saved. */
static TRACED void delay(void)
{
	TRUTH;

	opaque((uintptr_t)__builtin_alloca(opaque(24)));
	sleep_in(&xDelayedTaskList2);
}

static TRACED void delay_with_fpu(void)
{
	TRUTH;

	use_fpu();
	delay();
}

static TRACED void suspend(void)
{
	TRUTH;

	sleep_in(&xSuspendedTaskList);
}

static TRACED void boss(void)
{
	TRUTH;

	for (unsigned n = FIRST; n <= SUSPENDED; n++)
		while (!spins || tcbs[n].xStateListItem.list == RUNNABLE)
			opaque(0);
	stop_ticks();
	mishap();
	kernel_next();
}

static void start(void (*function)(void))
{
	static void (*const work[TASKS])(void) = {
		boss, spin, delay, delay_with_fpu, delay, suspend, spin,
	};
	void (*halt)(void) = kernel_port.halt;

	kernel_port = port;
	kernel_port.halt = halt;
	mishap = function;
	for (unsigned n = 0; n < TASKS; n++)
		spawn(&tcbs[n], titles[n] + sizeof("TASK:"), work[n],
		      n == BOSS ? boss_stack : stacks[n - 1], n == BOSS ? BOSS_WORDS : STACK_WORDS);
	move_to(&pxReadyTasksLists[0], &tcbs[NEWBORN]);
	start_scheduler();
}

/* The body that follows runs in the boss. */
#define MISHAP(name)                          \
	static TRACED void name##_body(void); \
	SCENARIO(name)                        \
	{                                     \
		start(name##_body);           \
	}                                     \
	static TRACED void name##_body(void)

/* @lost has a bit for each task that is not to be traced. */
static void expect_others(unsigned lost)
{
	expect_no_text("TASK: boss");
	if (!lost)
		expect_no_text("lost from");
	for (unsigned n = SPINNER; n < TASKS; n++) {
		if (lost & 1U << n)
			continue;
		expect_text(titles[n]);
		expect_trace(&tcbs[n].truth, NULL);
	}
}

/* An entry with no trace still has one line, which is marked as a guess. */
static void expect_empty_entry(const char *title)
{
	expect_text(title);
	say("@trace 0 0 1 %x | \n", ~(uintptr_t)0xfff);
}

MISHAP(fault_in_a_task)
{
	TRUTH;

	expect_text("PANIC: task boss: ");
	expect_text(BOARD_CAUSE_STORE);
	expect_others(0);
	crash_by_store();
}

MISHAP(fault_in_an_interrupt)
{
	TRUTH;

	expect_others(0);
	interrupt(crash_by_store);
}

#ifdef __riscv
static void expect_interrupted_task(void)
{
	struct truth *truth = current_truth[0];

	while (!truth->entry[--truth->depth].interrupted_pc)
		continue;
	expect_trace(truth, NULL);
	kernel_next();
}

MISHAP(trace_that_ends_in_an_interrupt_loses_no_task)
{
	TRUTH;

	say("@loose\n");
	expect_text("TASK: boss");
	kernel_port.space.stub_count = 0;
	kernel_port.halt = expect_interrupted_task;
	interrupt(crash_by_store);
}
#endif

MISHAP(fault_in_the_switch)
{
	TRUTH;

	expect_others(0);
	switch_hook = crash_by_store;
	YIELD();
}

static TRACED void check_argument(void)
{
	TRUTH;

	say("@text PANIC: task boss: configASSERT failed at line %u\n", (uintptr_t)__LINE__ + 1);
	configASSERT(opaque(0));
}

static void check_stack_is_untouched(void)
{
	for (unsigned n = 0; n < BOSS_WORDS - STACK_WORDS; n++)
		CHECK(!boss_stack[n]);
	expect_trace(current_truth[0], NULL);
	kernel_next();
}

MISHAP(failed_assertion_spares_the_stack)
{
	TRUTH;

	expect_others(0);
	kernel_port.halt = check_stack_is_untouched;
	check_argument();
}

SCENARIO(failed_assertion_before_the_scheduler)
{
	TRUTH;

	kernel_port.task = port.task;
	kernel_port.title = port.title;
	kernel_port.space.readable = &ram;
	kernel_port.space.readable_count = 1;
	spawn(&tcbs[BOSS], "boss", boss, boss_stack, BOSS_WORDS);
	expect_text("PANIC: configASSERT failed");
	expect_no_text("TASK");
	configASSERT(opaque(0));
}

MISHAP(stack_overflow)
{
	TRUTH;

	expect_text("PANIC: task boss: stack overflow");
	expect_others(0);
	tcbs[BOSS].limit = boss_stack + BOSS_WORDS;
	YIELD();
}

static TRACED void bark(void)
{
	TRUTH;

	expect_trace(current_truth[0], NULL);
	unspool_warn("watchdog");
}

MISHAP(watchdog_warns_and_returns)
{
	TRUTH;

	expect_text("WARNING: task boss: watchdog");
	expect_others(0);
	interrupt(bark);
}

MISHAP(tasks_are_sure_with_the_scheduler_suspended)
{
	expect_others(0);
	uxSchedulerSuspended = true;
	unspool_trace_tasks();
}

static bool is_sure(size_t n)
{
	struct unspool_task task;

	CHECK(unspool_freertos_task(&port.space, n, &task));
	return !task.regs.unsure;
}

MISHAP(tasks_that_may_run_are_not_sure)
{
	CHECK(!is_sure(0) && !is_sure(TASKS - 2));

	/* Any ready task may be the one that runs. They come first. */
	uxSchedulerSuspended = true;
	pxCurrentTCB = (TCB_t *)BOARD_BAD_ADDRESS;
	CHECK(!is_sure(0) && !is_sure(1) && is_sure(TASKS - 1));
}

MISHAP(wild_link_loses_nothing)
{
	TRUTH;

	expect_others(0);
	tcbs[FIRST].xStateListItem.pxNext = (ListItem_t *)BOARD_BAD_ADDRESS;
	crash_by_store();
}

MISHAP(cycles_and_crossed_lists_repeat_nothing)
{
	TRUTH;

	expect_others(0);
	tcbs[MIDDLE].xStateListItem.pxNext = &tcbs[FIRST].xStateListItem;
	tcbs[SUSPENDED].xStateListItem.pxNext = &tcbs[LAST].xStateListItem;
	tcbs[NEWBORN].xStateListItem.pxPrevious = &tcbs[NEWBORN].xStateListItem;
	crash_by_store();
}

MISHAP(wiped_task_is_counted)
{
	TRUTH;

	expect_others(1U << MIDDLE);
	expect_empty_entry("TASK: (1 more, lost from the task lists)");
	__builtin_memset(&tcbs[MIDDLE], GARBAGE, sizeof(TCB_t));
	crash_by_store();
}

MISHAP(bad_contexts_are_named)
{
	TRUTH;

	expect_others(1U << FIRST | 1U << LAST);
	expect_empty_entry("TASK: first (bad saved context)");
	expect_empty_entry("TASK: ??????????? (bad saved context)");
	tcbs[FIRST].pxTopOfStack = (StackType_t *)BOARD_BAD_ADDRESS;
	__builtin_memset(stacks[LAST - 1], GARBAGE, sizeof(stacks[0]));
	__builtin_memset(tcbs[LAST].pcTaskName, GARBAGE, configMAX_TASK_NAME_LEN);
	crash_by_store();
}

static void print_record(void)
{
	struct unspool_self self;

	CHECK(unspool_record_print(&console, &kernel_port.store, unspool_self(&self)));
	expect_trace(current_truth[0], NULL);
	kernel_next();
}

MISHAP(record_holds_every_task)
{
	static uint64_t memory[64 * sizeof(uintptr_t)];
	TRUTH;

	expect_text("task boss");
	expect_others(0);
	kernel_port.store = (struct unspool_store)UNSPOOL_STORE(memory);
	kernel_port.write = NULL;
	kernel_port.halt = print_record;
	crash_by_store();
}
