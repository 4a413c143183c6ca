// SPDX-License-Identifier: MIT
/* Mistakes in the port and its modules. host-tests/adopt makes those of flags and linker scripts.
 */
#include <glib.h>

#include "machine.h"

/* This program's own, at the head of a list that a test may damage. */
static struct unspool_module *own_module(void)
{
	static struct unspool_module modules[64];

	assert_in_range(port.space.module_count, 1, ARRAY_SIZE(modules));
	memcpy(modules, port.space.modules, port.space.module_count * sizeof(modules[0]));
	port.space.modules = modules;

	/* Checking the sanitizers' libraries would only take time. */
	port.space.module_count = 1;
	for (size_t n = 1; modules[n].name; n++)
		if (g_str_has_prefix(modules[n].name, "libc.") || strstr(modules[n].name, "cmocka"))
			modules[port.space.module_count++] = modules[n];
	return modules;
}

static void check(void)
{
	console_write(unspool_self_check() ? "+" : "-", 1);
}

static void assert_finding(const char *part)
{
	const char *text = boot(check);

	assert_contains(text, part);
	assert_int_equal(occurrences(text, "unspool: "), 1);
	assert_contains(text, "\n-<returned>");
}

TEST(a_sound_set_up_passes_in_silence)
{
	own_module();
	assert_string_equal(boot(check), "+<returned>");
}

TEST(an_undeclared_stack_is_named)
{
	own_module();
	port.space.stack_count = 0;
	assert_finding("no declared stack holds SP");
}

TEST(a_range_given_top_first_is_named)
{
	static const struct unspool_range backwards = { 0x2000, 0x1000 };

	own_module();
	port.space.readable = &backwards;
	assert_finding("the range at 0x2000 ends before it starts");
}

TEST(empty_bounds_point_to_the_flags_and_keep)
{
	struct unspool_module *module = own_module();

	module->eh_frame.end = module->eh_frame.start;
	assert_finding("-fasynchronous-unwind-tables, and KEEP");
}

TEST(bounds_that_do_not_start_at_a_cie_are_named)
{
	struct unspool_module *module = own_module();

	module->eh_frame.start = (const char *)module->eh_frame.start + 8;
	assert_finding("no CIE or FDE can be read");
}

TEST(a_search_table_out_of_order_is_named)
{
	struct unspool_bytes *header = &own_module()->eh_frame_hdr;
	size_t size = (size_t)((const char *)header->end - (const char *)header->start);
	g_autofree char *copy = g_memdup2(header->start, size);
	char *first = copy + 12, *last = copy + size - 8, entry[8];

	memcpy(entry, first, 8);
	memcpy(first, last, 8);
	memcpy(last, entry, 8);
	*header = (struct unspool_bytes){ copy, copy + size,
					  (unspool_addr)header->start - (unspool_addr)copy };
	assert_finding(".eh_frame_hdr is out of order");
}

TEST(an_image_that_nothing_describes_is_named)
{
	port.space.module_count = 0;
	assert_finding("INCLUDE unspool.ld");
}

TEST(a_trace_that_is_cut_short_is_shown)
{
	own_module();
	port.space.module_count = 1;
	assert_finding("cut short");
	assert_contains(retained->console, "end: outside all code");
}

static unsigned sparse_cpu_number(void)
{
	return 0x10000;
}

TEST(a_cpu_number_past_the_limit_is_named)
{
	own_module();
	port.cpu = sparse_cpu_number;
	assert_finding("CONFIG_UNSPOOL_MAX_CPUS");
}

TEST(stopping_others_without_cpu_numbers_is_named)
{
	own_module();
	port.stop_others = sparse_cpu_number;
	assert_finding("stop_others needs the cpu hook");
}

TEST(a_store_needs_a_build_id_but_no_tables)
{
	struct unspool_module *module = own_module();

	port.store = (struct unspool_store)UNSPOOL_STORE(retained->store);
	module->eh_frame.end = module->eh_frame.start;
	assert_string_equal(boot(check), "+<returned>");
	module->build_id.end = module->build_id.start;
	assert_finding("no build ID");
}

TEST(a_port_with_nowhere_to_report_fails)
{
	own_module();
	port.write = NULL;
	assert_string_equal(boot(check), "-<returned>");
}
