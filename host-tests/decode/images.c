// SPDX-License-Identifier: MIT
/* ELF files as people keep and link them. */
#include "support.h"

#define ARM_GCC \
	"arm-none-eabi-gcc -mcpu=cortex-m0 -g -nostdlib -Icore/include -Iport/include -Iarch/cortex-m/include "

static void write_file(const char *path, const char *text)
{
	assert_true(g_file_set_contents(path, text, -1, NULL));
}

TEST(stripped_file_and_debug_file_are_paired_by_build_id)
{
	command_output("cd " SCRATCH " && mkdir ab ba && strip -o ab/a ../first &&"
		       "objcopy --only-keep-debug --compress-debug-sections ../first ab/b &&"
		       "cp ab/a ba/b && cp ab/b ba/a");
	assert_contains(command_output(DECODE "-e " SCRATCH "ab " SCRATCH "store.bin"),
			marked_line("dispatch"));
	assert_contains(command_output(DECODE "-e " SCRATCH "ba " SCRATCH "store.bin"),
			marked_line("dispatch"));
	assert_contains(command_output(DECODE "-e " SCRATCH "ab/a " SCRATCH "store.bin"),
			"[program+0x");
}

TEST(sources_that_have_moved_are_found_under_a_root)
{
	command_output("cd " SCRATCH " && mkdir -p moved/decode &&"
		       "sed s/nowhere/elsewhere/ ../../../../host-tests/decode/program.c"
		       " >moved/decode/program.c && touch -d tomorrow moved/decode/program.c");
	assert_contains(command_output(DECODE FIRST "-s " SCRATCH "moved " SCRATCH "store.bin"),
			"*elsewhere = value; /* line: poke */    (this file is newer");
}

/* The linker leaves the lines of unused() at address 0, on top of the real code. */
TEST(discarded_function_lends_its_lines_to_no_other)
{
	g_autoptr(GString) source = g_string_new("volatile int v;\nvoid unused(void) {\n");
	const char *address;

	for (unsigned n = 0; n < 200; n++)
		g_string_append(source, "v++;\n");
	g_string_append(source, "}\nvoid _start(void) {\nv = v * 3 + v * 5 + v * 7 + v;\n}\n");
	write_file(SCRATCH "low.c", source->str);
	command_output(ARM_GCC "-ffunction-sections -Wl,--gc-sections,-Ttext=0x40 " SCRATCH
			       "low.c -o " SCRATCH "low");
	write_file(SCRATCH "low.log", "  #0    00000060\n  end: complete\n");
	address = command_output(DECODE "-e " SCRATCH "low " SCRATCH "low.log");
	assert_contains(address, "_start+0x20 at " SCRATCH "low.c:205\n");
}

static const char *check_placement(const char *store, const char *sections)
{
	g_autofree char *source = g_strdup_printf(
		"#include <unspool/panic.h>\n"
		"int counter; void _start(void) { counter++; }\n"
		"__attribute__((section(\".noinit\"), used)) static int boots;\n"
		"UNSPOOL_NOINIT char kept[256]; char cleared[256]; extern char bss_end[];\n"
		"const struct unspool_port unspool_port = { .store = { %s, 256 } };\n",
		store);
	g_autofree char *script =
		g_strdup_printf("SECTIONS { .text 0x100 : { *(.text* .rodata*) }\n"
				".bss 0x20000000 : { *(.bss*) bss_end = .; }\n%s }",
				sections);

	write_file(SCRATCH "placed.c", source);
	write_file(SCRATCH "placed.ld", script);
	command_output(ARM_GCC "-Lport/ld -T" SCRATCH "placed.ld " SCRATCH "placed.c -o " SCRATCH
			       "placed");
	return run_command(TOOL " check " SCRATCH "placed 2>&1").out;
}

TEST(check_flags_a_record_that_an_update_or_a_boot_would_lose)
{
	const char *orphan = ".noinit (NOLOAD) : { *(.noinit.unspool) *(.noinit) }";
	const char *fixed = "unspool_noinit = 0x20003000; INCLUDE unspool-noinit.ld";

	assert_contains(check_placement("kept", orphan), "moves with the size of .bss");
	assert_contains(
		check_placement("kept",
				".noinit 0x20003000 (NOLOAD) : { *(.noinit) *(.noinit.*) }"),
		"moves with what precedes it in .noinit");
	assert_contains(check_placement("cleared", fixed), "which start-up overwrites");
	assert_contains(check_placement("bss_end", fixed), "moves with the size of .bss");
	assert_lacks(check_placement("kept", fixed), "the crash record at");
	assert_lacks(check_placement("(void *)0x20003f00", orphan), "the crash record at");
}
