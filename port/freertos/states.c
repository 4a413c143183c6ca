// SPDX-License-Identifier: MIT
/* Where FreeRTOS keeps its tasks, and what each of them is waiting for. */

#define RTOS_FILL	  (tskSTACK_FILL_BYTE * 0x01010101U)
#define RTOS_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Every task is in one of these or in a ready list, whatever else it waits on. */
static const struct {
	const List_t *list;
	uint8_t state;
} waiting_lists[] = {
	{ &xDelayedTaskList1, UNSPOOL_TASK_SLEEPING },
	{ &xDelayedTaskList2, UNSPOOL_TASK_SLEEPING },
#if INCLUDE_vTaskSuspend
	{ &xSuspendedTaskList, UNSPOOL_TASK_SUSPENDED },
#endif
#if INCLUDE_vTaskDelete
	{ &xTasksWaitingTermination, UNSPOOL_TASK_ENDED },
#endif
};

/* A TCB is known by the pointers to itself in its list items. */
static __attribute__((__noinline__)) const TCB_t *as_task(const void *pointer)
{
	const TCB_t *tcb = unspool_rtos_check(pointer, sizeof(*tcb));

	return tcb && (tcb->xEventListItem.pvOwner == tcb || tcb->xStateListItem.pvOwner == tcb)
		       ? tcb
		       : NULL;
}

static const char *name_of(const TCB_t *tcb)
{
	return unspool_rtos_name(tcb, tcb->pcTaskName, sizeof(tcb->pcTaskName));
}

/* Returns the item of task @n in the lists, or else takes the number of tasks from @n. */
static const void *find_item(size_t *n, unspool_addr *state)
{
	const void *item = NULL;

	for (size_t i = 0; !item && i < configMAX_PRIORITIES + RTOS_COUNT(waiting_lists); i++) {
		const List_t *list;

		if (i < configMAX_PRIORITIES) {
			list = &pxReadyTasksLists[configMAX_PRIORITIES - 1 - i];
			*state = UNSPOOL_TASK_READY;
		} else {
			list = waiting_lists[i - configMAX_PRIORITIES].list;
			*state = waiting_lists[i - configMAX_PRIORITIES].state;
		}
		item = unspool_rtos_ring(&list->xListEnd, offsetof(ListItem_t, pxNext), n);
	}
	return item;
}

/*
 * Queue_t is private to queue.c, but StaticQueue_t has its layout:
 *
 *	pvDummy1	the storage, which is NULL in a mutex; where to write; a mutex's holder
 *	xDummy3		the lists of senders and of receivers
 *	uxDummy4	the number of items, the length, and the size of an item
 */
static void describe_queue(const List_t *list, struct unspool_task_status *status)
{
	const StaticQueue_t *queue;
	const TCB_t *holder;

	if (!unspool_rtos_check(list, 2 * sizeof(*list)))
		return;
	/* Only the senders' list has another after it. */
	if (list[1].xListEnd.xItemValue != portMAX_DELAY)
		list--;
	queue = unspool_rtos_check((const char *)list - offsetof(StaticQueue_t, xDummy3),
				   sizeof(*queue));
	if (!queue)
		return;
	status->object = (unspool_addr)queue;
	if (queue->uxDummy4[2]) {
		status->state = UNSPOOL_TASK_WAITS_QUEUE;
	} else if (queue->pvDummy1[0]) {
		status->state = UNSPOOL_TASK_WAITS_SEMAPHORE;
	} else {
		status->state = UNSPOOL_TASK_WAITS_MUTEX;
		holder = as_task(queue->pvDummy1[2]);
		if (holder)
			status->owner = name_of(holder);
	}
}

/* A task that waits with no time-out is in the list of suspended ones. */
static void describe_wait(const TCB_t *tcb, struct unspool_task_status *status)
{
	const List_t *list = listLIST_ITEM_CONTAINER(&tcb->xEventListItem);

#if configUSE_TASK_NOTIFICATIONS
	for (size_t n = 0; n < sizeof(tcb->ucNotifyState); n++)
		if (((const volatile uint8_t *)&tcb->ucNotifyState)[n] == taskWAITING_NOTIFICATION)
			status->state = UNSPOOL_TASK_WAITS_NOTIFICATION;
#endif
	if (!list)
		return;
	if (list == &xPendingReadyList) {
		status->state = UNSPOOL_TASK_READY;
	} else if (tcb->xEventListItem.xItemValue & taskEVENT_LIST_ITEM_VALUE_IN_USE) {
		status->state = UNSPOOL_TASK_WAITS_EVENTS;
		status->object = (unspool_addr)list - offsetof(StaticEventGroup_t, xDummy2);
	} else {
		status->state = UNSPOOL_TASK_WAITS;
		describe_queue(list, status);
	}
}

static void describe_task(const TCB_t *tcb, struct unspool_task *task)
{
	task->name = name_of(tcb);
	task->status.priority = tcb->uxPriority;
	if (task->status.state == UNSPOOL_TASK_SUSPENDED ||
	    task->status.state == UNSPOOL_TASK_SLEEPING)
		describe_wait(tcb, &task->status);
#if configRECORD_STACK_HIGH_ADDRESS
	unspool_rtos_stack(task, tcb->pxStack,
			   (unspool_addr)(tcb->pxEndOfStack + 1) - (unspool_addr)tcb->pxStack,
			   tskSET_NEW_STACKS_TO_KNOWN_VALUE ? RTOS_FILL : 0);
#endif
}
