// SPDX-License-Identifier: MIT
/* The parts of a report, and the writer that carries them to the port. */
#include "port.h"

/* A damaged task list may be a cycle. */
#define MAX_PRINTED_TASKS 65536

/* The report that had the console last may have been cut off in the middle of a line. */
static volatile uint8_t line_open;

static void put_cpu(struct report *report, const char *before)
{
	unspool_put(&report->writer, before);
	unspool_put_decimal(&report->writer, report->cpu);
}

static void write_piece(void *context, const char *text, size_t size)
{
	struct report *report = context;

	if (!size || !unspool_port.write)
		return;

	unspool_take_console(report->cpu);
	if (CONFIG_UNSPOOL_SMP && report->tags && !report->tagged) {
		report->tagged = true;
		put_cpu(report, "[cpu");
		unspool_put(&report->writer, "]");
	}

	line_open = true;
	unspool_port.write(text, size);
	if (text[size - 1] == '\n') {
		report->tagged = false;
		line_open = false;
		if (report->feeds && unspool_port.feed_watchdog)
			unspool_port.feed_watchdog();
	}
}

void unspool_report_open_brief(struct report *report, unsigned cpu)
{
	report->writer.write = write_piece;
	report->writer.context = report;
	report->cpu = cpu;
	report->tags = CONFIG_UNSPOOL_SMP && unspool_port.cpu;
	report->tagged = false;
	report->feeds = true;
#if CONFIG_UNSPOOL_HOOKS
	report->named_count = 0;
#endif
	unspool_take_console(cpu);
}

void unspool_report_title(struct report *report, const char *kind, const char *message,
			  const struct unspool_cause *cause)
{
	const struct unspool_writer *out = &report->writer;

	report->tagged = true;
	if (line_open)
		unspool_put(out, "\n");
	report->tagged = true;
	unspool_put(out, kind);
	if (CONFIG_UNSPOOL_SMP && report->tags)
		put_cpu(report, " cpu");
	if (message) {
		unspool_put(out, ": ");
		unspool_put_untrusted(out, message);
	}
	if (cause) {
		unspool_put(out, ": ");
		unspool_print_cause(out, cause);
	}
	unspool_put(out, "\n");
}

#if CONFIG_UNSPOOL_HOOKS
static void name_module(struct report *report, const struct unspool_module *module)
{
	unsigned n;

	for (n = 0; n < report->named_count && n < REMEMBERED_MODULES; n++)
		if (report->named[n] == module)
			return;
	report->named[report->named_count++ % REMEMBERED_MODULES] = module;
	unspool_print_module(&report->writer, module);
}

/* Only a second walk can say which modules the frames were in. */
static NOINLINE void name_modules_seen(struct report *report, const struct unspool_regs *regs)
{
	struct unspool_cursor cursor;
	struct unspool_frame frame;

	unspool_start(&cursor, report->space, regs, &unspool_port.options);
	while (unspool_next(&cursor, &frame)) {
		unspool_take_console(report->cpu);
		if (frame.module)
			name_module(report, frame.module);
	}
}

static void name_modules(struct report *report, const struct unspool_regs *regs)
{
	if (report->space->module_count == 1 && !report->space->find_module)
		name_module(report, report->space->modules);
	else
		name_modules_seen(report, regs);
}
#else
static void name_modules(struct report *report, const struct unspool_regs *regs)
{
	size_t n;

	(void)regs;
	for (n = 0; n < report->space->module_count; n++)
		unspool_print_module(&report->writer, &report->space->modules[n]);
}
#endif

void unspool_report_trace(struct report *report, const struct unspool_regs *regs)
{
#if CONFIG_UNSPOOL_MARKUP
	if (unspool_port.markup) {
		unspool_print_markup(&report->writer, report->space, regs, &unspool_port.options);
		return;
	}
#endif
	unspool_print(&report->writer, report->space, regs, &unspool_port.options);
	name_modules(report, regs);
}

#if CONFIG_UNSPOOL_TASKS
void unspool_report_task(struct report *report, const struct unspool_task *task)
{
	unspool_report_title(report, "TASK", task->name, NULL);
	unspool_report_trace(report, &task->regs);
}

NOINLINE void unspool_report_tasks(struct report *report)
{
	struct unspool_task task;
	unspool_addr pc;
	size_t n;

	for (n = 0; unspool_port.task && n < MAX_PRINTED_TASKS; n++) {
		task.name = NULL;
		unspool_regs_clear(&task.regs);
		if (!unspool_port.task(report->space, n, &task))
			break;
		if (unspool_regs_get(&task.regs, UNSPOOL_REG_PC, &pc))
			unspool_report_task(report, &task);
	}
}
#endif

void unspool_report_all(struct report *report, const char *kind, const char *message,
			const struct unspool_regs *regs, const struct unspool_cause *cause)
{
	unspool_report_title(report, kind, message, cause);
	unspool_print_regs(&report->writer, regs);
	unspool_report_trace(report, regs);
#if CONFIG_UNSPOOL_TASKS
	unspool_report_tasks(report);
#endif
}
