// SPDX-License-Identifier: MIT
/* Grouping and the summary, in the corners that qemu-tests/fleet does not reach. */
#include "support.h"

#define WILD(title, pc) \
	title "\\n  #0    00000000" pc "\\n  end: outside all code at 00000000" pc "\\n"

/* Each report gets the module's line of a real one. */
static const char *counts_of(const char *first, const char *second)
{
	command_output("cd " SCRATCH " && for report in '%s' '%s'; do"
		       " printf \"$report\"; grep build-id store.report; done >pair",
		       first, second);
	return query(FIRST SCRATCH "pair", ".crashes[].count, .errors[]");
}

TEST(frameless_crashes_go_by_their_cause_and_their_pc)
{
	assert_string_equal(counts_of(WILD("PANIC: bus error at 0x10", "1fff0010"),
				      WILD("PANIC: bus error at 0x24", "1fff0010")),
			    "2");
	assert_string_equal(counts_of(WILD("PANIC: bus error", "1fff0010"),
				      WILD("PANIC: undefined instruction", "1fff0010")),
			    "11");
	assert_string_equal(counts_of(WILD("PANIC: bus error", "1fff0010"),
				      WILD("PANIC: bus error", "41414140")),
			    "11");
}

TEST(crashes_of_which_nothing_is_known_are_shown_singly)
{
	assert_string_equal(counts_of(WILD("PANIC", "1fff0010"), WILD("PANIC", "1fff0010")), "11");
	assert_contains(command_output(DECODE FIRST SCRATCH "pair"), "too little is known");
}

TEST(summary_comes_first_only_for_more_than_a_few)
{
	const char *text;

	command_output("cd " SCRATCH " && cat store.bin store.bin deep.bin panic.bin >four &&"
		       "cat four store.bin >five");
	assert_contains(command_output(DECODE FIRST SCRATCH "four"), "#0 ");
	text = command_output(DECODE FIRST SCRATCH "five");
	assert_true(g_str_has_prefix(text, "5 crashes, 3 groups\n"));
	assert_contains(text, marked_line("give_up"));
	assert_lacks(text, "#0 ");
	assert_contains(command_output("cd " SCRATCH
				       " && cat store.log deep.log panic.log store.log"
				       " store.log | ../../../../" DECODE "-e ../first"),
			"\n5 crashes, 3 groups\n");
}

TEST(group_that_is_not_there_is_an_error)
{
	assert_complains(FIRST "--group xyz " SCRATCH "store.bin", 2,
			 "no crash has the fingerprint xyz");
}

TEST(html_option_replaces_nothing_but_a_page)
{
	command_output("cd " SCRATCH " && mkdir -p paged && cp store.log paged");
	assert_complains(FIRST "--html " SCRATCH "paged/store.log " SCRATCH "store.bin", 2,
			 "leaves it alone");
	command_output("cmp " SCRATCH "store.log " SCRATCH "paged/store.log");
	for (unsigned run = 0; run < 2; run++)
		command_output(DECODE FIRST "--html " SCRATCH "paged/page.html " SCRATCH "paged");
}

/* The input is a pipe that stays empty until the line has been seen. */
TEST(long_work_shows_progress_on_a_terminal_and_erases_it)
{
	const char *screen = command_output(
		"cd " SCRATCH " && mkfifo slow && touch screen && {"
		" { until grep -q 'reading inputs' screen; do sleep 0.1; done; cat store.bin; } >slow &"
		" TERM=xterm NO_COLOR=1 script -qefc '../../../../" FAST_DECODE
		"-e ../first slow' screen; }");

	assert_contains(screen, "\rreading inputs: 0 of 1 (1 s)");
	assert_contains(screen, "     \rPANIC");
}
