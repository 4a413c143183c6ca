// SPDX-License-Identifier: MIT
/* What the panic path calls, and what FreeRTOS calls. */

/* It starts as an address that is in no code, and is no EXC_RETURN either. */
__attribute__((__used__)) unspool_addr unspool_freertos_sentinel = ~(unspool_addr)0xfff;
struct unspool_stub unspool_freertos_stubs[UNSPOOL_FREERTOS_STUBS];

/* The report's first trace has reached the running task from one of the port's handlers. */
static bool has_crossed;

/* The running task has its line, but no trace unless the first one ended in an interrupt. */
static void list_running(const TCB_t *tcb, struct unspool_task *task)
{
	task->status.state = UNSPOOL_TASK_RUNNING;
	if (!RTOS_MAY_BE_IN_SWITCH || has_crossed || !is_in_switch(tcb))
		return;
	load_context(tcb, &task->regs);
#ifdef RTOS_SWITCH_IS_A_GUESS
	task->regs.unsure = true;
#endif
}

/* The count may be what is damaged, so the report does not say how many are missing. */
static bool list_lost(const TCB_t *running, size_t listed, struct unspool_task *task)
{
	if (running && !listLIST_ITEM_CONTAINER(&running->xStateListItem))
		listed++;
	task->name = "others";
	task->status.state = UNSPOOL_TASK_LOST;
	return listed != uxCurrentNumberOfTasks;
}

bool unspool_freertos_task(const struct unspool_space *space, size_t n, struct unspool_task *task)
{
	const TCB_t *running = as_task(pxCurrentTCB), *tcb = running;
	size_t left = n - 1;
	unspool_addr state;
	const char *item;

	(void)space;
	if (!xSchedulerRunning)
		return false;
	if (!n && running) {
		list_running(running, task);
	} else if (n) {
		item = find_item(&left, &state);
		if (RTOS_MAY_BE_IN_SWITCH && !item && !unspool_panic_regs())
			has_crossed = false;
		if (!item)
			return !left && list_lost(running, n - 1, task);
		tcb = unspool_rtos_check(item - offsetof(TCB_t, xStateListItem), sizeof(*tcb));
		if (!tcb || tcb == running)
			return true;
		task->status.state = state;
		load_context(tcb, &task->regs);
		/* It may run at any moment or, if the running one is not known, be doing so. */
		task->regs.unsure = (!uxSchedulerSuspended && unspool_rtos_is_preemptible()) ||
				    (!running && state == UNSPOOL_TASK_READY);
	}
	if (tcb)
		describe_task(tcb, task);
	return true;
}

static __attribute__((__noinline__)) bool load_running(struct unspool_regs *regs)
{
	const TCB_t *tcb = as_task(pxCurrentTCB);
	bool loaded = tcb && load_context(tcb, regs);

	if (RTOS_MAY_BE_IN_SWITCH)
		has_crossed = loaded;
	return loaded;
}

/* The port's handlers have no true CFI. Before they call anything, they save the running task. */
static bool cross_switch(void *context, const struct unspool_cursor *cursor,
			 struct unspool_regs *caller)
{
	(void)context;
	return !cursor->regs.interrupted && load_running(caller);
}

static __attribute__((__noinline__)) void declare_switches(void)
{
	for (size_t n = 0; n < UNSPOOL_FREERTOS_STUBS; n++) {
		unspool_freertos_stubs[n].unwind = cross_switch;
		unspool_freertos_stubs[n].range.end = 0;
	}
	if (!unspool_port.execute_only)
		find_switches(unspool_freertos_stubs);
}

const char *unspool_freertos_title(const struct unspool_space *space, const char *message)
{
	const TCB_t *running = as_task(pxCurrentTCB);

	(void)space;
	/* The stubs hold pointers to code, in RAM that the crash may have damaged. */
	declare_switches();
	return xSchedulerRunning && running ? unspool_rtos_title(name_of(running), message)
					    : message;
}

void unspool_freertos_start(void)
{
	learn_layout();
	declare_switches();
}

__attribute__((__noinline__)) void unspool_freertos_assert(unsigned line)
{
	unspool_freertos_panic(unspool_rtos_line("configASSERT failed at line ", line));
	UNSPOOL_KEEP_FRAME();
}

#if configCHECK_FOR_STACK_OVERFLOW && !defined(UNSPOOL_FREERTOS_NO_OVERFLOW_HOOK)
/*
 * The kernel looks for an overflow just after it has saved the task. This is not weak, or it could
 * lose without a word to the empty hook in a vendor's template.
 */
void vApplicationStackOverflowHook(TaskHandle_t task, char *name)
{
	struct unspool_regs regs;

	(void)task, (void)name;
	if (!load_running(&regs))
		unspool_freertos_panic("stack overflow");
	unspool_regs_set_overflowed(&regs);
	unspool_panic_at("stack overflow", &regs, NULL);
}
#endif
