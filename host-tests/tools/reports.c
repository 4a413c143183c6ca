// SPDX-License-Identifier: MIT
/* What unspool check, unspool cfi and the help print. */
#include <inttypes.h>

#include <jansson.h>

#include "fixture.h"

#define IMAGE OUT "checked.elf"
#define TABLE OUT "checked.table"

static void assert_check(const char *arguments, int status, const char *part)
{
	struct command result = run_command(TOOL " check %s", arguments);

	assert_contains(result.out, part);
	assert_int_equal(result.status, status);
}

TEST(a_sound_image_passes_even_the_strict_check)
{
	assert_check("--strict " KERNEL, 0, "passed: errors 0, warnings 0");
}

TEST(what_is_missing_is_a_warning_that_says_what_to_change)
{
	link_kernel(IMAGE, "-Wl,--build-id=none");
	assert_check(IMAGE, 0, "link with --build-id");
	assert_check("--strict " IMAGE, 1, "link with --eh-frame-hdr");
}

TEST(missing_and_wrong_cfi_fail_until_a_table_repairs_them)
{
	link_kernel(IMAGE, "-DFAULTS" RESERVE("2048"));
	assert_check(IMAGE, 1, "unpatched");
	command_output(TOOL " pack --embed --as-is " IMAGE);
	assert_check(IMAGE, 1,
		     "error: unannotated has no CFI [no-cfi]\n    fix: add .cfi directives");
	assert_check(IMAGE, 1, "CFI says   cfa=rsp+16 rip=[cfa-8]\n      code does  cfa=rsp+32");
	command_output(TOOL " pack --embed --fast " IMAGE " || " TOOL " pack --embed " IMAGE);
	assert_check(IMAGE, 0, "corrected from their code: 1 (miscounted)");
	assert_check("--verbose " IMAGE, 0, "note: miscounted has wrong CFI");
	assert_check("--strict " IMAGE, 1, "failed");
}

TEST(an_image_that_was_stripped_after_embedding_is_named_as_such)
{
	link_kernel(IMAGE, "-g -fno-asynchronous-unwind-tables" RESERVE("2048"));
	command_output(TOOL " pack --embed " IMAGE " && strip -g -R .eh_frame " IMAGE);
	assert_contains(run_command(TOOL " check " IMAGE).err, "has been stripped");
	command_output("strip " IMAGE);
	assert_contains(run_command(TOOL " check " IMAGE).err, "has been stripped");
}

TEST(the_table_of_another_build_is_stale_even_with_no_build_id)
{
	link_kernel(IMAGE, "-Wl,--build-id=none");
	command_output(TOOL " pack --fast --no-names " IMAGE " -o " TABLE);
	assert_check("--table " TABLE " " IMAGE, 0, "passed");
	link_kernel(IMAGE, "-Wl,--build-id=none -DSEED=2");
	assert_check("--table " TABLE " " IMAGE, 1, "stale");
}

TEST(findings_come_as_json)
{
	const char *kind = NULL, *function = NULL;
	json_auto_t *report = NULL;
	int passed = true;

	link_kernel(IMAGE, "-DFAULTS -Wl,--build-id,--eh-frame-hdr");
	report = json_loads(run_command(TOOL " check --json " IMAGE).out, 0, NULL);
	assert_int_equal(json_unpack(report, "{s:b, s:[{s:s, s:s}]}", "passed", &passed, "findings",
				     "kind", &kind, "function", &function),
			 0);
	assert_false(passed);
	assert_string_equal(kind, "no-cfi");
	assert_string_equal(function, "unannotated");
}

TEST(cfi_spells_instructions_expressions_and_rows)
{
	const char *text = command_output(TOOL " cfi " KERNEL " trap_entry");

	assert_contains(text, "return address in rip, trap frame\n    def_cfa rsp 8\n");
	assert_contains(text, "    def_cfa_expression (breg7(rsp) 24; deref)\n");
	assert_contains(text, "    register rbx r12\n");
	assert_contains(text, "cfa=(breg7(rsp) 24; deref) rbx=r12 rip=[breg7(rsp) 0] trap\n");
	assert_lacks(text, "leaf");
	assert_contains(command_output(TOOL " cfi " KERNEL " kernel::Timer::tick"), "tick(int)\n");
}

TEST(cfi_marks_the_row_of_an_address)
{
	uint64_t start = address_of(KERNEL, "large_frame");
	g_autofree char *row = g_strdup_printf("> 0x%" PRIx64 "  cfa=rsp+8 rip=[cfa-8]\n", start);

	assert_contains(command_output(TOOL " cfi " KERNEL " %" PRIx64, start), row);
}

TEST(cfi_lists_every_fde_that_readelf_does)
{
	json_auto_t *all = json_loads(command_output(TOOL " cfi --json " KERNEL), 0, NULL);

	assert_int_equal(
		json_array_size(all),
		strtoul(command_output("readelf -wf " KERNEL " | grep -c ' FDE '"), NULL, 10));
}

TEST(colour_is_for_terminals_and_never_comes_from_a_name)
{
	const char *terminal = "TERM=xterm script -qec '" TOOL " cfi " KERNEL " leaf' /dev/null";

	assert_contains(command_output("env -u NO_COLOR %s", terminal), "\033[");
	assert_lacks(command_output("NO_COLOR=1 %s", terminal), "\033");
	command_output("objcopy --redefine-sym 'leaf=\033[31m\377' " KERNEL " " IMAGE);
	assert_lacks(command_output(TOOL " cfi " IMAGE), "\033");
	assert_contains(command_output(TOOL " cfi --json " IMAGE), "\"\\u001B[31m\\uFFFD\"");
}

TEST(the_manual_has_every_option_that_the_help_does)
{
	const char *manual = command_output("LC_ALL=C man --warnings -l tools/unspool.1 2>&1");
	g_auto(GStrv) options = g_strsplit(
		command_output("for verb in $(" TOOL " --help | awk '/^  [a-z]+  / { print $1 }'); "
			       "do " TOOL " $verb --help; done | grep -oE -e '--[a-z-]+'"),
		"\n", 0);

	assert_lacks(manual, "troff:");
	assert_true(g_strv_length(options) > 10);
	for (char **option = options; *option; option++)
		assert_contains(manual, *option);
	assert_contains(command_output(TOOL " --version"), "cortex-m");
}
