// SPDX-License-Identifier: MIT
/* Logs as people really have them. */
#include "support.h"

static const char *const samples[] = { "store.report", "store.block", "deep.report", "store.log" };

/* Each is a shell filter. */
static const char *const harmless[] = {
	"sed 's/$/\\r/'",
	"sed 's/$/\\r\\r/'",
	"tr '\\n' '\\r'",
	"sed G",
	"sed p",
	"head -c -1",
	"sed 's/^ *//'",
	"sed 's/  */\\t/2'",
	"sed 's/$/   /'",
	"sed 's/^/[   12.034567] /'",
	"sed 's/^/2027-01-02T03:04:05.678Z dev@lab #7 WARNING:tty: /'",
	"sed 's/^/12:00:01.5/'",
	"sed 's/^/\\x1b[1;31m/; s/$/\\x1b[0m/; s/0/\\x1b[32m0/3'",
	"sed 's/^/\\xff\\xfe\\x00/; s/0/0\\x00\\x80\\x07/4'",
	"sed 's/$/\\nnet: WARNING: link 3 is down, code abcd/'",
	"sed -E 's/[0-9a-f]{16,}/\\U&/g'",
	"iconv -t UTF-16",
	"cat Makefile - Makefile",
	"fold -w 80",
	"fold -w 64 | sed 's/^/[ 1.25] /'",
};

static const char *const harmless_to_blocks[] = {
	"fold -w 20",
	"fold -w 51 | sed 's/^/00:12:ab/'",
	"sed 's/.*/{\"log\":\"&\"}/; 1d'",
	"sed '/@/s/[0-9a-f][0-9a-f]/& /g'",
	"tr a-z A-Z",
	"tr -d '\\n' | cut -d: -f2",
	"sed '3{h;d};4G'",
	"sed '5s/0/0~/'",
};

static void assert_same_result(const char *sample, const char *filter, const char *clean)
{
	struct command result = run_command("(%s) <" SCRATCH "%s >" SCRATCH
					    "variant && " FAST_DECODE FIRST SCRATCH "variant",
					    filter, sample);

	if (result.status || strcmp(result.out, clean) != 0)
		fail_msg("%s through %s:\n%s%s", sample, filter, result.err, result.out);
}

TEST(untidy_log_gives_the_clean_result)
{
	for (size_t s = 0; s < ARRAY_SIZE(samples); s++) {
		const char *clean = command_output(DECODE FIRST SCRATCH "%s", samples[s]);

		assert_contains(clean, marked_line("main"));
		for (size_t n = 0; n < ARRAY_SIZE(harmless); n++)
			assert_same_result(samples[s], harmless[n], clean);
	}
}

TEST(block_equals_the_binary_record_however_it_is_mangled)
{
	const char *clean = command_output(DECODE FIRST SCRATCH "store.bin");

	for (size_t n = 0; n < ARRAY_SIZE(harmless_to_blocks); n++)
		assert_same_result("store.block", harmless_to_blocks[n], clean);
}

TEST(crash_that_is_printed_reprinted_and_exported_counts_once)
{
	assert_string_equal(command_output(DECODE FIRST SCRATCH "store.log"),
			    command_output(DECODE FIRST SCRATCH "store.bin"));
}

TEST(several_crashes_in_one_log_are_all_found)
{
	command_output("cd " SCRATCH
		       " && cat panic.report store.block deep.log store.report >many");
	assert_string_equal(query(FIRST SCRATCH "many",
				  ".crashes[] | \"\\(.count) \\(.tasks[0].frames[0].function),\""),
			    "2 poke,1 give_up,1 ping,");
}

static void assert_damage_named(const char *sample, const char *filter, const char *why)
{
	command_output("(%s) <" SCRATCH "%s >" SCRATCH "variant", filter, sample);
	assert_complains(FIRST SCRATCH "variant", 1, why);
}

TEST(damage_is_named)
{
	assert_damage_named("store.block", "sed 4d", "lacks its line @0002");
	assert_damage_named("store.block", "sed 2d", "lacks its line @0000");
	assert_damage_named("store.block", "sed '4s/@0002./@0002x/'", "damaged on line 4");
	assert_damage_named("store.block", "head -n 1", "cut off before its first line");
	assert_damage_named("store.block", "head -n 6", "cut off after 5 of its");
	assert_damage_named("store.report", "sed '/#1 /d'", "missing or damaged before #2");
	assert_damage_named("store.report", "sed '/#2 /s/00/0/'", "frame #2 is damaged");
	assert_damage_named("store.report", "sed '/#1 /s/0x/0x1/'", "address and its offset");
	assert_damage_named("store.report", "sed '/#1 /q'", "cut off after frame #1");
	assert_damage_named("store.report", "sed '/end:/q'", "build ID is missing");
	assert_damage_named("store.report", "cat; printf 'TASK\\n  #0 00001234\\n'",
			    "cut off after frame #0");
	assert_damage_named("store.report", "head -n 2", "cut off before its first frame");
}

TEST(cut_off_block_still_gives_what_it_holds)
{
	command_output("head -n -1 " SCRATCH "store.block >" SCRATCH "variant");
	assert_contains(assert_complains(FIRST SCRATCH "variant", 1, "cut off"),
			marked_line("main"));
}

TEST(two_damaged_copies_of_a_block_make_a_whole_one)
{
	assert_same_result("store.block",
			   "cd " SCRATCH "; sed 4d store.block; sed '6,$d' store.block",
			   command_output(DECODE FIRST SCRATCH "store.bin"));
}

/* Whatever the last byte is, the result is whole or the command says that it is not. */
TEST(log_cut_anywhere_is_never_silently_wrong)
{
	for (size_t s = 0; s < 2; s++) {
		const char *clean = command_output(DECODE FIRST SCRATCH "%s", samples[s]);
		size_t size = strlen(command_output("cat " SCRATCH "%s", samples[s]));

		for (size_t cut = 1; cut < size; cut += cut < 100 ? 3 : size / 12) {
			struct command result =
				run_command("head -c -%zu " SCRATCH "%s >" SCRATCH
					    "variant; " FAST_DECODE FIRST SCRATCH "variant",
					    cut, samples[s]);

			assert_in_range(result.status, 0, 1);
			if (result.status)
				assert_contains(result.err, "variant");
			else
				assert_string_equal(result.out, clean);
		}
	}
}

/* The writer goes on only once it has seen the decoded crash, so a filter that waits would hang. */
TEST(filter_decodes_while_the_pipe_is_open)
{
	const char *out =
		command_output("{ printf 'boot\\033]0;title\\007\\n'; cat " SCRATCH "store.report;"
			       "  until grep -qs fingerprint " SCRATCH
			       "live; do sleep 0.05; done; echo later; } |" DECODE FIRST ">" SCRATCH
			       "live; cat " SCRATCH "live");

	assert_contains(out, "boot]0;title?\nPANIC");
	assert_contains(out, marked_line("poke"));
	assert_true(g_str_has_suffix(out, "later\n"));
}
