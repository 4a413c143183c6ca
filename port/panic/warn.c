// SPDX-License-Identifier: MIT
/* Reports after which the system carries on. They run on their caller's stack. */
#include "port.h"

#if HAS_WARNINGS || HAS_REPLAY
/*
 * An interrupt or another task may warn in the middle of a warning, and deserves its report. But
 * so may the write function, once for every piece, and that has to end.
 */
#define MAX_NESTED_WARNINGS 3

struct warning {
	struct report report;
	unsigned cpu;
	bool outermost;
};

static bool begin_warning(struct warning *warning)
{
	unsigned cpu = this_cpu();
	uint16_t count = (uint16_t)(unspool_cpus[cpu].warnings - COUNT_BASE);

	if (count > COUNT_LIMIT)
		count = 0;
	if (stage_of(cpu) || count > MAX_NESTED_WARNINGS)
		return false;
	unspool_cpus[cpu].warnings = (uint16_t)(COUNT_BASE + count + 1);
	warning->cpu = cpu;
	warning->outermost = !count;
	open_report(&warning->report, cpu);
	return true;
}

static void end_warning(const struct warning *warning)
{
	leave_console(warning->cpu);
	if (warning->outermost)
		unspool_cpus[warning->cpu].warnings = 0;
}

UNSPOOL_API void unspool_warn_at(const char *message, const struct unspool_regs *regs,
				 const struct unspool_cause *cause)
{
	struct warning warning;

	if (!begin_warning(&warning))
		return;
	report_context(&warning.report, "WARNING", title_for(warning.report.space, message), regs,
		       cause);
	if (PORT_HAS(task))
		report_tasks(&warning.report);
	end_warning(&warning);
}

UNSPOOL_API void unspool_trace_task(const struct unspool_task *task)
{
	struct warning warning;

	if (!begin_warning(&warning))
		return;
	report_task(&warning.report, task);
	end_warning(&warning);
}

UNSPOOL_API void unspool_trace_tasks(void)
{
	struct warning warning;

	if (!begin_warning(&warning))
		return;
	if (PORT_HAS(task))
		report_tasks(&warning.report);
	end_warning(&warning);
}

UNSPOOL_API bool unspool_last_crash(void)
{
	struct warning warning;

	if (!unspool_record_test(&unspool_port.store))
		return false;
	if (HAS_CONSOLE && begin_warning(&warning)) {
		untag_console(&warning.report.console);
		unspool_record_print(warning.report.out, &unspool_port.store, warning.report.space);
		unspool_record_export(warning.report.out, &unspool_port.store);
		end_warning(&warning);
	}
	return true;
}
#endif
