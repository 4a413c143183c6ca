// SPDX-License-Identifier: MIT
/* The tasks, and the scenarios for FreeRTOS. */
#include "scenarios.h"

#define STACK_WORDS 192
#define BOSS_WORDS  1024
#define GARBAGE	    0xa5

TCB_t tcbs[TASKS];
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

void start_tasks(void (*function)(void))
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

void expect_others(unsigned lost)
{
	expect_text("TASK: boss [running, priority 1");
	if (!lost)
		expect_no_text("lost from");
	for (unsigned n = SPINNER; n < TASKS; n++) {
		if (lost & 1U << n)
			continue;
		expect_text(titles[n]);
		expect_trace(&tcbs[n].truth, NULL);
	}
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

/* The first frame is that of unspool_freertos_assert(). */
static void finish_assertion(void)
{
	expect_trace(current_truth[0], &(struct expectation){ .first_unknown = true });
	kernel_next();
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
		CHECK((uint8_t)boss_stack[n] == tskSTACK_FILL_BYTE);
	finish_assertion();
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
	kernel_port.halt = finish_assertion;
	expect_text("PANIC: configASSERT failed");
	expect_no_text("TASK");
	configASSERT(opaque(0));
}

MISHAP(stack_overflow)
{
	TRUTH;

	expect_text("PANIC: task boss: stack overflow");
	expect_others(0);
	tcbs[BOSS].pxStack = boss_stack + BOSS_WORDS - 1;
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

/* Counts the tasks that have registers, and whose frames would be sure. */
static unsigned count_sure(void)
{
	struct unspool_task task;
	unsigned count = 0;

	for (size_t n = 0;; n++) {
		unspool_regs_clear(&task.regs);
		if (!unspool_freertos_task(&port.space, n, &task))
			return count;
		count += task.regs.held && !task.regs.unsure;
	}
}

MISHAP(tasks_that_may_run_are_not_sure)
{
	CHECK(count_sure() == 0);
	uxSchedulerSuspended = true;
	CHECK(count_sure() == TASKS - 1);

	/* Any ready task may be the one that runs. */
	pxCurrentTCB = (TCB_t *)BOARD_BAD_ADDRESS;
	CHECK(count_sure() == SUSPENDED - FIRST + 1);
}

static StaticQueue_t mutex, queue;
static StaticEventGroup_t events;

static void wait_in(StaticQueue_t *object, unsigned list, unsigned task)
{
	object->xDummy3[0].xListEnd.xItemValue = portMAX_DELAY;
	object->xDummy3[1].xListEnd.xItemValue = portMAX_DELAY;
	tcbs[task].xEventListItem.list = &object->xDummy3[list];
}

void say_address(const void *pointer)
{
	unspool_put_hex(&console, (uintptr_t)pointer, 2 * sizeof(pointer));
}

/* Makes each task wait for something else, and says what its line must then hold. */
static void set_up_waits(void)
{
	mutex.pvDummy1[2] = &tcbs[BOSS];
	wait_in(&mutex, 1, FIRST);
	say("@text TASK: first [waits for mutex ");
	say_address(&mutex);
	say(" held by boss, priority 1, stack ");
	say_address(stacks[FIRST - 1]);
	say("-");
	say_address(stacks[FIRST]);
	say(", used %u of %u]\n", sizeof(stacks[0]) - 3 * sizeof(StackType_t), sizeof(stacks[0]));
	stacks[FIRST - 1][3] = 0;

	queue.uxDummy4[2] = 4;
	wait_in(&queue, 0, MIDDLE);
	say("@text TASK: middle [waits for queue ");
	say_address(&queue);
	say(",\n");

	tcbs[LAST].xEventListItem.list = &events.xDummy2;
	tcbs[LAST].xEventListItem.xItemValue = taskEVENT_LIST_ITEM_VALUE_IN_USE;
	say("@text TASK: last [waits for events ");
	say_address(&events);
	say(",\n");

	tcbs[SUSPENDED].ucNotifyState[1] = taskWAITING_NOTIFICATION;
	expect_text("TASK: suspended [waits for notification, ");
	tcbs[NEWBORN].uxPriority = 0;
	expect_text("TASK: newborn [ready, priority 0, ");
}

MISHAP(each_task_says_what_it_waits_for)
{
	TRUTH;

	expect_others(0);
	set_up_waits();
	crash_by_store();
}

static void finish_return(void)
{
	say("@trace 0 0 0 in:unspool_freertos_task_exit | complete\n");
	kernel_next();
}

/* This is what the return of a task's function does. */
MISHAP(task_that_returns_has_no_caller)
{
	expect_text("PANIC: task boss: its function returned");
	expect_others(0);
	kernel_port.halt = finish_return;
	((void (*)(void))unspool_freertos_sentinel)();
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

MISHAP(damaged_count_is_not_printed)
{
	TRUTH;

	uxCurrentNumberOfTasks = 4261281277U;
	expect_others(1U << BOSS);
	expect_text("TASK: others [may be lost from a damaged list]");
	expect_no_text("42612812");
	crash_by_store();
}

MISHAP(wiped_task_is_missed)
{
	TRUTH;

	expect_others(1U << MIDDLE);
	expect_text("TASK: others [may be lost from a damaged list]");
	__builtin_memset(&tcbs[MIDDLE], GARBAGE, sizeof(TCB_t));
	crash_by_store();
}

MISHAP(bad_contexts_are_named)
{
	TRUTH;

	expect_others(1U << FIRST | 1U << LAST);
	expect_text("TASK: first [sleeping");
	say("@text TASK: ");
	say_address(&tcbs[LAST]);
	say(" [sleeping\n@loose\n");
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
	static uint64_t memory[80 * sizeof(uintptr_t)];
	TRUTH;

	expect_text("task boss");
	expect_others(0);
	set_up_waits();
	kernel_port.store = (struct unspool_store)UNSPOOL_STORE(memory);
	kernel_port.write = NULL;
	kernel_port.halt = print_record;
	crash_by_store();
}
