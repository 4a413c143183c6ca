// SPDX-License-Identifier: MIT
/* The name that an address of hand-written code goes by. Each sample marks it with "here". */
#include "image/image.h"
#include "support/command.h"
#include "support/test.h"

#define OUT "build/tests/image/"

#define GNU_LD "gcc -static"
#define RISCV  CLANG " --target=riscv64 -fuse-ld=lld"
#define THUMB  CLANG " --target=thumbv7m-none-eabi -fuse-ld=lld"

#define FUNCTION(name) ".type " name ", %function\n" name ":\n"
#define SIZE(name)     ".size " name ", . - " name "\n"

static void assert_named(const char *compiler, const char *source, const char *name)
{
	g_autofree char *whole =
		g_strconcat(".text\n.globl _start\n_start: nop\n", source, "\n", NULL);
	g_autoptr(Image) image = NULL;
	const struct symbol *function;
	const char *here;

	assert_true(g_file_set_contents(OUT "sample.s", whole, -1, NULL));
	here = command_output("%s -nostdlib " OUT "sample.s -o " OUT "sample && nm " OUT
			      "sample | grep -w here",
			      compiler);
	image = image_open(OUT "sample", NULL);
	assert_non_null(image);
	function = image_function(image, strtoull(here, NULL, 16));
	assert_string_equal(function ? function->name : "none", name);
}

TEST(a_hidden_label_keeps_its_name_under_each_linker)
{
	const char *source = ".globl trap_entry\n.hidden trap_entry\ntrap_entry: nop\nhere: nop";

	assert_named(GNU_LD, source, "trap_entry");
	assert_named("gcc -shared", source, "trap_entry");
	assert_named(RISCV, source, "trap_entry");
}

TEST(a_local_label_is_a_name_only_where_its_own_cfi_begins)
{
	assert_named(GNU_LD, "loop: nop\nhere: jmp loop", "_start");
	assert_named(GNU_LD, "stub: .cfi_startproc\nnop\nhere: ret\n.cfi_endproc", "stub");
}

TEST(a_size_that_is_less_than_the_cfi_is_mended)
{
	assert_named(GNU_LD,
		     FUNCTION("f") ".cfi_startproc\nret\n" SIZE("f") "here: ret\n.cfi_endproc",
		     "f");
}

TEST(a_size_that_the_code_runs_past_is_mended)
{
	assert_named(GNU_LD, FUNCTION("f") "push %rbx\n" SIZE("f") "pop %rbx\nhere: ret", "f");
	assert_named(RISCV, FUNCTION("f") "beqz a0, 1f\nret\n" SIZE("f") "1: li a0, 1\nhere: ret",
		     "f");
	assert_named(THUMB, FUNCTION("f") "push {lr}\n" SIZE("f") "bl f\nhere: pop {pc}", "f");
}

TEST(code_after_a_whole_function_does_not_take_its_name)
{
	assert_named(GNU_LD, FUNCTION("f") "ret\n" SIZE("f") "here: push %rbx", "none");
	assert_named(GNU_LD, FUNCTION("f") "call f\n" SIZE("f") "here: push %rbx", "none");
	assert_named(GNU_LD, FUNCTION("f") "push %rbx\n" SIZE("f") "ret\nhere: push %rbx", "none");
}

int main(int argc, char **argv)
{
	command_output("mkdir -p " OUT);
	return run_all_tests(argc, argv, NULL);
}
