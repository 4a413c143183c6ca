// SPDX-License-Identifier: MIT
/* unspool check as a CI job uses it: it fails for what harms a trace, and for nothing else. */
#include <glib.h>

#include "support/command.h"
#include "support/test.h"

#define HERE	"host-tests/check/"
#define OUT	"build/tests/check/"
#define IMAGE	OUT "firmware.elf"
#define WAIVERS OUT "waivers"

/* @edit is a sed command for the linker script. */
static void link_edited(const char *edit, const char *flags)
{
	command_output("mkdir -p " OUT " && sed '%s' " HERE "firmware.ld >" OUT "firmware.ld",
		       edit);
	command_output("arm-none-eabi-gcc -mthumb -mcpu=cortex-m3 -nostdlib -Icore/include "
		       "-Iarch/cortex-m/include -Iport/include -T " OUT "firmware.ld " HERE
		       "firmware.S %s -o " IMAGE,
		       flags);
}

static void link_firmware(const char *flags)
{
	link_edited("", flags);
}

static const char *check(const char *options, int status)
{
	struct command result = run_command(TOOL " check %s " IMAGE, options);

	if (result.status != status)
		fail_msg("status %d from:\n%s%s", result.status, result.out, result.err);
	return result.out;
}

static void write_waivers(const char *text, ssize_t size)
{
	assert_true(g_file_set_contents(WAIVERS, text, size, NULL));
}

TEST(faults_that_harm_no_trace_are_only_counted)
{
	const char *text;

	link_firmware("");
	text = check("", 0);
	assert_contains(text, "registers that no trace needs: 1 (reuses_a_register)");
	assert_contains(text, "tasks that save no return address: 1 (task)");
	assert_lacks(text, "CFI says");
	assert_contains(check("--verbose", 0), "code does  cfa=sp+8 r5=undefined lr=[cfa-4]");
	check("--strict", 1);
}

TEST(a_called_function_that_saves_no_return_address_is_an_error)
{
	link_firmware("-DHARM");
	assert_contains(check("", 1),
			"error: saves_no_lr makes calls without saving its return address");
}

TEST(code_that_calls_and_has_no_rule_is_an_error_unless_the_port_declares_it)
{
	const char *text;

	link_firmware("-DHARM");
	text = check("", 1);
	assert_contains(text, "error: second_stub has no CFI");
	assert_contains(text, "error: an_entry has no CFI");
	link_firmware("-DHARM " HERE "port.c");
	assert_contains(check("", 1), "errors 1,");
}

TEST(waivers_let_only_what_they_name_pass)
{
	link_firmware("-DHARM");
	write_waivers("no-cfi *_stub\nno-return-address saves_no_lr\nwrong-cfi an_entry\n", -1);
	assert_contains(check("--waivers " WAIVERS, 1), "errors 1,");
	assert_contains(check("--waivers " WAIVERS, 1), "the waiver on line 3 matches nothing");
}

TEST(waivers_may_be_saved_by_a_windows_editor)
{
	static const char utf16[] = "\xff\xfe"
				    "n\0o\0";

	link_firmware("-DHARM");
	write_waivers("\xef\xbb\xbfno-tables\r\n# Never run.\r\n\r\nno-cfi\t * \r\n"
		      "no-return-address saves_no_lr",
		      -1);
	assert_lacks(check("--waivers " WAIVERS, 0), "matches nothing");
	write_waivers(utf16, sizeof(utf16) - 1);
	assert_contains(run_command(TOOL " check --waivers " WAIVERS " " IMAGE).err, "as UTF-8");
}

TEST(a_note_ahead_of_the_vector_table_or_the_entry_code_is_an_error)
{
	link_firmware("-Wl,--build-id");
	assert_contains(command_output("arm-none-eabi-objdump -h " IMAGE),
			".note.gnu.build-id 00000024  08000000");
	assert_contains(check("", 1), "note is at 0x8000000, ahead of the vector table");

	link_edited("/KEEP/d", "-Wl,--build-id,--gc-sections");
	assert_contains(check("", 1), "ahead of the entry code");
}

TEST(a_note_after_the_code_passes)
{
	link_edited("/text :/a .note.gnu.build-id : { *(.note*) } > FLASH", "-Wl,--build-id");
	assert_contains(check("", 0), "build ID");
}

int main(int argc, char **argv)
{
	return run_all_tests(argc, argv, NULL);
}
