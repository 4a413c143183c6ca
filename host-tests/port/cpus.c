// SPDX-License-Identifier: MIT
/* Several CPUs on one console. */
#include <glib.h>
#include <unistd.h>

#include "machine.h"

#define SHORT_PATIENCE (1 << 22)
#define WARNINGS_EACH  15

static _Atomic unsigned arrived;

static void await_arrivals(unsigned count)
{
	while (arrived < count)
		usleep(100);
}

/* Every line is of the report whose title came last. Returns how many reports reached their end. */
static unsigned count_unmixed_reports(const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	unsigned whole = 0;
	char tag[] = "[cpu?]  ";

	for (char **line = lines; line[1]; line++) {
		if (g_str_has_prefix(*line, "unspool: "))
			continue;
		if (g_ascii_isupper(**line)) {
			assert_true(matches(*line, "^[A-Z]+ cpu\\d(: [a-z]+)?$"));
			tag[4] = strstr(*line, "cpu")[3];
			continue;
		}
		if (!g_str_has_prefix(*line, tag) || occurrences(*line, "cpu") != 1)
			fail_msg("\"%s\" is in the report of %s", *line, tag);
		whole += g_str_has_suffix(*line, "end: complete");
	}
	return whole;
}

static void panic(void)
{
	unspool_panic("together");
}

static void write_when_all_are_in(const char *text, size_t size)
{
	for (unsigned cpu = 0; cpu < MAX_CPUS; cpu++)
		while (unspool_cpus[cpu].reporting != FLAG_SET && !stage_of(cpu))
			usleep(100);
	console_write(text, size);
}

static void all_panic(void)
{
	for (unsigned cpu = 1; cpu < MAX_CPUS; cpu++)
		start_cpu(cpu, panic);
	panic();
}

TEST(cpus_that_panic_together_give_whole_reports_before_any_halts)
{
	port.cpu = this_cpu;
	port.write = write_when_all_are_in;
	assert_int_equal(count_unmixed_reports(boot(all_panic)), MAX_CPUS);
	assert_true(g_str_has_suffix(retained->console, "\n<halt>"));
}

static void keep_warning(void)
{
	arrived++;
	await_arrivals(2);
	for (unsigned n = 0; n < WARNINGS_EACH; n++)
		unspool_warn("again");
}

static void write_and_nap(const char *text, size_t size)
{
	console_write(text, size);
	if (size == strlen("again") && !memcmp(text, "again", size))
		usleep(200);
}

static void two_keep_warning(void)
{
	start_cpu(1, keep_warning);
	keep_warning();
	join_cpu(1);
}

TEST(warnings_from_several_cpus_do_not_mix)
{
	port.cpu = this_cpu;
	port.write = write_and_nap;
	assert_int_equal(count_unmixed_reports(boot(two_keep_warning)), 2 * WARNINGS_EACH);
}

static void write_hangs_on_cpu1(const char *text, size_t size)
{
	console_write(text, size);
	if (this_cpu() == 1 && memchr(text, '#', size))
		for (arrived++;;)
			pause();
}

static void panic_after_cpu1(void)
{
	start_cpu(1, panic);
	await_arrivals(1);
	three_deep(panic);
}

TEST(a_cpu_that_dies_while_printing_does_not_silence_another)
{
	port.cpu = this_cpu;
	port.write = write_hangs_on_cpu1;
	port.patience = SHORT_PATIENCE;
	assert_int_equal(count_unmixed_reports(boot(panic_after_cpu1)), 1);
	assert_true(matches(retained->console, "(?s)#\nPANIC cpu0: together\n.*<halt>"));
	assert_contains(retained->console, "\nunspool: cpu1 did not finish its report\n");
	assert_three_deep(retained->console);
}

static void write_stalls_on_cpu1(const char *text, size_t size)
{
	console_write(text, size);
	if (this_cpu() == 1 && memchr(text, '#', size) && !arrived++)
		await_arrivals(2);
}

static void warn_over_cpu1(void)
{
	start_cpu(1, panic);
	await_arrivals(1);
	unspool_warn("impatient");
	arrived++;
	join_cpu(1);
}

TEST(a_slow_cpu_that_was_taken_for_dead_finishes_its_report)
{
	port.cpu = this_cpu;
	port.write = write_stalls_on_cpu1;
	port.patience = SHORT_PATIENCE;
	assert_true(matches(boot(warn_over_cpu1),
			    "(?s)\\[cpu0\\]  end: complete.*\\[cpu1\\]  end: complete.*<halt>"));
}

static void write_faults_on_cpu1(const char *text, size_t size)
{
	if (this_cpu() == 1 && memchr(text, '#', size)) {
		arrived++;
		usleep(20000);
		fault();
	}
	console_write(text, size);
}

TEST(a_cpu_that_faults_while_printing_keeps_the_console_for_its_second_report)
{
	port.cpu = this_cpu;
	port.write = write_faults_on_cpu1;
	assert_true(matches(boot(panic_after_cpu1),
			    "(?s)PANIC cpu1.* rip (\\w+).*reporting cpu1.*"
			    "first at \\1\nPANIC cpu0.*end: complete.*<halt>"));
}

static NOINLINE void idle(void)
{
	for (arrived++;;)
		pause();
}

static void idle_deep(void)
{
	three_deep(idle);
}

static void interrupt_cpu1_late(void)
{
	while (!strstr(retained->console, "libc.so.6 build-id"))
		usleep(1000);
	usleep(20000);
	interrupt_cpu(1);
}

static unsigned stop_cpu1(void)
{
	start_cpu(2, interrupt_cpu1_late);
	return 1;
}

static void panic_beside_idle_cpu(void)
{
	start_cpu(1, idle_deep);
	await_arrivals(1);
	panic();
}

TEST(a_stopped_cpu_is_traced_even_if_its_interrupt_is_slow)
{
	port.cpu = this_cpu;
	port.stop_others = stop_cpu1;
	assert_int_equal(count_unmixed_reports(boot(panic_beside_idle_cpu)), 2);
	assert_true(matches(retained->console, "(?s)\\APANIC cpu0.*^STOPPED cpu1\n.*<halt>"));
	assert_three_deep(strstr(retained->console, "STOPPED"));
}

static unsigned stop_nobody(void)
{
	return 1;
}

TEST(a_cpu_that_ignores_the_interrupt_does_not_prevent_the_halt)
{
	port.cpu = this_cpu;
	port.stop_others = stop_nobody;
	port.patience = SHORT_PATIENCE;
	assert_contains(boot(panic), "\nunspool: no answer from 1 of the other CPUs\n<halt>");
}

static void interrupt_self(void)
{
	interrupt_cpu(0);
}

TEST(the_interrupt_is_ignored_when_there_is_no_panic)
{
	port.cpu = this_cpu;
	assert_string_equal(boot(interrupt_self), "<returned>");
}

TEST(the_interrupt_does_not_cut_off_a_cpus_own_panic)
{
	port.cpu = this_cpu;
	port.feed_watchdog = interrupt_self;
	assert_int_equal(count_unmixed_reports(boot(panic)), 1);
	assert_lacks(retained->console, "STOPPED");
}

static unsigned cpu_faults(void)
{
	fault();
	return 0;
}

TEST(a_cpu_hook_that_faults_is_not_called_again)
{
	port.cpu = cpu_faults;
	port.patience = SHORT_PATIENCE;
	assert_true(matches(boot(panic), "(?s)PANIC.*end: complete.*<halt>"));
	assert_int_equal(retained->faults, 1);
}
