// SPDX-License-Identifier: MIT
/* Files and command lines as people really give them. */
#include "fixture.h"

#include "support/random.h"

#define INPUT  OUT "input"
#define OUTPUT OUT "output"

static void assert_one_line(struct command result, const char *cause)
{
	assert_int_equal(result.status, 2);
	assert_string_equal(result.out, "");
	assert_contains(result.err, cause);
	assert_string_equal(strchr(result.err, '\n'), "\n");
}

static void assert_refused(const char *recipe, const char *cause)
{
	command_output("rm -rf " INPUT " " OUTPUT " && %s", recipe);
	assert_one_line(run_command(TOOL " pack " INPUT " -o " OUTPUT), cause);
	assert_false(g_file_test(OUTPUT, G_FILE_TEST_EXISTS));
}

TEST(each_unusable_input_gets_one_line_and_no_output)
{
	assert_refused("true", "No such file");
	assert_refused("mkdir " INPUT, "not a regular file");
	assert_refused("mkfifo " INPUT, "not a regular file");
	assert_refused("touch " INPUT, "empty");
	assert_refused("cp LICENSE " INPUT, "not an ELF file");
	assert_refused("head -c 20 " KERNEL " >" INPUT, "truncated");
	assert_refused("head -c -100 " KERNEL " >" INPUT, "truncated");
	assert_refused("gcc -c " SAMPLES "program.c -o " INPUT, "relocatable");
	assert_refused("ar rc " INPUT " " KERNEL, "archive");
	assert_refused("objcopy --only-keep-debug " KERNEL " " INPUT, "separate debug file");
	assert_refused("objcopy -R .eh_frame -R .eh_frame_hdr " KERNEL " " INPUT, "no CFI");
	assert_refused("x86_64-linux-gnu-gcc -mx32 -nostdlib -static " SAMPLES
		       "program.c -o " INPUT,
		       "another architecture (x32");
	assert_refused("arm-none-eabi-gcc -mcpu=arm926ej-s -nostdlib " SAMPLES
		       "program.c -o " INPUT,
		       "another architecture (32-bit Arm, older than Armv7");
	assert_refused("arm-none-eabi-gcc -mbig-endian -nostdlib " SAMPLES "program.c -o " INPUT,
		       "big-endian");
}

TEST(an_image_mostly_without_cfi_fails_unless_forced)
{
	link_kernel(INPUT ".elf", "-fno-asynchronous-unwind-tables");
	assert_refused("cp " INPUT ".elf " INPUT, "compile with -g");
	command_output(TOOL " pack --force " INPUT " -o " OUTPUT);
}

TEST(mistakes_on_the_command_line_are_named)
{
	assert_one_line(run_command(TOOL " unpack"), "no verb \"unpack\"");
	assert_one_line(run_command(TOOL " pack " KERNEL), "-o FILE or --embed");
	assert_one_line(run_command(TOOL " check"), "usage: unspool check");
	assert_one_line(run_command(TOOL " cfi --fats " KERNEL), "--fats");
	assert_one_line(run_command(TOOL " pack " KERNEL " -o ./" KERNEL), "replace the image");
	assert_one_line(run_command(TOOL " pack --embed " KERNEL), "no space is reserved");
	assert_one_line(run_command(TOOL " pack " KERNEL " -o " OUT "absent/table"),
			"cannot write");
	assert_one_line(run_command(TOOL " cfi " KERNEL " absent"), "no function is called absent");
	assert_one_line(run_command(TOOL " cfi " KERNEL " 0x10"), "no CFI covers 0x10");
}

TEST(stripped_split_and_compressed_images_give_the_same_table)
{
	static const char *const recipes[] = {
		"objcopy --compress-debug-sections=zlib whole variant",
		"objcopy --compress-debug-sections=zlib-gnu whole variant",
		"objcopy --compress-debug-sections=zstd whole variant",
		("objcopy --only-keep-debug --compress-debug-sections whole variant.debug && "
		 "objcopy --strip-all --add-gnu-debuglink=variant.debug whole variant"),
	};

	link_kernel(OUT "whole", "-g -fno-asynchronous-unwind-tables -Wl,--build-id");
	command_output(TOOL " pack " OUT "whole -o " OUT "whole.table");
	for (size_t i = 0; i < ARRAY_SIZE(recipes); i++)
		command_output("(cd " OUT " && %s) && " TOOL " pack " OUT "variant -o " OUTPUT
			       ".table && cmp " OUTPUT ".table " OUT "whole.table",
			       recipes[i]);

	/* The debug file of another build is not used. */
	link_kernel(OUT "variant.debug",
		    "-g -fno-asynchronous-unwind-tables -Wl,--build-id -DSEED=2");
	assert_one_line(run_command(TOOL " pack " OUT "variant -o " OUTPUT ".table"), "CFI");
}

TEST(a_build_id_that_is_too_long_is_refused)
{
	for (gsize size = 36; size <= 68; size += 32) {
		g_autofree char *digits = g_strnfill(2 * size, 'a');
		g_autofree char *flags = g_strconcat("-Wl,--build-id=0x", digits, NULL);

		link_kernel(OUT "long-id", flags);
		assert_one_line(run_command(TOOL " pack " OUT "long-id -o " OUTPUT ".table"),
				"build ID is longer");
	}
}

TEST(an_entry_point_outside_the_code_does_no_harm)
{
	link_kernel(OUT "far-entry", "-Wl,-e,0x10");
	command_output(TOOL " pack " OUT "far-entry -o " OUTPUT ".table");
}

TEST(a_stripped_image_packs_with_no_names)
{
	command_output("strip " KERNEL " -o " OUT "stripped");
	assert_contains(command_output(TOOL " pack --json " OUT "stripped -o " OUTPUT ".table"),
			"\"name_bytes\":0,");
}

TEST(a_damaged_image_is_packed_or_refused)
{
	enum {
		ROUNDS = 12,
		FLIPS = 24,
		HEADERS = 1500
	};
	size_t size;
	const uint8_t *whole = contents_of(KERNEL, &size);
	uint64_t seed = 1;

	for (unsigned round = 0; round < ROUNDS; round++) {
		g_autofree char *bytes = g_memdup2(whole, size);
		struct command result;

		for (unsigned n = 0; n < FLIPS; n++)
			bytes[size - 1 - random_below(&seed, n % 4 ? size : HEADERS)] =
				(char)random_next(&seed);
		assert_true(g_file_set_contents(OUT "damaged", bytes, (gssize)size, NULL));
		result = run_command(TOOL " pack --fast " OUT "damaged -o " OUTPUT ".table");
		if (result.status)
			assert_one_line(result, "unspool: ");
	}
}
