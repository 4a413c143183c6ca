/* SPDX-License-Identifier: MIT */
/* What the files of the panic path share. */
#ifndef UNSPOOL_PORT_PORT_H
#define UNSPOOL_PORT_PORT_H

#include <unspool/panic.h>

#include "../../core/record/save.h"
#include "../../core/report/text.h"
#include "../../core/walk/step.h"
#include "state.h"

#define NORETURN __attribute__((__noreturn__))

/* Whether the port has a hook, or sets any other field. */
#define PORT_HAS(field) (SETS(field) && (PORT_IS_KNOWN || unspool_port.field))

/* What each architecture's native/ folder supplies. */

/* Does nothing where that would trap. */
ALWAYS_INLINE void mask_interrupts(void);

/* Calls @function, which does not return, on the stack that ends at @top. */
ALWAYS_INLINE NORETURN void call_on_stack(void *top, void (*function)(unsigned), unsigned argument);

/* Undoes what a fault's entry code has done to the machine. */
#ifdef UNSPOOL_ARCH_FAULT_ENTRY
INTERNAL void restore_machine(void);
#else
#define restore_machine() ((void)0)
#endif

/*
 * unspool_panic() is assembly that pushes the registers of CAPTURED_COLUMNS, in ascending order
 * and as they will be after it returns, and then calls this.
 */
#define CAPTURED_COLUMNS (UNSPOOL_CAPTURED | column_bit(COLUMN_SP) | column_bit(COLUMN_PC))
HIDDEN UNSPOOL_ASM_ABI NORETURN void unspool_panic_captured(const char *message,
							    const unspool_addr *saved);

/* panic.c: the two halves of unspool_panic_at(). The first is true unless a panic is under way. */
INTERNAL bool note_panic(unsigned cpu, const char *message, const struct unspool_regs *regs,
			 const struct unspool_cause *cause);
INTERNAL NORETURN void run_panic(unsigned cpu);

/* stack.S */
extern HIDDEN char unspool_fault_stack[], unspool_fault_stack_top[];

/* cpus.c */
#if HAS_SMP
INTERNAL unsigned this_cpu(void);
/* Waits for the console, unless @cpu has it already, and shows that @cpu is alive. */
INTERNAL void take_console(unsigned cpu);
INTERNAL void leave_console(unsigned cpu);
INTERNAL void stop_others(void);
INTERNAL void resume_others(void);
/* Ends the report of @cpu, and waits for those of the others. */
INTERNAL void await_reports(unsigned cpu);
INTERNAL unsigned cpus_in_panic(void);
#else
#define this_cpu()	   0U
#define take_console(cpu)  ((void)(cpu))
#define leave_console(cpu) ((void)(cpu))
#define await_reports(cpu) ((void)(cpu))
#define resume_others()	   ((void)0)
#define stop_others()	   ((void)0)
#endif

/* The last slot stands for a CPU whose number is unknown or too large. */
INLINE unsigned ask_cpu(void)
{
	unsigned cpu = PORT_HAS(cpu) ? unspool_port.cpu() : 0;

	return cpu < CPU_SLOTS ? cpu : CPU_SLOTS - 1;
}

/* image.c */

/* Room for the space of a report, which takes none if there is one image. */
struct report_space {
#if ONE_IMAGE
	char unused;
#else
	struct unspool_self self;
#endif
};

/* Finding the space reads the user's modules, which may fault. */
INTERNAL const struct unspool_space *open_space(struct report_space *room);

/* console.c: the writer that carries a report to the port. */

struct console {
#if ONE_WRITER
	char unused;
#else
	struct unspool_writer writer;
	unsigned cpu;
	bool tags;   /* each line names its CPU */
	bool tagged; /* this line has done so */
#endif
};

/* Waits for the console. */
INTERNAL const struct unspool_writer *open_console(struct console *console, unsigned cpu);

/* For lines that are about no CPU in particular. */
INLINE void untag_console(struct console *console)
{
#if !ONE_WRITER
	console->tags = false;
#endif
	(void)console;
}

/* Calls the port's hook, unless that has faulted before. */
INTERNAL void port_feed(void);

/* Writes a line such as "PANIC cpu1: message: cause". @message and @cause may be NULL. */
INTERNAL void put_title(const struct unspool_writer *out, const char *kind, const char *message,
			const struct unspool_cause *cause);

/* report.c */

#define REMEMBERED_MODULES 16

struct report {
	struct console console;
	struct report_space room;
	const struct unspool_writer *out;
	const struct unspool_space *space;
#if HAS_OTHER_MODULES
	unsigned named_count;
	const struct unspool_module *named[REMEMBERED_MODULES];
#elif HAS_TASKS
	bool named;
#endif
};

INTERNAL void open_report(struct report *report, unsigned cpu);

INLINE const char *title_for(const struct unspool_space *space, const char *message)
{
	return PORT_HAS(title) ? unspool_port.title(space, message) : message;
}

/* The title, the registers, the frames, and the modules that they are in. */
INTERNAL void report_context(struct report *report, const char *kind, const char *message,
			     const struct unspool_regs *regs, const struct unspool_cause *cause);
INTERNAL void report_task(struct report *report, const struct unspool_task *task);
INTERNAL void report_tasks(struct report *report);

#endif
