// SPDX-License-Identifier: MIT
/* unspool pack: embedding, and firmware. */
#include <elf.h>

#include "fixture.h"
#include "target/target.h"

#define IMAGE	 OUT "embedded.elf"
#define FIRMWARE OUT "firmware.elf"
#define TABLE	 OUT "firmware.table"
#define M4	 "-mcpu=cortex-m4 -mthumb -Os "

TEST(embedding_asks_for_room_then_changes_only_the_reserved_bytes)
{
	g_autofree char *flags = NULL;
	struct command result;

	link_kernel(IMAGE, RESERVE("64"));
	result = run_command("cp " IMAGE " " IMAGE ".before && " TOOL " pack --embed " IMAGE);
	assert_int_equal(result.status, 3);
	command_output("cmp " IMAGE " " IMAGE ".before");

	flags = g_strdup_printf(RESERVE("%lu"), strtoul(result.out, NULL, 10));
	link_kernel(IMAGE, flags);
	command_output("cp " IMAGE " " IMAGE ".before && " TOOL " pack --embed " IMAGE);
	command_output("test -x " IMAGE " && ! cmp -s " IMAGE " " IMAGE ".before");
	command_output("cd " OUT " && for f in embedded.elf embedded.elf.before; do "
		       "objcopy -R .rodata $f $f.rest; done && cmp embedded.elf*.rest");

	command_output(TOOL " pack --embed " IMAGE " -o " IMAGE ".again && cmp " IMAGE " " IMAGE
			    ".again");
}

TEST(embedding_refuses_space_that_the_library_could_not_read)
{
	struct command result;

	command_output("sed 's/^unspool_table:/.byte 0; &/' port/table/reserve.S >" OUT "odd.S");
	link_kernel(IMAGE, OUT "odd.S -Iport/table -DUNSPOOL_TABLE_SIZE=4096");
	result = run_command(TOOL " pack --embed " IMAGE);
	assert_int_equal(result.status, 2);
	assert_non_null(strstr(result.err, "unspool_table is not aligned to 4 bytes"));
}

TEST(a_table_can_go_to_a_pipe_or_through_a_link)
{
	command_output("ln -sf real " OUT "link && touch " OUT "real && " TOOL " pack " KERNEL
		       " -o " OUT "link && test -L " OUT "link");
	command_output(TOOL " pack " KERNEL " -o /dev/stdout | cmp - " OUT "real");
}

static const struct unwind_rule *firmware_rule(const char *function, uint64_t offset)
{
	const struct unwind_rule *rule;
	struct span table = { 0 };

	table.bytes = contents_of(TABLE, &table.size);
	target_find(EM_ARM, 4)->packed_rule(
		&table, (address_of(FIRMWARE, function) & ~1ULL) + offset, &rule);
	assert_non_null(rule);
	return rule;
}

static void pack_firmware(const char *compiler_flags, const char *pack_flags)
{
	command_output("arm-none-eabi-gcc " M4
		       "-nostdlib -ffunction-sections -Wl,--gc-sections -T " SAMPLES
		       "firmware.ld " SAMPLES "program.c %s -o " FIRMWARE " && " TOOL
		       " pack %s " FIRMWARE " -o " TABLE,
		       compiler_flags, pack_flags);
}

TEST(live_code_at_zero_keeps_its_rule_and_a_dead_fde_there_is_dropped)
{
	const char *frames;

	pack_firmware("-g", "--as-is");
	frames = command_output("readelf -wf " FIRMWARE " | grep -c 'pc=00000000'");
	assert_string_equal(frames, "2\n");
	assert_int_equal(address_of(FIRMWARE, "small_frame") & ~1ULL, 0);

	/* The dead function has 72 bytes of locals, and the live ones have none. */
	assert_in_range(firmware_rule("small_frame", 8)->cfa_offset, 8, 24);
	assert_int_equal(firmware_rule("leaf", 2)->cfa_offset, 0);
}

TEST(code_in_a_distant_region_costs_nothing_for_the_gap)
{
	size_t size;

	pack_firmware("-g", "--no-names");
	assert_int_equal(address_of(FIRMWARE, "large_frame") >> 28, 2);
	assert_in_range(firmware_rule("large_frame", 8)->cfa_offset, 400, 440);
	contents_of(TABLE, &size);
	assert_in_range(size, 1, 400);
}

TEST(exidx_alone_packs_as_true_of_calls_only)
{
	pack_firmware(
		"-funwind-tables -Wl,--defsym=__aeabi_unwind_cpp_pr0=0,--defsym=__aeabi_unwind_cpp_pr1=0",
		"--as-is");
	assert_lacks(command_output("readelf -S " FIRMWARE), "_frame");
	assert_int_equal(firmware_rule("large_frame", 0)->cfa_offset, 0);
	assert_in_range(firmware_rule("large_frame", 8)->cfa_offset, 400, 440);
	assert_true(firmware_rule("large_frame", 8)->calls_only);

	/* The analysis follows the code, and so knows each instruction. */
	command_output(TOOL " pack " FIRMWARE " -o " TABLE);
	assert_in_range(firmware_rule("large_frame", 2)->cfa_offset, 4, 24);
	assert_false(firmware_rule("large_frame", 2)->calls_only);
}

TEST(all_of_newlib_takes_at_most_seven_bytes_a_function)
{
	unsigned long functions;
	size_t size;

	command_output(
		"arm-none-eabi-gcc " M4 "-g -nostartfiles " SAMPLES "program.c -Wl,--whole-archive "
		"-lc -Wl,--no-whole-archive,--unresolved-symbols=ignore-all,-z,muldefs -o " FIRMWARE
		" && " TOOL " pack --no-names " FIRMWARE " -o " TABLE);
	functions = strtoul(command_output("readelf -sW " FIRMWARE " | awk '$4 == \"FUNC\" && $3 "
					   "{ print $2 }' | sort -u | wc -l"),
			    NULL, 10);
	contents_of(TABLE, &size);
	assert_true(functions > 1000);
	assert_in_range(size, 1, 7 * functions);
}
