// SPDX-License-Identifier: MIT
/* Which file a line of source is taken from, and what is said of it. */
#include "fixture.h"

#define MOVED	 OUT "moved/"
#define THE_LINE "14 | store_twice(read_meter(reading));\n"

static const char *decode_start(void)
{
	return decode_call_in("_start", "-s " MOVED);
}

static void move_sources(void)
{
	command_output("mv " BUILT "src " MOVED);
}

TEST(an_image_from_windows_keeps_its_paths_and_finds_its_sources)
{
	build_sample("gcc -g \"-fdebug-prefix-map=$PWD=C:\\\\work\\\\build\" "
		     "'-fdebug-prefix-map=src=D:\\meter\\src'");
	move_sources();
	assert_contains(decode_start(), " at D:\\meter\\src\\start.c:14\n");
	assert_contains(decode_start(), THE_LINE);

	build_sample(CLANG " -g -fdebug-prefix-map=$PWD=C:/build -fdebug-prefix-map=src=C:/meter");
	move_sources();
	assert_contains(decode_start(), " at C:/meter/start.c:14\n");
	assert_contains(decode_start(), THE_LINE);
}

TEST(line_endings_do_not_make_another_file)
{
	build_sample(CLANG " -g");
	move_sources();
	command_output("sed -i 's/$/\\r/' " MOVED "start.c && touch -d tomorrow " MOVED "start.c");
	assert_contains(decode_start(), THE_LINE);
}

TEST(an_edit_is_known_by_the_checksum_whatever_its_date)
{
	build_sample(CLANG " -g");
	move_sources();
	command_output("sed -i 's/(;;)/(;1;)/' " MOVED "start.c && touch -d yesterday " MOVED
		       "start.c");
	assert_contains(decode_start(), "differs from the one that was compiled");
}

TEST(a_namesake_is_called_one_and_gives_way_to_the_real_file)
{
	static const char *const compilers[] = { "gcc -g", CLANG " -g" };

	for (size_t n = 0; n < ARRAY_SIZE(compilers); n++) {
		build_sample(compilers[n]);
		command_output("mkdir " MOVED " && seq 100 200 >" MOVED "start.c");
		assert_contains(decode_start(), THE_LINE);
		command_output("rm -r " BUILT "src");
		assert_contains(decode_start(), "14 | 113    (only a namesake");
	}
}
