/* SPDX-License-Identifier: MIT */
/*
 * A small preemptive scheduler that stands in for FreeRTOS. It has the names that port/freertos
 * looks for, and saves a task as one of FreeRTOS's ports does: see each context.h.
 */
#ifndef SCHEDULER_H
#define SCHEDULER_H

#include "kernel.h"

#define configMAX_PRIORITIES	3
#define configMAX_TASK_NAME_LEN 12
#define INCLUDE_vTaskSuspend	1
#define INCLUDE_vTaskDelete	1

#define configUSE_TASK_NOTIFICATIONS	 1
#define taskWAITING_NOTIFICATION	 1
#define taskEVENT_LIST_ITEM_VALUE_IN_USE 0x80000000U
#define tskSET_NEW_STACKS_TO_KNOWN_VALUE 1
#define tskSTACK_FILL_BYTE		 0xa5U
#define portMAX_DELAY			 0xffffffffU

#include <unspool/freertos.h>

#include "context.h"

typedef uintptr_t StackType_t, UBaseType_t;
typedef void (*TaskFunction_t)(void *);

/* A ring, whose head is an item too. */
typedef struct item {
	uint32_t xItemValue;
	struct item *pxNext, *pxPrevious;
	void *pvOwner, *list;
} ListItem_t;

typedef struct {
	ListItem_t xListEnd;
} List_t;

typedef struct {
	void *pvDummy1[4];
	List_t xDummy3[2];
	UBaseType_t uxDummy4[3];
	uintptr_t rest[4];
} StaticQueue_t;

typedef struct {
	uint32_t bits;
	List_t xDummy2;
} StaticEventGroup_t;

#define listLIST_ITEM_CONTAINER(item) ((item)->list)

typedef struct {
	StackType_t *volatile pxTopOfStack;
	ListItem_t xStateListItem, xEventListItem;
	char pcTaskName[configMAX_TASK_NAME_LEN];
	StackType_t *pxStack, *pxEndOfStack;
	UBaseType_t uxPriority;
	uint8_t ucNotifyState[2];
	void (*run)(void);
	struct truth truth;
} TCB_t, *TaskHandle_t;

extern TCB_t *volatile pxCurrentTCB;
extern List_t pxReadyTasksLists[configMAX_PRIORITIES], xDelayedTaskList1, xDelayedTaskList2,
	xSuspendedTaskList, xTasksWaitingTermination, xPendingReadyList;
extern volatile UBaseType_t uxSchedulerSuspended, uxCurrentNumberOfTasks;

/* Only tasks in this list run. They take turns at each tick. */
#define RUNNABLE (&pxReadyTasksLists[1])

/* Called inside the next task switch. */
extern void (*volatile switch_hook)(void);

void spawn(TCB_t *task, const char *name, void (*run)(void), StackType_t *stack, size_t words);
void move_to(List_t *list, TCB_t *task);
NORETURN void start_scheduler(void);

/* Moves the running task to @list for good. */
void sleep_in(List_t *list);

/* Between the scheduler and a context.c. */
void vTaskSwitchContext(void);
void vApplicationStackOverflowHook(TaskHandle_t task, char *name);
uintptr_t saved_pc(const TCB_t *task);
NORETURN void run_first_task(void);
void stop_ticks(void);
void interrupt(void (*handler)(void));

#endif
