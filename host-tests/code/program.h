/* SPDX-License-Identifier: MIT */
/*
 * Loads the assembled cases, whose ELF file is CASES, into the target. There "root" is an
 * outermost function, "back" a return address in it, and "trap" a stub that saved the PC at SP
 * and the status above it.
 */
#include <glib.h>
#include <stdio.h>

#include "support/command.h"
#include "support/target.h"

#define WORD	UNSPOOL_ADDR_SIZE
#define ROOT_SP (TARGET_STACK + 0x800)

static struct target t;

static unspool_addr label(const char *name)
{
	static const char *symbols;
	g_autofree char *key = g_strdup_printf("\n%s ", name);
	const char *line;

	if (!symbols)
		symbols = command_output("echo; " NM " -P " CASES);
	line = strstr(symbols, key);
	if (!line)
		fail_msg("there is no label %s", name);
	return line ? (unspool_addr)strtoull(line + strlen(key) + 2, NULL, 16) : 0;
}

static int load_program(void **state)
{
	static char *text, *eh_frame;
	static size_t text_size, eh_frame_size;

	(void)state;
	if (!text && !(g_file_get_contents(CASES ".text", &text, &text_size, NULL) &&
		       g_file_get_contents(CASES ".eh_frame", &eh_frame, &eh_frame_size, NULL)))
		return -1;
	target_init(&t);
	target_write(&t, TARGET_CODE, text, text_size);
	t.module.eh_frame = target_bytes(eh_frame, eh_frame_size, TARGET_TABLES);
	return 0;
}

/* Walks from an interrupted PC, with SP @depth bytes below root's. */
static void interrupt_at(unspool_addr pc, unspool_addr depth, unspool_addr link)
{
	unspool_regs_set(&t.regs, UNSPOOL_REG_LR, link);
	target_start(&t, pc, ROOT_SP - depth, true);
	target_rewalk(&t);
}

static void assert_root_is_frame(size_t n, bool sure)
{
	assert_int_equal(t.count, n + 1);
	assert_int_equal(t.frames[n].pc, label("back"));
	assert_int_equal(t.frames[n].sp, ROOT_SP);
	assert_int_equal(t.frames[n].sure, sure);
	assert_int_equal(t.end.why, UNSPOOL_STOP_COMPLETE);
}

static void assert_no_sure_caller(void)
{
	assert_true(t.count == 1 ? t.end.why != UNSPOOL_STOP_COMPLETE : !t.frames[1].sure);
}

static bool crosses_trap_with(unspool_addr status)
{
	target_poke(&t, ROOT_SP - 16, label("back"), status);
	target_start(&t, label("trap"), ROOT_SP - 16, false);
	target_rewalk(&t);
	assert_int_equal(t.end.why, t.count == 2 ? UNSPOOL_STOP_COMPLETE : UNSPOOL_STOP_USER_MODE);
	return t.count == 2;
}

static void append(void *context, const char *text, size_t size)
{
	g_string_append_len(context, text, (gssize)size);
}

#define assert_cause(text, ...) check_cause(text, (struct unspool_cause){ __VA_ARGS__ })

static void check_cause(const char *wanted, struct unspool_cause cause)
{
	g_autoptr(GString) text = g_string_new("");

	unspool_print_cause(&(struct unspool_writer){ append, text }, &cause);
	assert_string_equal(text->str, wanted);
}

static void assert_name(unsigned dwarf_number, const char *wanted)
{
	char name[UNSPOOL_REG_NAME_SIZE];

	assert_string_equal(unspool_reg_name(dwarf_number, name), wanted);
}

/* Whatever the code holds, reading it ends, and stays inside declared memory. */
TEST(random_code_is_safe_to_read)
{
	GRand *random = g_rand_new_with_seed(1);
	uint32_t *code = (uint32_t *)t.code, words = (label("end") - TARGET_CODE) / 4;

	for (int round = 0; round < 3000; round++) {
		code[g_rand_int(random) % words] ^= 1U << g_rand_int(random) % 32;
		for (unsigned reg = 0; reg < UNSPOOL_GENERAL_REGS; reg++)
			unspool_regs_set(&t.regs, reg,
					 TARGET_CODE + g_rand_int(random) % (4 * words));
		interrupt_at(TARGET_CODE + g_rand_int(random) % (4 * words), 64, label("back"));
		assert_in_range(t.end.why, UNSPOOL_STOP_COMPLETE, UNSPOOL_STOP_COUNT - 1);
	}
	g_rand_free(random);
}

int main(int argc, char **argv)
{
	return run_all_tests(argc, argv, load_program);
}
