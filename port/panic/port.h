/* SPDX-License-Identifier: MIT */
/* What the files of the panic path share. */
#ifndef UNSPOOL_PORT_PORT_H
#define UNSPOOL_PORT_PORT_H

#include <unspool/panic.h>

#include "../../core/base/base.h"

/* The options of Kconfig, with defaults as in core/base/config.h. */
#ifndef CONFIG_UNSPOOL_SMP
#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define CONFIG_UNSPOOL_SMP 0
#else
#define CONFIG_UNSPOOL_SMP UNSPOOL_DEFAULT
#endif
#endif
#ifndef CONFIG_UNSPOOL_MAX_CPUS
#define CONFIG_UNSPOOL_MAX_CPUS (UNSPOOL_ADDR_SIZE == 8 ? 1024 : 8)
#endif
#ifndef CONFIG_UNSPOOL_TASKS
#define CONFIG_UNSPOOL_TASKS UNSPOOL_DEFAULT
#endif
#ifndef CONFIG_UNSPOOL_FRAGMENT
#define CONFIG_UNSPOOL_FRAGMENT UNSPOOL_DEFAULT
#endif

/* Reached without a GOT, so that an image runs at any address with no relocation applied. */
#define HIDDEN __attribute__((__visibility__("hidden")))

#define CPU_SLOTS (CONFIG_UNSPOOL_SMP ? CONFIG_UNSPOOL_MAX_CPUS : 1)

/*
 * A stack overflow may have run over this, or start-up not have cleared it, and the report must
 * still come out. So only a few unlikely values mean anything, and all others mean "none".
 */
struct cpu_state {
	uint32_t panics;   /* COUNT_BASE plus the entries to the fatal path */
	uint16_t warnings; /* likewise for the other, since the outermost that is still running */
	uint8_t console;   /* FLAG_SET while it queues, then FLAG_HELD */
	uint8_t reporting; /* FLAG_SET while no CPU may halt */
};

#define COUNT_BASE  0x9c9c9c9cU
#define COUNT_LIMIT 7U
#define FLAG_SET    0x96
#define FLAG_HELD   0x97

/* Only its own CPU writes one, except that another may clear the flags of a dead CPU. */
extern HIDDEN volatile struct cpu_state unspool_cpus[CPU_SLOTS];

INLINE unsigned panics_of(unsigned cpu)
{
	uint32_t count = unspool_cpus[cpu].panics - COUNT_BASE;

	return count <= COUNT_LIMIT ? count : 0;
}

INLINE void set_panics(unsigned cpu, unsigned count)
{
	unspool_cpus[cpu].panics = COUNT_BASE + count;
}

/* cpus.c */
#if CONFIG_UNSPOOL_SMP
HIDDEN unsigned unspool_this_cpu(void);
/* Waits for the console, unless @cpu has it already, and shows that @cpu is alive. */
HIDDEN void unspool_take_console(unsigned cpu);
HIDDEN void unspool_leave_console(unsigned cpu);
HIDDEN void unspool_stop_others(void);
HIDDEN void unspool_resume_others(void);
HIDDEN void unspool_await_reports(void);
HIDDEN unsigned unspool_cpus_in_panic(void);
#else
#define unspool_this_cpu()	   0U
#define unspool_take_console(cpu)  ((void)(cpu))
#define unspool_leave_console(cpu) ((void)(cpu))
#define unspool_await_reports()	   ((void)0)
#define unspool_resume_others()	   ((void)0)
#define unspool_stop_others()	   ((void)0)
#define unspool_cpus_in_panic()	   0U
#endif

/* report.c */
#define REMEMBERED_MODULES 16

struct report {
	struct unspool_writer writer;
	unsigned cpu;
	bool tags;   /* each line names its CPU */
	bool tagged; /* this line has done so */
	bool feeds;  /* the watchdog */
	const struct unspool_space *space;
#if CONFIG_UNSPOOL_HOOKS
	unsigned named_count;
	const struct unspool_module *named[REMEMBERED_MODULES];
#endif
	struct unspool_self self;
};

INLINE const char *title_for(const struct report *report, const char *message)
{
	if (CONFIG_UNSPOOL_TASKS && unspool_port.title)
		return unspool_port.title(report->space, message);
	return message;
}

HIDDEN void unspool_report_open_brief(struct report *report, unsigned cpu);

/* The last slot stands for a CPU whose number is unknown or too large. */
INLINE unsigned ask_cpu(void)
{
	unsigned cpu = unspool_port.cpu ? unspool_port.cpu() : 0;

	return cpu < CPU_SLOTS ? cpu : CPU_SLOTS - 1;
}

/* unspool_report_open_brief(), for a report that walks. Finding its space reads the user's modules,
 * which may fault. */
INLINE void unspool_report_open(struct report *report, unsigned cpu)
{
	unspool_report_open_brief(report, cpu);
	report->space = unspool_self(&report->self);
}

HIDDEN void unspool_report_title(struct report *report, const char *kind, const char *message,
				 const struct unspool_cause *cause);
/* The frames, then the modules that they are in. */
HIDDEN void unspool_report_trace(struct report *report, const struct unspool_regs *regs);
HIDDEN void unspool_report_task(struct report *report, const struct unspool_task *task);
HIDDEN void unspool_report_tasks(struct report *report);
HIDDEN void unspool_report_all(struct report *report, const char *kind, const char *message,
			       const struct unspool_regs *regs, const struct unspool_cause *cause);

#endif
