// SPDX-License-Identifier: MIT
/* Reports after which the system carries on. */
#include "port.h"

/*
 * An interrupt or another task may warn in the middle of a warning, and deserves its report. But
 * so may the write function, once for every piece, and that has to end.
 */
#define MAX_NESTED_WARNINGS 3

struct warning {
	struct report report;
	bool outermost;
};

static bool begin_warning(struct warning *warning)
{
	unsigned cpu = unspool_this_cpu();
	uint16_t count = (uint16_t)(unspool_cpus[cpu].warnings - COUNT_BASE);

	if (count > COUNT_LIMIT)
		count = 0;
	if (panics_of(cpu) || count > MAX_NESTED_WARNINGS)
		return false;
	unspool_cpus[cpu].warnings = (uint16_t)(COUNT_BASE + count + 1);
	warning->outermost = !count;
	unspool_report_open(&warning->report, cpu);
	return true;
}

static void end_warning(const struct warning *warning)
{
	unspool_leave_console(warning->report.cpu);
	if (warning->outermost)
		unspool_cpus[warning->report.cpu].warnings = 0;
}

void unspool_warn_at(const char *message, const struct unspool_regs *regs,
		     const struct unspool_cause *cause)
{
	struct warning warning;

	if (!begin_warning(&warning))
		return;
	message = title_for(&warning.report, message);
	unspool_report_all(&warning.report, "WARNING", message, regs, cause);
	end_warning(&warning);
}

#if CONFIG_UNSPOOL_TASKS
void unspool_trace_task(const struct unspool_task *task)
{
	struct warning warning;

	if (!begin_warning(&warning))
		return;
	unspool_report_task(&warning.report, task);
	end_warning(&warning);
}

void unspool_trace_tasks(void)
{
	struct warning warning;

	if (!begin_warning(&warning))
		return;
	unspool_report_tasks(&warning.report);
	end_warning(&warning);
}
#endif

#if CONFIG_UNSPOOL_RECORD
bool unspool_last_crash(void)
{
	struct warning warning;
	const struct unspool_writer *out = &warning.report.writer;

	if (!unspool_record_test(&unspool_port.store))
		return false;
	if (begin_warning(&warning)) {
		warning.report.tags = false;
		unspool_record_print(out, &unspool_port.store, warning.report.space);
		unspool_record_export(out, &unspool_port.store);
		end_warning(&warning);
	}
	return true;
}
#endif
