// SPDX-License-Identifier: MIT
/* The panic path's use of the store. host-tests/record tests the record itself. */
#include <stdio.h>

#include "machine.h"

static NOINLINE void panic(void)
{
	unspool_panic("last words");
}

static void panic_deep(void)
{
	three_deep(panic);
}

static void print_last_crash(void)
{
	console_write(unspool_last_crash() ? "+" : "-", 1);
}

static void add_store(void)
{
	port.store = (struct unspool_store)UNSPOOL_STORE(retained->store);
}

static void assert_recorded(void)
{
	const char *text;

	port.write = console_write;
	text = boot(print_last_crash);
	assert_contains(text, "last words");
	assert_contains(text, "\n+<returned>");
	assert_three_deep(text);
}

static void write_faults(const char *text, size_t size)
{
	(void)text, (void)size;
	fault();
}

TEST(the_record_is_committed_before_anything_is_printed)
{
	add_store();
	port.write = write_faults;
	assert_string_equal(boot(panic_deep), "<halt>");
	assert_recorded();
	assert_int_equal(unspool_record_test(&port.store), 1);
}

static void warn(void)
{
	unspool_warn("not worth keeping");
}

TEST(a_warning_leaves_no_record)
{
	add_store();
	boot(warn);
	assert_string_equal(boot(print_last_crash), "-<returned>");
}

static const char *name_the_task(const struct unspool_space *space, const char *message)
{
	static char title[64];

	(void)space;
	snprintf(title, sizeof(title), "%s in worker", message);
	return title;
}

TEST(the_title_hook_rewrites_what_is_printed_and_recorded)
{
	add_store();
	port.title = name_the_task;
	assert_contains(boot(warn), "WARNING: not worth keeping in worker\n");
	assert_contains(boot(panic), "PANIC: last words in worker\n");
	assert_contains(boot(print_last_crash), "last words in worker");
}

static bool tasks_fault(const struct unspool_space *space, size_t n, struct unspool_task *task)
{
	(void)space, (void)n, (void)task;
	fault();
	return true;
}

TEST(a_damaged_task_list_costs_neither_the_record_nor_the_report)
{
	add_store();
	port.task = tasks_fault;
	assert_true(matches(boot(panic_deep), "(?s)\\APANIC: last words.*while reporting.*<halt>"));
	assert_three_deep(retained->console);
	assert_recorded();
}

static bool flash_faults(void *context, size_t offset, const void *data, size_t size)
{
	(void)context, (void)offset, (void)data, (void)size;
	fault();
	return true;
}

TEST(a_store_that_faults_does_not_cost_the_report)
{
	add_store();
	port.store.write = flash_faults;
	assert_true(matches(boot(panic_deep), "(?s)\\APANIC: last words.*while reporting.*<halt>"));
	assert_three_deep(retained->console);
	assert_int_equal(retained->faults, 2);
}

static NOINLINE void panic_wildly(void)
{
	unspool_panic((const char *)0x1000);
}

static void panic_wildly_deep(void)
{
	three_deep(panic_wildly);
}

TEST(a_wild_message_costs_neither_the_record_nor_the_frames)
{
	add_store();
	assert_three_deep(boot(panic_wildly_deep));
	assert_three_deep(boot(print_last_crash));
}

TEST(frames_can_be_printed_as_markup)
{
	port.markup = true;
	assert_true(matches(boot(panic), "(?s)\\{\\{\\{module:.*\\{\\{\\{bt:0:"));
}
