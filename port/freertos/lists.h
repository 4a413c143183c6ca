/* SPDX-License-Identifier: MIT */
/* Finding tasks in lists that may be damaged, or half-way through a change. */

#define RTOS_TCB_FIELD(tcb, field) ((tcb) + offsetof(TCB_t, field))

/* Every task is in one of these or in a ready list, whatever else it waits on. */
static const List_t *const waiting_lists[] = {
	&xDelayedTaskList1,
	&xDelayedTaskList2,
#if INCLUDE_vTaskSuspend
	&xSuspendedTaskList,
#endif
#if INCLUDE_vTaskDelete
	&xTasksWaitingTermination,
#endif
};

struct task_search {
	const struct unspool_space *space;
	unspool_addr running; /* this one is passed over */
	size_t wanted, passed;
	unspool_addr tcb;
	bool ready;
};

/* A TCB is known by the pointer to itself in its list item. */
static bool read_item(const struct unspool_space *space, unspool_addr tcb, ListItem_t *item)
{
	return unspool_read(space, RTOS_TCB_FIELD(tcb, xStateListItem), item, sizeof(*item)) &&
	       (unspool_addr)item->pvOwner == tcb;
}

/*
 * Follows @list in one direction until it finds the task, meets damage or comes to @stop, and
 * returns the last item passed. Each must point back to the one before, so none is met twice.
 */
static unspool_addr follow_list(struct task_search *search, const List_t *list, bool forwards,
				unspool_addr stop)
{
	const void *link = forwards ? &list->xListEnd.pxNext : &list->xListEnd.pxPrevious;
	unspool_addr last = (unspool_addr)&list->xListEnd, at;
	ListItem_t item;

	if (!read_word(search->space, (unspool_addr)link, &at))
		return last;
	while (!search->tcb && at != stop && at != (unspool_addr)&list->xListEnd) {
		unspool_addr tcb = at - offsetof(TCB_t, xStateListItem);

		if (!read_item(search->space, tcb, &item) ||
		    (const void *)listLIST_ITEM_CONTAINER(&item) != list ||
		    (unspool_addr)(forwards ? item.pxPrevious : item.pxNext) != last)
			break;
		if (tcb != search->running && search->passed++ == search->wanted)
			search->tcb = tcb;
		last = at;
		at = (unspool_addr)(forwards ? item.pxNext : item.pxPrevious);
	}
	return last;
}

/* What lies beyond a break is reached from the other end. */
static bool search_list(struct task_search *search, const List_t *list)
{
	follow_list(search, list, false, follow_list(search, list, true, 0));
	return search->tcb != 0;
}

/* If there is no task numbered @search->wanted, @search->passed is how many there are. */
static bool search_tasks(struct task_search *search)
{
	size_t n;

	search->passed = 0;
	search->tcb = 0;
	search->ready = true;
	for (n = configMAX_PRIORITIES; n--;)
		if (search_list(search, &pxReadyTasksLists[n]))
			return true;

	search->ready = false;
	for (n = 0; n < sizeof(waiting_lists) / sizeof(waiting_lists[0]); n++)
		if (search_list(search, waiting_lists[n]))
			return true;
	return false;
}

static bool has_started(const struct unspool_space *space)
{
	unspool_addr started;

	return read_word(space, (unspool_addr)&xSchedulerRunning, &started) && started;
}

/* Zero if the kernel's pointer does not lead to a TCB. */
static unspool_addr running_task(const struct unspool_space *space)
{
	unspool_addr tcb, owner;
	ListItem_t item;

	if (!read_word(space, (unspool_addr)&pxCurrentTCB, &tcb))
		return 0;
	if (read_word(space, RTOS_TCB_FIELD(tcb, xEventListItem.pvOwner), &owner) && owner == tcb)
		return tcb;
	return read_item(space, tcb, &item) ? tcb : 0;
}

static bool load_task(const struct unspool_space *space, unspool_addr tcb,
		      struct unspool_regs *regs)
{
	unspool_addr sp;

	return tcb && read_word(space, RTOS_TCB_FIELD(tcb, pxTopOfStack), &sp) &&
	       load_context(space, sp, regs);
}
