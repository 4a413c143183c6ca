/* SPDX-License-Identifier: MIT */
/* What the panic path calls, and what FreeRTOS calls. */

#define RTOS_TITLE_SIZE (configMAX_TASK_NAME_LEN + 80)
#define RTOS_NO_ADDRESS (~(unspool_addr)0xfff) /* in no code, and no EXC_RETURN either */

_Static_assert(sizeof(struct unspool_regs) <= RTOS_REGS_ROOM, "the entry code needs more room");
_Static_assert(sizeof(UBaseType_t) == sizeof(unspool_addr), "counters are read as words");

__attribute__((__used__)) unspool_addr unspool_freertos_sentinel = RTOS_NO_ADDRESS;
struct unspool_stub unspool_freertos_stubs[UNSPOOL_FREERTOS_STUBS];

static const char stack_overflow[] = "stack overflow";

/* The report's first trace has reached the running task from one of the port's handlers. */
static bool has_crossed;

/* A string that is being made in a buffer. What does not fit is dropped. */
struct line {
	struct unspool_writer writer;
	char *at, *last;
};

static void add_to_line(void *context, const char *text, size_t size)
{
	struct line *line = context;

	while (size-- && line->at != line->last)
		*line->at++ = *text++;
	*line->at = 0;
}

static const struct unspool_writer *begin_line(struct line *line, char *buffer, size_t size)
{
	line->writer.write = add_to_line;
	line->writer.context = line;
	line->at = buffer;
	line->last = buffer + size - 1;
	*buffer = 0;
	return &line->writer;
}

static void put_task_name(const struct unspool_writer *out, const struct unspool_space *space,
			  unspool_addr tcb)
{
	char name[configMAX_TASK_NAME_LEN];

	if (tcb && unspool_read(space, RTOS_TCB_FIELD(tcb, pcTaskName), name, sizeof(name)) &&
	    name[0]) {
		name[sizeof(name) - 1] = 0;
		unspool_put_untrusted(out, name);
	} else if (tcb) {
		unspool_put(out, "at 0x");
		unspool_put_hex(out, tcb, 1);
	} else {
		unspool_put(out, "unknown");
	}
}

/* A task needs a PC to be listed at all. */
static void give_no_trace(struct unspool_regs *regs)
{
	unspool_regs_clear(regs);
	unspool_regs_set_pc(regs, RTOS_NO_ADDRESS, false);
	unspool_regs_set(regs, UNSPOOL_REG_SP, 0);
	regs->unsure = true;
}

static void describe_task(const struct unspool_writer *out, const struct task_search *search,
			  struct unspool_regs *regs)
{
	unspool_addr suspended = 0;

	put_task_name(out, search->space, search->tcb);
	if (!load_task(search->space, search->tcb, regs)) {
		unspool_put(out, " (bad saved context)");
		give_no_trace(regs);
		return;
	}

	/* What a task saved is stale once it runs: it may do so at any moment, or be doing so. */
	read_word(search->space, (unspool_addr)&uxSchedulerSuspended, &suspended);
	regs->unsure = (!suspended && can_be_preempted()) || (search->ready && !search->running);
}

static bool describe_missing(const struct unspool_writer *out, const struct task_search *search,
			     struct unspool_regs *regs)
{
	size_t found = search->passed + (search->running != 0);
	unspool_addr count;

	if (!read_word(search->space, (unspool_addr)&uxCurrentNumberOfTasks, &count)) {
		unspool_put(out, "(none: put the kernel's RAM in space.readable)");
	} else if (count > found && has_started(search->space)) {
		unspool_put(out, "(");
		unspool_put_decimal(out, count - found);
		unspool_put(out, " more, lost from the task lists)");
	} else {
		return false;
	}
	give_no_trace(regs);
	return true;
}

/* A watchdog is about the running task, so a trace that ends in the interrupt must not lose it. */
static bool is_running_task_unseen(const struct task_search *search)
{
	unspool_addr sp;

	return !has_crossed && search->running && has_started(search->space) &&
	       read_word(search->space, RTOS_TCB_FIELD(search->running, pxTopOfStack), &sp) &&
	       is_in_handler(sp);
}

bool unspool_freertos_task(const struct unspool_space *space, size_t n, struct unspool_task *task)
{
	static char name[configMAX_TASK_NAME_LEN + 48];
	struct line line;
	const struct unspool_writer *out = begin_line(&line, name, sizeof(name));
	struct task_search search;

	task->name = name;
	search.space = space;
	search.running = running_task(space);
	if (is_running_task_unseen(&search) && !n--) {
		search.tcb = search.running;
		search.ready = true;
		describe_task(out, &search, &task->regs);
#ifdef RTOS_HANDLER_IS_A_GUESS
		task->regs.unsure = true;
#endif
		return true;
	}

	search.wanted = n;
	search.passed = 0;
	if (!has_started(space) || !search_tasks(&search))
		return n == search.passed && describe_missing(out, &search, &task->regs);
	describe_task(out, &search, &task->regs);
	return true;
}

/* The port's handlers have no true CFI. Before they call anything, they save the running task. */
static bool cross_handler(void *context, const struct unspool_cursor *cursor,
			  struct unspool_regs *caller)
{
	(void)context;
	has_crossed = !cursor->regs.interrupted &&
		      load_task(cursor->space, running_task(cursor->space), caller);
	return has_crossed;
}

static void declare_handlers(const struct unspool_space *space)
{
	size_t n;

	for (n = 0; n < UNSPOOL_FREERTOS_STUBS; n++) {
		struct unspool_stub *stub = &unspool_freertos_stubs[n];

		stub->unwind = cross_handler;
		stub->range.start = stub->range.end = 0;
		if (switch_handlers[n])
			find_calls(space, (unspool_addr)switch_handlers[n], &stub->range);
	}
}

const char *unspool_freertos_title(const struct unspool_space *space, const char *message)
{
	static char title[RTOS_TITLE_SIZE];
	struct line line;
	const struct unspool_writer *out = begin_line(&line, title, sizeof(title));

	/* The stubs hold pointers to code, in RAM that the crash may have damaged. */
	declare_handlers(space);
	has_crossed = message == stack_overflow;

	if (!has_started(space))
		return message;
	unspool_put(out, "task ");
	put_task_name(out, space, running_task(space));
	if (message) {
		unspool_put(out, ": ");
		unspool_put_untrusted(out, message);
	}
	/* The end of a long message matters more than the name. */
	return line.at == line.last ? message : title;
}

static __attribute__((__noinline__)) void probe_port(void)
{
	volatile StackType_t scratch[RTOS_PROBE_WORDS] __attribute__((__aligned__(16)));
	size_t n;

	for (n = 0; n < RTOS_PROBE_WORDS; n++)
		scratch[n] = 0;
	learn_layout((StackType_t *)(unspool_addr)scratch);
}

void unspool_freertos_start(void)
{
	struct unspool_self self;

	probe_port();
	declare_handlers(unspool_self(&self));
}

__attribute__((__used__)) void unspool_freertos_stop(struct unspool_regs *regs,
						     const struct stop_request *request)
{
	/* A fault in the report starts again from the top of this stack. */
	static char text[sizeof("configASSERT failed at line 4294967295")];
	struct line line;
	const struct unspool_writer *out = begin_line(&line, text, sizeof(text));
	const struct unspool_space *space = &unspool_port.space;
	struct unspool_regs overflowed;

	/* The kernel looks for an overflow just after it has saved the task. */
	if (request->message == stack_overflow &&
	    load_task(space, running_task(space), &overflowed))
		unspool_panic_at(stack_overflow, &overflowed, NULL);

	unspool_put(out, "configASSERT failed at line ");
	unspool_put_decimal(out, request->line);
	unspool_regs_set(regs, UNSPOOL_REG_SP, request->sp);
	unspool_regs_set_pc(regs, request->pc, false);
	unspool_panic_at(request->message ? request->message : text, regs, NULL);
}

#if configCHECK_FOR_STACK_OVERFLOW && !defined(UNSPOOL_FREERTOS_NO_OVERFLOW_HOOK)
/* Not weak, or it could lose without a word to the empty hook in a vendor's template. */
void vApplicationStackOverflowHook(TaskHandle_t task, char *name)
{
	(void)task, (void)name;
	for (;;)
		unspool_freertos_panic(stack_overflow);
}
#endif
