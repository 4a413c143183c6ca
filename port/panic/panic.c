// SPDX-License-Identifier: MIT
/*
 * The fatal path. Anything that it calls may fault and bring the CPU back here, so each entry
 * trusts less than the one before, and the last trusts nothing.
 */
#include "port.h"

enum entry {
	ENTRY_REPORT, /* the whole report, then halt */
	ENTRY_BRIEF,  /* two lines that need no table and no hook but write, then halt */
	ENTRY_HALT,   /* write is broken */
	ENTRY_SPIN,   /* so is halt */
};

/* If the first report was cut off before its first frame, this is all that is left of it. */
static volatile unspool_addr first_pc;

static unspool_addr pc_of(const struct unspool_regs *regs)
{
	unspool_addr pc = 0;

	unspool_regs_get(regs, UNSPOOL_REG_PC, &pc);
	return pc;
}

static __attribute__((__noreturn__)) void finish(unsigned cpu, unsigned entry)
{
	unspool_leave_console(cpu);
	if (CONFIG_UNSPOOL_SMP)
		unspool_cpus[cpu].reporting = 0;
	unspool_await_reports();

	if (entry < ENTRY_SPIN && unspool_port.halt)
		unspool_port.halt();
	for (;;)
		UNSPOOL_KEEP_FRAME();
}

static unsigned enter(unsigned cpu)
{
	unsigned entry = panics_of(cpu);

	if (CONFIG_UNSPOOL_SMP)
		unspool_cpus[cpu].reporting = FLAG_SET;
	if (entry < ENTRY_SPIN)
		set_panics(cpu, entry + 1);
	return entry;
}

static void report_briefly(struct report *report, const char *message,
			   const struct unspool_regs *regs, const struct unspool_cause *cause)
{
	const struct unspool_writer *out = &report->writer;

	report->feeds = false;
	unspool_report_title(report, "PANIC while reporting", message, cause);
	unspool_put(out, "  at ");
	unspool_put_hex(out, pc_of(regs), 2 * UNSPOOL_ADDR_SIZE);
	unspool_put(out, ", first at ");
	unspool_put_hex(out, first_pc, 2 * UNSPOOL_ADDR_SIZE);
	unspool_put(out, "\n");
}

#if CONFIG_UNSPOOL_RECORD
/*
 * The record is written before anything is printed, so a fault there must not cost the report.
 * The second fault may well overwrite the stack of the first, hence the copy.
 */
static struct {
	struct unspool_crash crash;
	const char *message;
	struct unspool_regs regs;
	struct unspool_cause cause;
	volatile uint8_t attempts; /* nonzero while a record is being written */
} kept;

static void keep(unsigned cpu, const char *message, const struct unspool_regs *regs,
		 const struct unspool_cause *cause)
{
	copy_bytes(&kept.regs, regs, sizeof(*regs));
	if (cause)
		copy_bytes(&kept.cause, cause, sizeof(*cause));
	kept.crash.regs = &kept.regs;
	kept.crash.cause = cause ? &kept.cause : NULL;
	kept.crash.options = &unspool_port.options;
	kept.message = message;
	kept.crash.cpu = cpu;
	kept.attempts = 0;
}

/* Tries with everything, then without the other tasks, then without the message, then gives up. */
static void save_kept(const struct report *report)
{
	unsigned attempt = kept.attempts++;

	kept.crash.space = report->space;
	kept.crash.task = attempt ? NULL : unspool_port.task;
	kept.crash.message = attempt == 2 ? NULL : kept.message;
	if (attempt < 3)
		unspool_record_save(&unspool_port.store, &kept.crash);
	kept.attempts = 0;
}
#endif

static void report_first(struct report *report, const char *message,
			 const struct unspool_regs *regs, const struct unspool_cause *cause)
{
	first_pc = pc_of(regs);
	unspool_stop_others();
	report->space = unspool_self(&report->self);
	message = title_for(report, message);
#if CONFIG_UNSPOOL_RECORD
	if (unspool_port.store.size) {
		keep(report->cpu, message, regs, cause);
		save_kept(report);
	}
#endif
	unspool_report_all(report, "PANIC", message, regs, cause);
}

static void report_second(struct report *report, const char *message,
			  const struct unspool_regs *regs, const struct unspool_cause *cause)
{
#if CONFIG_UNSPOOL_RECORD
	if (unspool_port.store.size && kept.attempts && kept.crash.cpu == report->cpu) {
		/* The attempts are counted, so this entry need not be. */
		report->space = unspool_self(&report->self);
		set_panics(report->cpu, ENTRY_BRIEF);
		save_kept(report);
		unspool_report_all(report, "PANIC", kept.crash.message, &kept.regs,
				   kept.crash.cause);
	}
#endif
	report_briefly(report, message, regs, cause);
}

void unspool_panic_at(const char *message, const struct unspool_regs *regs,
		      const struct unspool_cause *cause)
{
	unsigned cpu = unspool_this_cpu();
	unsigned entry = enter(cpu);
	struct report report;

	if (entry < ENTRY_HALT)
		unspool_report_open_brief(&report, cpu);
	if (entry == ENTRY_REPORT)
		report_first(&report, message, regs, cause);
	else if (entry == ENTRY_BRIEF)
		report_second(&report, message, regs, cause);
	finish(cpu, entry);
}

#if CONFIG_UNSPOOL_SMP
void unspool_stopped(const struct unspool_regs *regs)
{
	unsigned cpu = ask_cpu(); /* this may have interrupted unspool_this_cpu() */
	struct report report;

	if (panics_of(cpu) || !unspool_cpus_in_panic())
		return;

	enter(cpu);
	unspool_report_open(&report, cpu);
	first_pc = pc_of(regs);
	unspool_report_title(&report, "STOPPED", NULL, NULL);
	unspool_print_regs(&report.writer, regs);
	unspool_report_trace(&report, regs);
	finish(cpu, ENTRY_REPORT);
}
#endif

void unspool_recover(void)
{
	unsigned cpu = unspool_this_cpu();

	set_panics(cpu, 0);
	unspool_cpus[cpu].warnings = 0;
	unspool_resume_others();
}
