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
	"sed 's/^/E (12) panic: /'",
	"sed 's/^/WARNING: /'",
	"awk '{ print \"seq\", NR, $0 }'",
	"awk '{ print $0, \"| t=\" NR * 7 }'",
	"sed 's/$/ kitchen/'",
	"sed 's/^/Jan  4 10:00:00 gw tty: #033[31m/; s/$/#015/'",
	"jq -Rc '{ message: (. + \"\\r\\n\"), device: \"kitchen\" }'",
	"jq -Rc '{ level: \"info\", message: (\"\\u001b[31m\" + .) }' | jq -sc",
	"jq -Rs '{ device: 7, log: . }'",
	"jq -Rr '[\"2027-01-04T10:00:00Z\", ., \"kitchen\"] | @csv'",
	"sed 's/.*/10:00:00;&;kitchen/'",
	"cat; echo 'SystemCoreClock = 168000000'",
	"cat; echo 'crc 0000000012345678'",
	"gzip",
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

#define GROUPS ".crashes[] | \"\\(.count) \\(.fingerprint) \\(.message),\""

/* Each takes the files a and b, and writes their lines in turn. */
static const char *const gateways[] = {
	"sed 's/^/devA | /' a >1; sed 's/^/devB | /' b >2",
	"sed 's/^/10:00:01 node 7: /' a >1; sed 's/^/10:00:02 node 8: /' b >2",
	"sed 's/^/Jan  4 10:00:01 10.0.0.7 /' a >1; sed 's/^/Jan  4 10:00:01 10.0.0.8 /' b >2",
	"awk '{ print \"E (\" NR \") hall:\", $0 }' a >1; awk '{ print \"E (\" NR + 1 \") attic:\", $0 }' b >2",
	"jq -Rc '{ text: ., id: \"hall\" }' a >1; jq -Rc '{ text: ., id: \"attic\" }' b >2",
	"sed 's/^/厨房 /' a >1; sed 's/^/客厅 /' b >2",
};

TEST(devices_that_share_a_log_are_told_apart)
{
	static const char *const pairs[][2] = { { "store.report", "deep.report" },
						{ "store.report", "store.report" },
						{ "store.log", "panic.log" },
						{ "store.block", "store.block" } };

	for (size_t p = 0; p < ARRAY_SIZE(pairs); p++) {
		const char *apart;

		command_output("cd " SCRATCH " && cp %s a && cp %s b", pairs[p][0], pairs[p][1]);
		apart = query(FIRST SCRATCH "a " SCRATCH "b", "[" GROUPS "] | sort | add");
		for (size_t n = 0; n < ARRAY_SIZE(gateways); n++) {
			command_output("cd " SCRATCH " && %s; paste -d'\\n' 1 2 >both",
				       gateways[n]);
			if (strcmp(query(FIRST SCRATCH "both",
					 "([" GROUPS "] | sort | add), .errors[].message"),
				   apart) != 0)
				fail_msg("%s through %s", pairs[p][0], gateways[n]);
		}
	}
}

TEST(reports_that_are_mixed_with_no_prefix_are_refused)
{
	command_output("cd " SCRATCH " && sed s/fault/other/ deep.report >b &&"
		       "paste -d'\\n' store.report b >both");
	assert_string_equal(assert_complains(FIRST SCRATCH "both", 1, "two reports are mixed"), "");
}

TEST(message_that_looks_like_a_report_is_only_a_message)
{
	static const char *const messages[] = { "see #0 deadbeef", "#0 00000000deadbeef",
						"end: complete",   "PANIC: again",
						"TASK: idle",	   "at pc 00000000deadbeef",
						"say \"a, b\" \\n" };
	static const char *const filters[] = { "cat", "jq -Rc '{ text: ., id: 7 }'",
					       "jq -Rr '[1, ., \"x\"] | @csv'" };

	for (size_t n = 0; n < ARRAY_SIZE(messages); n++) {
		g_autofree char *wanted = g_strconcat("1 ", messages[n], NULL);

		for (size_t f = 0; f < ARRAY_SIZE(filters); f++) {
			command_output("cd " SCRATCH " && ../first panic a.bin '%s' |"
				       "sed '/^reboot/,$d' | %s >odd",
				       messages[n], filters[f]);
			assert_string_equal(
				query(FIRST SCRATCH "odd",
				      "(.crashes[] | \"\\(.count) \\(.message)\"), .errors[]"),
				wanted);
		}
	}
}

TEST(report_of_one_device_is_no_copy_of_the_record_of_another)
{
	command_output(
		"cd " SCRATCH
		" && { sed 's/^/hall: /' store.report; sed 's/^/attic: /' store.block; } >both");
	assert_string_equal(query(FIRST SCRATCH "both", ".crashes[].count"), "2");
}

TEST(crash_loop_counts_each_crash_once)
{
	command_output("cd " SCRATCH " && cat store.report store.report store.log >loop");
	assert_string_equal(query(FIRST SCRATCH "loop", ".crashes[].count"), "3");
}

/* A good crash in the same log must not hide the loss of another. */
TEST(lost_crash_is_named_beside_a_good_one)
{
	assert_damage_named("store.report", "sed '1,/#0 /d'; cat " SCRATCH "panic.report",
			    "the beginning of this report is missing");
	assert_damage_named("store.report", "head -n 1; cat " SCRATCH "panic.report",
			    "cut off before its first frame");
	assert_damage_named("store.report", "sed '/#1 /q'; cat " SCRATCH "panic.bin",
			    "cut off after frame #1");
	assert_damage_named("store.bin", "head -c 99 | base64; base64 " SCRATCH "panic.bin",
			    "the record is damaged");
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

TEST(status_of_a_task_is_kept_apart_from_its_name)
{
	command_output("cd " SCRATCH " && { cat store.report;"
		       "echo 'TASK: a [b] [running, priority 3]'; } >status");
	assert_string_equal(
		query(FIRST SCRATCH "status",
		      "(.crashes[].tasks[-1] | \"\\(.name);\\(.status);\\(.end.reason)\"),"
		      ".errors[]"),
		"a [b];running, priority 3;null");
}
