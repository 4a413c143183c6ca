// SPDX-License-Identifier: MIT
/*
 * The fatal path. It copies what it is given, moves to a stack of its own, and then goes through
 * its stages. Anything that a stage calls may fault and bring the CPU back here. So each stage is
 * marked as done before it begins, and a new entry carries on with the next.
 */
#include "port.h"

#define HAS_MESSAGES (CALLS(panic) || CALLS(panic_at))
#define HAS_STORE    (HAS_RECORD && SETS(store_size))

enum stage {
	STAGE_NONE, /* there is no panic */
	STAGE_CHECK_MESSAGE,
	STAGE_DIAGNOSE,

	/* No hook that the crashed task's own record can do without is called before these. */
	STAGE_SAVE,
	STAGE_SAVE_UNWALKED, /* the walk faulted, so this leaves it to the host */

	STAGE_STOP_OTHERS,
	STAGE_TITLE,
	STAGE_SAVE_MORE,
	STAGE_REPORT,

	STAGE_EXCUSE, /* two lines on a fault in an earlier stage */
	STAGE_HALT,
	STAGE_EXCUSE_HALT, /* the halt hook faulted, and gets one more try */
	STAGE_HALT_AGAIN,
	STAGE_SPIN,
};

_Static_assert(STAGE_SPIN <= COUNT_LIMIT, "a stage would be taken for noise");

/* What one entry to the panic path was given. */
struct entry {
	const char *message;
	const struct unspool_cause *cause; /* NULL, or the copy */
	struct unspool_cause copy;
};

/* All that a panic needs, kept apart from its stack, which a second entry uses afresh. */
struct panic {
	struct entry first;
#if HAS_CONSOLE
	struct entry second;
	unspool_addr second_pc;
	bool has_second;
#endif
#if HAS_SMP
	bool stopped; /* by another CPU's panic */
	uint32_t owner;
	uintptr_t callers_stack;
#endif
#if HAS_STORE && HAS_CONTINUATION
	bool has_more;
	const char *title;
	struct recorder recorder;
#endif
	struct unspool_regs regs;
};

static struct panic panics[PANIC_SLOTS];

#if HAS_SMP
/* The one that @cpu is using, or else the last. Only the CPU that has the console takes one. */
static struct panic *panic_of(unsigned cpu)
{
	struct panic *panic = panics;

	while (panic != panics + PANIC_SLOTS - 1 && panic->owner != COUNT_BASE + cpu)
		panic++;
	return panic;
}

static struct panic *claim_panic(unsigned cpu)
{
	struct panic *panic;

	unspool_cpus[cpu].reporting = FLAG_SET;
	take_console(cpu);
	panic = panic_of(cpu);
	if (panic->owner == COUNT_BASE + cpu && stage_of(cpu))
		return panic;
	for (panic = panics; panic != panics + PANIC_SLOTS - 1; panic++)
		if (panic->owner - COUNT_BASE >= CPU_SLOTS || panic->owner == COUNT_BASE + cpu)
			break;
	panic->owner = COUNT_BASE + cpu;
	panic->callers_stack = (uintptr_t)&cpu & -(2 * WORD_SIZE);
	panic->stopped = false;
	unspool_regs_clear(&panic->regs);
	return panic;
}
#else
#define panic_of(cpu)	 ((void)(cpu), panics)
#define claim_panic(cpu) ((void)(cpu), panics)
#endif

/* A wild message then costs nothing but itself. */
static void check_message(struct panic *panic)
{
	const volatile char *message = panic->first.message;

	if (!HAS_MESSAGES || !message)
		return;
	panic->first.message = NULL;
	UNSPOOL_KEEP_FRAME();
	for (unsigned n = 0; n <= MAX_MESSAGE && message[n]; n++)
		continue;
	UNSPOOL_KEEP_FRAME();
	panic->first.message = (const char *)(uintptr_t)message;
}

static void diagnose(struct panic *panic)
{
	struct report_space room;
	const struct unspool_space *space = open_space(&room);

	note_overflow(space, panic->first.cause, &panic->regs);
	/* Without text of its own, a record leaves this to the host. */
	if ((HAS_CONSOLE || HAS_WALK || HAS_REPLAY) && !panic->first.message)
		panic->first.message = diagnosis(space, &panic->regs);
}

#if HAS_STORE
static void describe_crash(struct unspool_crash *crash, const struct panic *panic,
			   struct report_space *room, unsigned cpu)
{
	crash->space = open_space(room);
	crash->regs = &panic->regs;
	crash->options = &unspool_port.options;
	crash->message = panic->first.message;
	crash->cause = panic->first.cause;
	crash->cpu = HAS_SMP ? cpu : 0;
	crash->task = unspool_port.task;
	if (HAS_CONTEXT)
		crash->describe = unspool_port.describe;
}

static void save(struct panic *panic, unsigned cpu, unsigned stage)
{
	struct unspool_crash crash;
	struct report_space room;
#if !HAS_CONTINUATION
	struct recorder recorder;
#endif

	/* A CPU that seems to have died may yet be writing the store. */
	if (!(PORT_IS_KNOWN || unspool_port.store.size) || panic != panics)
		return;
	describe_crash(&crash, panic, &room, cpu);
#if HAS_CONTINUATION
	panic->has_more = save_crash(
		&panic->recorder, &unspool_port.store, &crash, stage == STAGE_SAVE,
		PORT_HAS(task) || PORT_HAS(title) || (HAS_CONTEXT && PORT_HAS(describe)));
#else
	save_crash(&recorder, &unspool_port.store, &crash, !HAS_WALK || stage == STAGE_SAVE, false);
#endif
	set_stage(cpu, STAGE_STOP_OTHERS);
}
#else
#define save(panic, cpu, stage) ((void)0)
#endif

#if HAS_STORE && HAS_CONTINUATION
static NOINLINE void save_the_rest(struct panic *panic, unsigned cpu)
{
	struct unspool_crash crash;
	struct report_space room;

	if (!panic->has_more)
		return;
	describe_crash(&crash, panic, &room, cpu);
	save_more(&panic->recorder, &crash, panic->title);
}
#else
#define save_the_rest(panic, cpu) ((void)0)
#endif

static void retitle(struct panic *panic)
{
	struct report_space room;
	const char *title = title_for(open_space(&room), panic->first.message);

#if HAS_STORE && HAS_CONTINUATION
	if (title != panic->first.message)
		panic->title = title ? title : "";
#endif
	panic->first.message = title;
}

static void report_panic(const struct panic *panic, unsigned cpu)
{
	bool stopped = false;
	struct report report;

#if HAS_SMP
	stopped = panic->stopped;
#endif
	open_report(&report, cpu);
	report_context(&report, stopped ? "STOPPED" : "PANIC", panic->first.message, &panic->regs,
		       panic->first.cause);
	if (PORT_HAS(task) && !stopped)
		report_tasks(&report);
}

#if HAS_CONSOLE
/* This needs no table, and no hook but write. */
static void report_second(struct panic *panic, unsigned cpu)
{
	const struct unspool_writer *out;
	struct console console;

	if (!panic->has_second)
		return;
	panic->has_second = false;
	out = open_console(&console, cpu);
	put_title(out, ONE_WRITER ? "\nPANIC while reporting" : "PANIC while reporting",
		  panic->second.message, panic->second.cause);
	put_address(out, "  at ", panic->second_pc);
	if (!HAS_SMP || has_column(&panic->regs, COLUMN_PC))
		put_address(out, ", first at ", panic->regs.value[COLUMN_PC]);
	put_newline(out);
}
#else
#define report_second(panic, cpu) ((void)0)
#endif

static NORETURN void halt(unsigned cpu)
{
#if HAS_SMP
	if (panic_of(cpu)->owner == COUNT_BASE + cpu)
		panic_of(cpu)->owner = 0;
#endif
	await_reports(cpu);
	if (PORT_HAS(halt) && stage_of(cpu) <= STAGE_SPIN)
		unspool_port.halt();
	for (;;)
		set_stage(cpu, STAGE_SPIN + 1);
}

/* Other CPUs need the stack for their own reports, so with them a CPU halts on its own. */
static NORETURN void leave_for_halt(struct panic *panic, unsigned cpu)
{
#if HAS_SMP
	if (!IS_HOSTED && PORT_HAS(cpu))
		call_on_stack((void *)panic->callers_stack, halt, cpu);
#endif
	(void)panic;
	halt(cpu);
}

/* The link measures the stack from here, by this name. */
static NORETURN NOINLINE __attribute__((__used__)) void unspool_panic_main(unsigned cpu)
{
	struct panic *panic = panic_of(cpu);

	for (;;) {
		unsigned stage = stage_of(cpu);

		if (stage <= STAGE_SPIN)
			set_stage(cpu, stage + 1);
		if (stage == STAGE_CHECK_MESSAGE)
			check_message(panic);
		else if (stage == STAGE_DIAGNOSE)
			diagnose(panic);
		else if (stage < STAGE_STOP_OTHERS)
			save(panic, cpu, stage);
		else if (HAS_SMP && stage == STAGE_STOP_OTHERS)
			stop_others();
		else if (SETS(title) && stage == STAGE_TITLE)
			retitle(panic);
		else if (HAS_CONTINUATION && stage == STAGE_SAVE_MORE)
			save_the_rest(panic, cpu);
		else if (HAS_CONSOLE && stage == STAGE_REPORT)
			report_panic(panic, cpu);
		else if (HAS_CONSOLE && (stage == STAGE_EXCUSE || stage == STAGE_EXCUSE_HALT))
			report_second(panic, cpu);
		else if (stage >= STAGE_HALT)
			leave_for_halt(panic, cpu);
	}
}

/* Notes what this entry was given. Returns true if it is the first, whose registers are wanted. */
static bool enter(struct panic *panic, unsigned cpu, const char *message, unspool_addr pc,
		  const struct unspool_cause *cause)
{
	unsigned stage = stage_of(cpu);
	struct entry *entry = &panic->first;

	(void)pc;
	if (!stage) {
#if HAS_STORE && HAS_CONTINUATION
		panic->has_more = false;
		panic->title = NULL;
#endif
#if HAS_CONSOLE
		panic->has_second = false;
	} else {
		/* Before the first stage, only masking interrupts or changing stacks can trap. */
		panic->has_second = stage != STAGE_CHECK_MESSAGE;
		panic->second_pc = pc;
		entry = &panic->second;
#else
	} else {
		return false;
#endif
	}
	entry->message = message;
	entry->cause = cause ? &entry->copy : NULL;
	if (cause)
		copy_bytes(&entry->copy, cause, sizeof(*cause));
	return !stage;
}

INTERNAL void run_panic(unsigned cpu)
{
	const struct panic *panic = panic_of(cpu);
	size_t size = (size_t)(unspool_fault_stack_top - unspool_fault_stack) / PANIC_SLOTS;
	char *volatile top = unspool_fault_stack_top; /* or the loop may call libgcc to multiply */

	if (IS_HOSTED)
		unspool_panic_main(cpu);
	for (; HAS_SMP && panic != panics; panic--)
		top -= size;
	call_on_stack(top, unspool_panic_main, cpu);
}

/* If masking traps after all, the panic is already safe from the entry that follows. */
static void begin_panic(unsigned cpu)
{
	set_stage(cpu, STAGE_CHECK_MESSAGE);
	if (!IS_HOSTED)
		mask_interrupts();
}

static unspool_addr pc_of(const struct unspool_regs *regs)
{
	return !HAS_USERS_REGS || has_column(regs, COLUMN_PC) ? regs->value[COLUMN_PC] : 0;
}

INTERNAL bool note_panic(unsigned cpu, const char *message, const struct unspool_regs *regs,
			 const struct unspool_cause *cause)
{
	struct panic *panic = claim_panic(cpu);

	if (!enter(panic, cpu, message, pc_of(regs), cause))
		return false;
	copy_regs(&panic->regs, regs);
	begin_panic(cpu);
	return true;
}

UNSPOOL_API NOINLINE void unspool_panic_at(const char *message, const struct unspool_regs *regs,
					   const struct unspool_cause *cause)
{
	unsigned cpu = this_cpu();

	note_panic(cpu, message, regs, cause);
	run_panic(cpu);
}

#if HAS_PLAIN_PANIC
UNSPOOL_ASM_ABI void unspool_panic_captured(const char *message, const unspool_addr *saved)
{
	unsigned cpu = this_cpu(), column;
	struct panic *panic = claim_panic(cpu);
	unspool_addr pc = saved[__builtin_popcountll(UNSPOOL_CAPTURED) + 1];

	if (enter(panic, cpu, message, pc, NULL)) {
		clear_regs(&panic->regs);
		for_each_column(column, CAPTURED_COLUMNS)
			set_column(&panic->regs, column, HOW_VALUE, *saved++);
		begin_panic(cpu);
	}
	run_panic(cpu);
}
#endif

UNSPOOL_API void unspool_stopped(const struct unspool_regs *regs)
{
#if HAS_SMP
	unsigned cpu = ask_cpu(); /* this may have interrupted this_cpu() */
	struct panic *panic;

	if (stage_of(cpu) || is_set(unspool_cpus[cpu].reporting) || !cpus_in_panic())
		return;
	panic = claim_panic(cpu);
	enter(panic, cpu, NULL, 0, NULL);
	panic->stopped = true;
	copy_regs(&panic->regs, regs);
	set_stage(cpu, STAGE_REPORT);
	run_panic(cpu);
#else
	(void)regs;
#endif
}

UNSPOOL_API const struct unspool_regs *unspool_panic_regs(void)
{
	unsigned cpu = this_cpu();

	return stage_of(cpu) ? &panic_of(cpu)->regs : NULL;
}

UNSPOOL_API void unspool_recover(void)
{
	unsigned cpu = this_cpu();

	set_stage(cpu, STAGE_NONE);
#if HAS_SMP || HAS_WARNINGS || HAS_REPLAY
	unspool_cpus[cpu].warnings = 0;
#endif
	resume_others();
	restore_machine();
}
