// SPDX-License-Identifier: MIT
#include "support.h"

void crash_program(const char *build, const char *bug, const char *name)
{
	command_output("cd " SCRATCH " && n=%s && ../%s %s $n.bin >$n.log &&"
		       "sed '/^reboot/,$d' $n.log >$n.report &&"
		       "sed -n '/^crash record/,$p' $n.log >$n.block",
		       name, build, bug);
}

const char *marked_line(const char *mark)
{
	return command_output(
		"printf program.c:%%s $(grep -n 'line: %s ' host-tests/decode/program.c"
		" | cut -d: -f1)",
		mark);
}

const char *query(const char *arguments, const char *filter)
{
	return command_output(FAST_DECODE "--json %s >" SCRATCH "json; jq -j '%s' " SCRATCH "json",
			      arguments, filter);
}

const char *assert_complains(const char *arguments, int status, const char *why)
{
	struct command result = run_command(DECODE "%s", arguments);

	assert_contains(result.err, why);
	assert_lacks(result.err, "Sanitizer");
	assert_int_equal(result.status, status);
	return result.out;
}

void assert_same_result(const char *sample, const char *filter, const char *clean)
{
	struct command result = run_command("(%s) <" SCRATCH "%s >" SCRATCH
					    "variant && " FAST_DECODE FIRST SCRATCH "variant",
					    filter, sample);

	if (result.status || strcmp(result.out, clean) != 0)
		fail_msg("%s through %s:\n%s%s", sample, filter, result.err, result.out);
}

void assert_damage_named(const char *sample, const char *filter, const char *why)
{
	command_output("(%s) <" SCRATCH "%s >" SCRATCH "variant", filter, sample);
	assert_complains(FIRST SCRATCH "variant", 1, why);
}

int main(int argc, char **argv)
{
	command_output("rm -rf " SCRATCH " && mkdir -p " SCRATCH);
	crash_program("first", "store", "store");
	crash_program("first", "panic", "panic");
	crash_program("first", "300", "deep");
	return run_all_tests(argc, argv, NULL);
}
