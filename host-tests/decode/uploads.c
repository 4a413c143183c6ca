// SPDX-License-Identifier: MIT
/* The forms in which a record leaves a device, and the ways in which it reaches the command. */
#include "support.h"

#define WORDS "od -v -An -tx4 -w16 | awk '{ $1 = $1; printf "

/* Each is a shell filter for a dump of memory. */
static const char *const forms[] = {
	"base64",
	"base64 -w 0",
	"base64 -w 61 | sed 's/$/\\r/'",
	"base64 -w 0 | tr +/ -_ | tr -d =",
	"base64 | sed 's/^/[   12.034567] upload: /'",
	"base64 -w 0 | jq -R '{ device: \"0123456789abcdef0123\", record: . }' | sed 's,/,\\\\/,g'",
	"base64 | jq -Rsc '{ record: . }'",
	"xxd -p",
	"xxd -p -u | tr -d '\\n'",
	"xxd -p | sed 's/.*/2027-01-04 10:00:00,&,kitchen/'",
	"xxd",
	"xxd -i",
	"hexdump -C",
	"hexdump",
	"od -Ax -tx1z",
	"od -v -An -tx8",
	"cat >raw; objcopy -I binary -O ihex --change-addresses 0x2000ff80 raw text; cat text",
	"cat >raw; objcopy -I binary -O srec raw text; cat text",
	"cat >raw; objcopy -I binary -O srec --change-addresses 0x20000000 raw text; cat text",
	/* OpenOCD's mdw, and J-Link's mem32 and mem. */
	(WORDS "\"0x%08x: %s \\n\", 536870896 + 16 * NR, $0 }'"),
	(WORDS "\"%08X = %s\\n\", 536870896 + 16 * NR, toupper($0) }'"),
	"hexdump -v -e '\"%08_ax = \" 8/1 \"%02X \" \"  \" 8/1 \"%02X \"' -e '\"  \" 16/1 \"%_p\" \"\\n\"'",
	"gzip",
	"cat >raw; head -c 99 raw | gzip; tail -c +100 raw | gzip",
	"head -c 70000 /dev/zero; cat",
};

TEST(every_form_gives_the_binary_records_result)
{
	const char *clean = command_output(DECODE FIRST SCRATCH "store.bin");

	command_output("cd " SCRATCH " && { head -c 1004 /dev/zero; cat store.bin; } >offset.bin");
	for (size_t n = 0; n < ARRAY_SIZE(forms); n++) {
		g_autofree char *filter = g_strconcat("cd " SCRATCH "; ", forms[n], NULL);

		assert_same_result("store.bin", filter, clean);
		if (!strstr(forms[n], "-tx8"))
			assert_same_result("offset.bin", filter, clean);
	}
}

TEST(record_that_ends_in_unpadded_base64_is_whole)
{
	for (size_t n = 1; n <= 3; n++) {
		command_output("cd " SCRATCH " && ../first panic a.bin %.*s |"
			       "sed -n 's/^ *@....\\(.*\\)....;$/\\1/p' | xxd -r -p |"
			       "base64 -w 0 | tr -d = >bare",
			       (int)n, "abc");
		assert_contains(command_output(DECODE FIRST SCRATCH "bare"), "give_up");
	}
}

TEST(standard_input_finds_whatever_a_file_does)
{
	static const char *const filters[] = { "base64", "xxd", "gzip",
					       "head -c 70000 /dev/zero; cat",
					       "cat Makefile Makefile -" };
	const char *clean = command_output(DECODE FIRST SCRATCH "store.bin");

	for (size_t n = 0; n < ARRAY_SIZE(filters); n++)
		assert_contains(
			command_output("(%s) <" SCRATCH "store.bin | " DECODE FIRST, filters[n]),
			clean);
}

TEST(forms_may_share_a_file)
{
	command_output("cd " SCRATCH " && { cat store.bin panic.report; base64 deep.bin;"
		       "xxd store.bin; base64 -w 0 store.bin; echo; } >mixed");
	assert_string_equal(query(FIRST SCRATCH "mixed", ".crashes[] | .count, .function"),
			    "3poke1give_up1ping");
}

TEST(damaged_upload_is_named)
{
	assert_damage_named("store.bin", "base64 | sed 3d", "checksum is wrong");
	assert_damage_named("store.bin", "base64 | head -n 3", "cut off");
	assert_damage_named("store.bin", "xxd | sed 5d", "checksum is wrong");
	assert_damage_named("store.log", "gzip | head -c -20", "gzip data is cut off");
	assert_damage_named("store.log", "gzip; echo more", "gzip data is damaged");
}

TEST(archive_is_refused_by_name)
{
	assert_damage_named("store.log", "xz", "compressed with xz");
	assert_damage_named("store.log", "bzip2", "compressed with bzip2");
	assert_damage_named("store.log", "zstd", "compressed with zstd");
	assert_damage_named("store.log", "zip -q0 - -", "a zip archive");
	assert_damage_named("store.log", "tar c -C " SCRATCH " store.bin panic.log",
			    "a tar archive");
	assert_damage_named("store.log", "tar cz -C " SCRATCH " store.bin", "a tar archive");
	assert_int_equal(run_command(DECODE FIRST "<" SCRATCH "variant").status, 1);
}

TEST(folder_is_followed_through_links_and_a_broken_one_is_named)
{
	command_output("cd " SCRATCH " && mkdir -p linked/in elsewhere && cp store.bin elsewhere &&"
		       "ln -s ../elsewhere linked/out && ln -s .. linked/in/circle");
	assert_string_equal(query(FIRST SCRATCH "linked", ".crashes[].count, .errors[]"), "1");
	command_output("ln -s nowhere " SCRATCH "linked/broken");
	assert_complains(FIRST SCRATCH "linked", 2, "broken: No such file");
}
