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
 * Only its own CPU writes these, except that another may clear the flags of a dead one. They are
 * not bool, since GCC's sanitizer hoists the load of a volatile bool out of a loop.
 */
struct cpu_state {
	uint8_t panics;	  /* entries to the fatal path */
	uint8_t warnings; /* entries to the other, since the outermost that is still running */
	uint8_t wants_console;
	uint8_t reporting; /* it has a fatal report to finish before any CPU may halt */
};

extern HIDDEN volatile struct cpu_state unspool_cpus[CPU_SLOTS];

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

HIDDEN void unspool_report_open(struct report *report, unsigned cpu);
HIDDEN void unspool_report_title(struct report *report, const char *kind, const char *message,
				 const struct unspool_cause *cause);
/* The frames, then the modules that they are in. */
HIDDEN void unspool_report_trace(struct report *report, const struct unspool_regs *regs);
HIDDEN void unspool_report_task(struct report *report, const struct unspool_task *task);
HIDDEN void unspool_report_tasks(struct report *report);
HIDDEN void unspool_report_all(struct report *report, const char *kind, const char *message,
			       const struct unspool_regs *regs, const struct unspool_cause *cause);

#endif
