// SPDX-License-Identifier: MIT
/* The parts of a report. */
#include "port.h"

#define PORT_OPTIONS (HAS_OPTIONS ? &unspool_port.options : NULL)

INTERNAL void open_report(struct report *report, unsigned cpu)
{
	report->out = open_console(&report->console, cpu);
	report->space = open_space(&report->room);
#if HAS_OTHER_MODULES
	report->named_count = 0;
#elif HAS_TASKS
	report->named = false;
#endif
}

#if HAS_OTHER_MODULES
static void name_module(struct report *report, const struct unspool_module *module)
{
	for (unsigned n = 0; n < report->named_count && n < REMEMBERED_MODULES; n++)
		if (report->named[n] == module)
			return;
	report->named[report->named_count++ % REMEMBERED_MODULES] = module;
	unspool_print_module(report->out, module);
}

/* Only a second walk can say which modules the frames were in. */
static NOINLINE void name_modules(struct report *report, const struct unspool_regs *regs)
{
	struct unspool_cursor cursor;
	struct unspool_frame frame;

	if (report->space->module_count == 1 && !report->space->find_module) {
		name_module(report, report->space->modules);
		return;
	}
	unspool_start(&cursor, report->space, regs, PORT_OPTIONS);
	while (unspool_next(&cursor, &frame)) {
		take_console(this_cpu());
		if (frame.module)
			name_module(report, frame.module);
	}
}
#else
static void name_modules(struct report *report, const struct unspool_regs *regs)
{
	(void)regs;
#if HAS_TASKS
	if (report->named)
		return;
	report->named = true;
#endif
#if ONE_IMAGE
	unspool_print_module(report->out, OWN_MODULE);
#else
	unspool_print_module(report->out, report->space->modules);
#endif
}
#endif

static void report_trace(struct report *report, const struct unspool_regs *regs)
{
	if (PORT_HAS(markup)) {
		unspool_print_markup(report->out, report->space, regs, PORT_OPTIONS);
		return;
	}
	unspool_print(report->out, report->space, regs, PORT_OPTIONS);
	name_modules(report, regs);
}

INTERNAL void report_context(struct report *report, const char *kind, const char *message,
			     const struct unspool_regs *regs, const struct unspool_cause *cause)
{
	put_title(report->out, kind, message, cause);
	unspool_print_regs(report->out, regs);
	report_trace(report, regs);
}

INTERNAL void report_task(struct report *report, const struct unspool_task *task)
{
	put_title(report->out, "TASK", task->name, NULL);
	report_trace(report, &task->regs);
}

INTERNAL NOINLINE void report_tasks(struct report *report)
{
	struct unspool_task task;

	for (size_t n = 0; next_task(report->space, unspool_port.task, &n, &task);) {
		if (!HAS_RTOS || !task.status.state) {
			report_task(report, &task);
			continue;
		}
		put_untrusted(report->out, "TASK: ", task.name ? task.name : "");
		put_task_status(report->out, &task.status);
		put_newline(report->out);
		if (task.regs.held)
			report_trace(report, &task.regs);
	}
}
