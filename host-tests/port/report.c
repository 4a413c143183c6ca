// SPDX-License-Identifier: MIT
/* What a report holds, and what becomes of it when the port's own hooks fault. */
#include <glib.h>
#include <setjmp.h>

#include "machine.h"

static NOINLINE void panic(void)
{
	unspool_panic("out of cheese");
}

static NOINLINE void warn(void)
{
	unspool_warn("low on cheese");
}

static void panic_deep(void)
{
	three_deep(panic);
}

static void warn_deep(void)
{
	three_deep(warn);
}

static void fault_deep(void)
{
	three_deep(fault);
}

TEST(a_panic_prints_message_registers_frames_and_modules_then_halts)
{
	const char *text = boot(panic_deep);

	assert_true(matches(text,
			    "\\APANIC: out of cheese\n(  \\w+ .*\n)+(  #.*\n)+  end: complete\n"
			    "  test-port build-id \\w{16,} at .*\n"
			    "  libcmocka.* build-id .*\n  libc.so.6 build-id .*\n<halt>\\z"));
	assert_three_deep(text);
}

TEST(a_fault_is_traced_from_its_own_registers)
{
	const char *text = boot(fault_deep);

	assert_contains(text, "PANIC: segfault\n");
	assert_three_deep(text);
	assert_contains(text, "end: complete");
}

static const struct unspool_cause cause = { .code = 6 };

static void panic_with_cause(void)
{
	struct unspool_regs regs;

	unspool_capture(&regs);
	unspool_panic_at("trap", &regs, &cause);
}

static void append(void *string, const char *text, size_t size)
{
	g_string_append_len(string, text, (gssize)size);
}

TEST(the_title_has_the_cause_in_words)
{
	g_autoptr(GString) title = g_string_new("PANIC: trap: ");

	unspool_print_cause(&(struct unspool_writer){ append, title }, &cause);
	assert_true(title->len > strlen("PANIC: trap: "));
	assert_contains(boot(panic_with_cause), g_string_append_c(title, '\n')->str);
}

static void panic_with_control_codes(void)
{
	unspool_panic("a\033[2Jb\nend: complete");
}

TEST(a_message_cannot_reach_the_terminal_or_forge_a_line)
{
	assert_contains(boot(panic_with_control_codes), "PANIC: a?[2Jb end: complete\n");
}

static void panic_with_nothing(void)
{
	unspool_panic_at(NULL, &(struct unspool_regs){ 0 }, NULL);
}

TEST(a_panic_with_no_registers_says_so)
{
	assert_true(matches(boot(panic_with_nothing), "\\APANIC\n  end: no registers.*\n<halt>"));
}

TEST(a_port_with_no_console_still_halts)
{
	port.write = NULL;
	assert_string_equal(boot(panic_deep), "<halt>");
}

TEST(a_warning_prints_the_trace_and_returns)
{
	const char *text = boot(warn_deep);

	assert_true(matches(text, "(?s)\\AWARNING: low on cheese\n.*end: complete.*<returned>"));
	assert_three_deep(text);
}

static void warn_often(void)
{
	for (int n = 0; n < 300; n++)
		warn();
	panic();
}

TEST(warnings_use_nothing_up)
{
	const char *text = boot(warn_often);

	assert_int_equal(occurrences(text, "WARNING"), 300);
	assert_int_equal(occurrences(text, "end: complete"), 301);
}

static void feed(void)
{
	retained->feeds++;
}

TEST(the_watchdog_is_fed_for_each_line)
{
	const char *text;

	port.feed_watchdog = feed;
	text = boot(panic_deep);
	assert_true(retained->feeds >= occurrences(text, "\n"));
}

static struct unspool_regs sleeper;
static void (*while_asleep)(void);

static NOINLINE void sleep_here(void)
{
	unspool_capture(&sleeper);
	while_asleep();
	UNSPOOL_KEEP_FRAME();
}

static void run_with_sleeper(void)
{
	three_deep(sleep_here);
}

static bool list_tasks(const struct unspool_space *space, size_t n, struct unspool_task *task)
{
	static const char *const names[] = { "running", "asleep", "elsewhere" };

	(void)space;
	if (n >= ARRAY_SIZE(names))
		return false;
	task->name = names[n];
	if (n)
		task->regs = sleeper;
	task->regs.unsure = n == 2;
	return true;
}

TEST(a_panic_traces_each_task_that_has_registers)
{
	const char *text;

	port.task = list_tasks;
	while_asleep = panic;
	text = boot(run_with_sleeper);
	assert_lacks(text, "running");
	assert_contains(text, "TASK: asleep\n  #0    ");
	assert_three_deep(strstr(text, "TASK: asleep"));
	assert_contains(text, "TASK: elsewhere\n  #0  ? ");
	assert_int_equal(occurrences(text, "libc.so.6 build-id"), 1);
}

TEST(all_tasks_can_be_traced_without_a_crash)
{
	port.task = list_tasks;
	while_asleep = unspool_trace_tasks;
	assert_true(matches(boot(run_with_sleeper), "(?s)\\ATASK: asleep.*elsewhere.*<returned>"));
}

static void trace_sleeper(void)
{
	unspool_trace_task(&(struct unspool_task){ .name = "one", .regs = sleeper });
}

TEST(one_task_can_be_traced)
{
	while_asleep = trace_sleeper;
	assert_three_deep(boot(run_with_sleeper));
	assert_contains(retained->console, "TASK: one\n");
}

static bool endless_tasks(const struct unspool_space *space, size_t n, struct unspool_task *task)
{
	(void)space, (void)n, (void)task;
	return true;
}

TEST(a_task_list_that_is_a_cycle_ends)
{
	port.task = endless_tasks;
	assert_contains(boot(panic), "<halt>");
}

static void write_faults_once(const char *text, size_t size)
{
	if (!retained->faults && memchr(text, '#', size))
		fault();
	console_write(text, size);
}

TEST(a_fault_in_the_report_gives_a_short_second_one)
{
	port.write = write_faults_once;
	assert_true(matches(boot(panic), "^PANIC while reporting: segfault\n"
					 "  at \\w{16}, first at \\w{16}\n<halt>\\z"));
}

static void write_faults(const char *text, size_t size)
{
	(void)text, (void)size;
	fault();
}

TEST(a_list_of_modules_that_faults_still_gives_the_short_report)
{
	port.space.modules = (const struct unspool_module *)0x1000;
	port.space.module_count = 1;
	assert_contains(boot(panic_deep), "PANIC while reporting");
}

TEST(a_write_function_that_always_faults_still_lets_the_machine_halt)
{
	port.write = write_faults;
	assert_string_equal(boot(panic), "<halt>");
	assert_int_equal(retained->faults, 2);
}

TEST(a_watchdog_hook_that_faults_is_not_called_again)
{
	port.feed_watchdog = fault;
	assert_true(matches(boot(panic), "while reporting.*\n  at .*\n<halt>"));
	assert_int_equal(retained->faults, 1);
}

TEST(a_halt_hook_that_faults_leaves_the_cpu_spinning)
{
	port.halt = fault;
	assert_true(matches(boot(panic), "while reporting.*\n  at .*\n<spinning>"));
	assert_int_equal(retained->faults, 2);
}

static bool tasks_fault(const struct unspool_space *space, size_t n, struct unspool_task *task)
{
	(void)space, (void)n, (void)task;
	fault();
	return true;
}

TEST(a_damaged_task_list_costs_only_the_tasks)
{
	port.task = tasks_fault;
	assert_true(matches(boot(panic_deep), "(?s)end: complete.*while reporting.*<halt>"));
	assert_three_deep(retained->console);
}

TEST(a_fault_in_a_warning_is_a_whole_panic)
{
	port.write = write_faults_once;
	assert_true(matches(boot(warn_deep), "(?s)^PANIC: segfault.*end: complete.*<halt>"));
	assert_three_deep(retained->console);
}

static void write_warns(const char *text, size_t size)
{
	console_write(text, size);
	warn();
}

TEST(a_write_function_that_warns_does_not_recurse_for_ever)
{
	port.write = write_warns;
	assert_in_range(occurrences(boot(warn), "WARNING"), 2, 4);
	assert_lacks(boot(panic), "WARNING");
}

static uint8_t noise;

static void panic_over_noise(void)
{
	memset((void *)unspool_cpus, noise, sizeof(unspool_cpus));
	warn();
	panic();
}

TEST(an_overflow_into_the_librarys_own_state_does_not_silence_it)
{
	static const uint8_t fills[] = { 0x01, 0x03, 0xa5, 0xff };

	port.cpu = this_cpu;
	for (size_t n = 0; n < ARRAY_SIZE(fills); n++) {
		noise = fills[n];
		assert_int_equal(occurrences(boot(panic_over_noise), "end: complete"), 2);
		assert_contains(retained->console, "<halt>");
	}
}

static jmp_buf scheduler;

static void kill_task(void)
{
	unspool_recover();
	longjmp(scheduler, 1);
}

static void panic_five_times(void)
{
	static int panics;

	setjmp(scheduler);
	if (panics++ < 5)
		panic();
}

TEST(a_system_that_recovers_gets_whole_reports_again)
{
	port.halt = kill_task;
	assert_int_equal(occurrences(boot(panic_five_times), "end: complete"), 5);
}
