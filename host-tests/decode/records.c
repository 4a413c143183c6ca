// SPDX-License-Identifier: MIT
/* Binary records: what is said of them, and how they are grouped. */
#include "support.h"

#define FRAMES ".crashes[0].tasks[0].frames[]"
#define BUILDS                                                                               \
	PROGRAMS "first -e " PROGRAMS "rebuilt -e " PROGRAMS "nameless-rebuilt -e " PROGRAMS \
		 "nameless"

static const char *const boards[] = { "pc", "virt-aarch64", "virt-riscv64", "virt-riscv32",
				      "microbit" };

static const char *fingerprint(const char *name)
{
	g_autofree char *arguments = g_strconcat("-e " BUILDS " " SCRATCH, name, NULL);
	const char *found = query(arguments, ".crashes[0].fingerprint");

	assert_int_equal(strlen(found), 16);
	return found;
}

TEST(record_gives_functions_inlined_calls_lines_and_the_source)
{
	static const char *const builds[] = { "first", "rebuilt", "nameless" };
	g_autofree char *wanted = g_strdup_printf(
		"poke %s true\nstore_wildly %s false\ndispatch %s false\nmain %s false\n",
		marked_line("poke"), marked_line("store_wildly"), marked_line("dispatch"),
		marked_line("main"));

	for (size_t n = 0; n < ARRAY_SIZE(builds); n++) {
		g_autofree char *arguments =
			g_strconcat("-e " PROGRAMS, builds[n], " " SCRATCH "one.bin", NULL);
		const char *text;

		crash_program(builds[n], "store", "one");
		assert_string_equal(query(arguments,
					  FRAMES " | \"\\(.function) \\(.file | "
						 "sub(\".*/\"; \"\")):\\(.line) \\(.inlined)\\n\""),
				    wanted);
		text = command_output(DECODE "%s", arguments);
		assert_contains(text, "| *nowhere = value;");
		assert_contains(text, "end: complete\n");
		assert_lacks(text, "note:");
	}
}

TEST(panic_points_at_its_caller_and_not_into_the_library)
{
	const char *text = command_output(DECODE FIRST SCRATCH "panic.bin");

	assert_contains(text, "PANIC: out of buffers\n");
	assert_contains(text, marked_line("give_up"));
	assert_lacks(text, "regs.h");
}

/* The truth is what GDB saw on the live machine. The records are of version 1, and stay for good.
 */
TEST(saved_snapshots_give_the_pc_and_sp_of_every_frame)
{
	for (size_t n = 0; n < ARRAY_SIZE(boards); n++) {
		g_autofree char *arguments = g_strdup_printf(
			"-e " PROGRAMS "snapshots " SNAPSHOTS "%s.record", boards[n]);
		g_autofree char *as_is = g_strconcat("--as-is ", arguments, NULL);

		assert_string_equal(query(arguments, FRAMES " | \"\\(.pc) \\(.sp)\\n\""),
				    command_output("cat " SNAPSHOTS "%s.truth", boards[n]));
		assert_string_equal(query(arguments, "[" FRAMES ".sure] | all"), "true");
		assert_string_equal(query(arguments, ".crashes[0].tasks[].end.reason"),
				    "completecomplete");
		assert_string_equal(query(as_is, "[" FRAMES " | select(.sure)] | length < 3"),
				    "true");
		command_output(DECODE "%s", arguments);
	}
}

TEST(another_build_is_refused_with_both_ids)
{
	static const char *const forms[] = { "bin", "report", "block" };
	const char *read_id = "readelf -n " PROGRAMS "%s | awk '/Build ID/ { printf $3 }'";

	for (size_t n = 0; n < ARRAY_SIZE(forms); n++) {
		struct command result =
			run_command(DECODE "-e " PROGRAMS "rebuilt " SCRATCH "store.%s", forms[n]);

		assert_int_equal(result.status, 1);
		assert_string_equal(result.out, "");
		assert_contains(result.err, command_output(read_id, "first"));
		assert_contains(result.err, command_output(read_id, "rebuilt"));
	}
	assert_contains(
		command_output(DECODE "--force -e " PROGRAMS "rebuilt " SCRATCH "store.bin"),
		"note: not verified");
	assert_complains(SCRATCH "store.bin", 1, "no ELF file was given");
}

TEST(another_build_is_refused_even_with_no_build_id)
{
	crash_program("nameless", "store", "one");
	assert_complains("-e " PROGRAMS "nameless-rebuilt " SCRATCH "one.bin", 1, "does not match");
	assert_complains("-e " PROGRAMS "nameless-rebuilt " SCRATCH "one.report", 1,
			 "is another build");
	assert_string_equal(
		query("-e " BUILDS " " SCRATCH "one.bin", ".crashes[0].modules[0].file"),
		PROGRAMS "nameless");
	assert_contains(command_output(DECODE "-e " PROGRAMS "nameless " SCRATCH "one.report"),
			"note: not verified");
}

TEST(fingerprint_survives_relocation_and_rebuilding)
{
	crash_program("first", "store", "again");
	crash_program("rebuilt", "store", "rebuilt");
	assert_string_not_equal(
		query(FIRST SCRATCH "store.bin", ".crashes[0].modules[0].bias"),
		query("-e " BUILDS " " SCRATCH "rebuilt.bin", ".crashes[0].modules[0].bias"));
	assert_string_equal(fingerprint("store.bin"), fingerprint("again.bin"));
	assert_string_equal(fingerprint("store.bin"), fingerprint("rebuilt.bin"));
	assert_string_equal(fingerprint("store.bin"), fingerprint("store.report"));
	assert_string_equal(fingerprint("panic.bin"), fingerprint("panic.report"));
	assert_string_not_equal(fingerprint("store.bin"), fingerprint("panic.bin"));
}

TEST(fingerprint_ignores_where_in_a_cycle_recursion_ended)
{
	crash_program("rebuilt", "77", "odd");
	assert_string_equal(fingerprint("deep.bin"), fingerprint("odd.bin"));
	assert_string_not_equal(fingerprint("deep.bin"), fingerprint("store.bin"));
}

TEST(fingerprint_heeds_a_panic_message_but_not_its_numbers)
{
	command_output("cd " SCRATCH " && ../first panic a.bin 'a.c:12: bad page 0xf00' &&"
		       "../first panic b.bin 'a.c:99: bad page 0x1a'");
	assert_string_equal(fingerprint("a.bin"), fingerprint("b.bin"));
	assert_string_not_equal(fingerprint("a.bin"), fingerprint("panic.bin"));
}

TEST(recursion_deeper_than_the_saved_stack_keeps_the_targets_frames)
{
	const char *text = command_output(DECODE FIRST SCRATCH "deep.bin");

	assert_contains(text, "the last 2 repeat for");
	assert_contains(text, marked_line("main"));
	assert_contains(text, "end: complete");
}

TEST(crashes_are_grouped_with_the_commonest_first)
{
	crash_program("rebuilt", "store", "rebuilt");
	command_output("cd " SCRATCH " && mkdir -p fleet/more && cp panic.bin deep.bin fleet &&"
		       "cp store.bin rebuilt.bin store.log panic.block fleet/more");
	assert_string_equal(query("-e " BUILDS " " SCRATCH "fleet",
				  ".crashes[] | \"\\(.count) \\(.tasks[0].frames[0].function),\""),
			    "3 poke,2 give_up,1 ping,");
	assert_string_equal(query("--each -e " BUILDS " " SCRATCH "fleet", ".crashes | length"),
			    "6");
	assert_contains(command_output(DECODE "--traces -e " BUILDS " " SCRATCH "fleet"),
			"== 3 crashes in ");
}

TEST(record_is_found_in_a_dump_of_memory_and_on_a_pipe)
{
	const char *alone = command_output(DECODE FIRST SCRATCH "store.bin");

	command_output("cd " SCRATCH " && { printf abc; cat ../first store.bin ../first; } >ram");
	assert_string_equal(command_output(DECODE FIRST SCRATCH "ram"), alone);
	assert_string_equal(command_output("cat " SCRATCH "store.bin | " DECODE FIRST), alone);
	assert_string_equal(command_output(DECODE PROGRAMS "first " SCRATCH "store.bin"), alone);
}

TEST(bad_input_gets_its_cause)
{
	command_output("cd " SCRATCH
		       " && head -c 100 store.bin >short && head -c 9 store.bin >tiny &&"
		       "{ head -c 60 store.bin; printf @@@; tail -c +64 store.bin; } >flipped &&"
		       "head -c 512 /dev/zero >blank");
	assert_complains(FIRST SCRATCH "short", 1, "cut off: it has 100 of");
	assert_complains(FIRST SCRATCH "tiny", 1, "cut off in its header");
	assert_complains(FIRST SCRATCH "flipped", 1, "checksum is wrong");
	assert_complains(FIRST SCRATCH "blank", 1, "no crash in it");
	assert_complains(FIRST SCRATCH "absent", 2, "No such file");
	assert_complains("-e " SCRATCH "store.log " SCRATCH "store.bin", 2, "not an ELF file");

	assert_contains(assert_complains(FIRST SCRATCH "short " SCRATCH "store.bin", 1, "cut off"),
			"store_wildly");
	assert_string_equal(query(FIRST SCRATCH "short", ".errors[0].source"), SCRATCH "short");
}

TEST(text_from_the_target_stays_text)
{
	command_output("cd " SCRATCH " && ../first panic evil.bin "
		       "\"$(printf 'a\\033[2J\\n\\302\\233\\377\"\\\\z')\"");
	assert_contains(command_output(DECODE FIRST SCRATCH "evil.bin"),
			"PANIC: a?[2J??\xef\xbf\xbd\"\\z\n");
	assert_string_equal(query(FIRST SCRATCH "evil.bin", ".crashes[0].message"),
			    "a\033[2J\n\xc2\x9b\xef\xbf\xbd\"\\z");
	assert_lacks(command_output("cat " SCRATCH "json"), "\033");
}

TEST(core_option_replaces_nothing_but_a_core)
{
	command_output("cp " SCRATCH "store.log " SCRATCH "precious");
	assert_complains(FIRST "--core " SCRATCH "precious " SCRATCH "store.bin", 2,
			 "leaves it alone");
	command_output("cmp " SCRATCH "store.log " SCRATCH "precious");
	assert_complains(FIRST "--core " SCRATCH "core " SCRATCH "store.report", 2, "stack bytes");
}

TEST(suggested_gdb_command_shows_a_relocated_image)
{
	const char *shown = command_output(
		DECODE FIRST
		"--core " SCRATCH "core " SCRATCH "store.bin 2>&1 >/dev/null |"
		"sed -n 's/.*to debug: .*/& -nx -batch -ex bt/; s/.*to debug: //p' | sh");

	assert_contains(shown, marked_line("store_wildly"));
	assert_contains(shown, marked_line("main"));
}
