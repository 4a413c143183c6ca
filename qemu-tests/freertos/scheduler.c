// SPDX-License-Identifier: MIT
#include "scheduler.h"

__attribute__((__used__)) TCB_t *volatile pxCurrentTCB;
List_t pxReadyTasksLists[configMAX_PRIORITIES], xDelayedTaskList1, xDelayedTaskList2,
	xSuspendedTaskList, xTasksWaitingTermination, xPendingReadyList;
volatile UBaseType_t uxSchedulerSuspended, uxCurrentNumberOfTasks;
void (*volatile switch_hook)(void);

static volatile UBaseType_t xSchedulerRunning;

void move_to(List_t *list, TCB_t *task)
{
	ListItem_t *item = &task->xStateListItem, *head = &list->xListEnd;

	if (item->list) {
		item->pxPrevious->pxNext = item->pxNext;
		item->pxNext->pxPrevious = item->pxPrevious;
	}
	if (!head->pxNext)
		head->pxNext = head->pxPrevious = head;
	item->list = list;
	item->pxNext = head;
	item->pxPrevious = head->pxPrevious;
	head->pxPrevious->pxNext = item;
	head->pxPrevious = item;
}

static TRACED void task_main(void *argument)
{
	TCB_t *task = argument;

	task->truth.depth = 0;
	TRUTH;

	task->truth.entry[0].return_address = 0;
	task->run();
}

void spawn(TCB_t *task, const char *name, void (*run)(void), StackType_t *stack, size_t words)
{
	for (size_t n = 0; name[n]; n++)
		task->pcTaskName[n] = name[n];
	task->xStateListItem.pvOwner = task->xEventListItem.pvOwner = task;
	__builtin_memset(stack, tskSTACK_FILL_BYTE, words * sizeof(*stack));
	task->pxStack = stack;
	task->pxEndOfStack = stack + words - 1;
	task->uxPriority = 1;
	task->run = run;
	task->truth.entry[0].function = "task_main";
	task->truth.depth = 1;
	task->pxTopOfStack = NEW_CONTEXT(stack, stack + words, task_main, task);
	move_to(RUNNABLE, task);
	uxCurrentNumberOfTasks++;
}

static void choose_task(void)
{
	TCB_t *next = RUNNABLE->xListEnd.pxNext->pvOwner;

	move_to(RUNNABLE, next);
	pxCurrentTCB = next;
	current_truth[0] = &next->truth;
}

void start_scheduler(void)
{
	choose_task();
	FREERTOS_TASKS_C_ADDITIONS_INIT();
	xSchedulerRunning = true;
	run_first_task();
}

TRACED void sleep_in(List_t *list)
{
	TRUTH;

	uxSchedulerSuspended = true;
	move_to(list, pxCurrentTCB);
	opaque(0);
	uxSchedulerSuspended = false;
	for (;;)
		YIELD();
}

__attribute__((__used__)) TRACED void vTaskSwitchContext(void)
{
	TCB_t *task = pxCurrentTCB;

	if (task->pxTopOfStack < task->pxStack)
		vApplicationStackOverflowHook(task, task->pcTaskName);
	TRUTH_TRAP(saved_pc(task));

	if (switch_hook)
		switch_hook();
	if (!uxSchedulerSuspended)
		choose_task();
}

#include "freertos_tasks_c_additions.h"
