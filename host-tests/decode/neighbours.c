// SPDX-License-Identifier: MIT
/* Traces that lead from one image into another: an application, its boot loader and a ROM. */
#include "support.h"

#define CALLER	  "-e " PROGRAMS "caller "
#define HERE	  SCRATCH "neighbours/"
#define FRAMES_OF ".crashes[0].tasks[0] | (.frames[] | \"\\(.function) \"), .end.reason"

/* The loader calls back, so it is in the middle of the trace. Only the application prints. */
static void build_and_crash(const char *declaration)
{
	command_output(
		"mkdir -p " HERE " && for at in 0x30000000:loader 0x30000100:other; do"
		" gcc -O1 -g -nostdlib -static -fno-pie -Wl,-N,-Ttext=${at%%:*},-e,serve,--build-id=none"
		" host-tests/decode/loader.c -o " HERE "${at#*:} 2>/dev/null; done &&"
		"objcopy -O binary -j .text " HERE "loader " HERE "loader.bin &&"
		"cd " HERE " && ../../caller loader %s.bin %s >%s.log",
		declaration, declaration, declaration);
}

TEST(trace_is_followed_through_each_elf_file_given)
{
	static const char *const declarations[] = { "undeclared", "declared" };

	for (size_t n = 0; n < ARRAY_SIZE(declarations); n++) {
		g_autofree char *arguments =
			g_strconcat(CALLER "-e " HERE "loader -e " HERE "other " HERE,
				    declarations[n], ".bin", NULL);

		build_and_crash(declarations[n]);
		assert_string_equal(query(arguments, FRAMES_OF),
				    "poke store_wildly serve call_loader dispatch main complete");
		assert_contains(command_output(DECODE "%s", arguments), "loader.c:");
	}
}

TEST(declared_rom_with_no_elf_file_is_no_error)
{
	build_and_crash("declared");
	assert_contains(command_output(DECODE CALLER HERE "declared.bin"), "[rom+0x3000");
	command_output("sed -i '/^reboot/,$d' " HERE "declared.log");
	assert_contains(command_output(DECODE CALLER HERE "declared.log"), "[rom+0x3000");
	assert_contains(command_output(DECODE CALLER "-e " HERE "loader " HERE "declared.log"),
			"serve+");
}

TEST(no_choice_is_made_between_files_that_fit_equally)
{
	build_and_crash("undeclared");
	command_output("cp " HERE "loader " HERE "twin");
	assert_contains(command_output(DECODE CALLER "-e " HERE "loader -e " HERE "twin " HERE
						     "undeclared.bin"),
			"several ELF files have code at 3000");
}
