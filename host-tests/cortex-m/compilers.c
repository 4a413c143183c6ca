// SPDX-License-Identifier: MIT
/* .ARM.exidx from real compilers, against the DWARF of the same image as elfutils reads it. */
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

#define LIVE INT32_MAX

static struct unspool_bytes find_section(Elf *elf, const char *name)
{
	size_t names;

	assert_int_equal(elf_getshdrstrndx(elf, &names), 0);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const Elf32_Shdr *header = elf32_getshdr(section);

		if (!strcmp(elf_strptr(elf, names, header->sh_name), name))
			return target_bytes(elf_getdata(section, NULL)->d_buf, header->sh_size,
					    header->sh_addr);
	}
	fail_msg("no %s", name);
	abort();
}

/* Where DWARF has a register, counting from the CFA, or LIVE. */
static int32_t dwarf_slot(Dwarf_Frame *frame, unsigned reg)
{
	Dwarf_Op storage[3], *ops;
	size_t count;

	assert_int_equal(dwarf_frame_register(frame, (int)reg, storage, &ops, &count), 0);
	return count == 2 && ops[1].atom == DW_OP_plus_uconst ? (int32_t)ops[1].number : LIVE;
}

static int32_t rule_slot(const struct rule *rule, unsigned reg)
{
	return column_how(&rule->caller, reg) == HOW_OFFSET ? (int32_t)rule->caller.value[reg]
							    : LIVE;
}

static void compare_call(Dwarf_Frame *frame, const Dwarf_Op *cfa, unspool_addr pc)
{
	struct rule rule;

	assert_int_equal(ehabi_rule(&t.module, pc, false, &rule), 0);
	assert_int_equal(rule.cfa_column, cfa->number);
	assert_int_equal(rule.cfa_offset, cfa->number2);
	assert_int_equal(rule_slot(&rule, UNSPOOL_REG_LR), dwarf_slot(frame, UNSPOOL_REG_LR));
	/* A register that is pushed only to move SP is padding to one table, and saved to the
	 * other. */
	for (unsigned reg = 4; reg <= 11; reg++)
		if (rule_slot(&rule, reg) != LIVE)
			assert_int_equal(rule_slot(&rule, reg), dwarf_slot(frame, reg));
}

/* Returns whether reading ahead was sure. */
static bool compare_interrupted(Dwarf_Frame *frame, const Dwarf_Op *cfa, unspool_addr pc)
{
	struct unspool_cursor cursor;
	struct rule rule;
	int32_t slot = dwarf_slot(frame, UNSPOOL_REG_LR);

	target_start(&t, pc, STACK, true);
	unspool_start(&cursor, &t.space, &t.regs, NULL);
	assert_int_equal(ehabi_rule(&t.module, pc, true, &rule), 0);
	code_review_rule(&cursor, &rule);
	if (rule.caller.unsure)
		return false;
	if (rule.cfa_offset != cfa->number2 || rule_slot(&rule, UNSPOOL_REG_LR) != slot)
		fail_msg("at %x the CFA is sp+%d, not sp+%d", pc, (int)cfa->number2,
			 rule.cfa_offset);
	return true;
}

struct comparison {
	unsigned calls, instructions, sure;
};

static void compare_image(const char *path, bool every_instruction, struct comparison *count)
{
	char **lines = g_strsplit(
		command_output("arm-none-eabi-objdump -d --no-show-raw-insn %s", path), "\n", -1);
	int fd = open(path, O_RDONLY);
	Dwarf *dwarf = dwarf_begin(fd, DWARF_C_READ);
	struct unspool_bytes text;

	assert_non_null(dwarf);
	text = find_section(dwarf_getelf(dwarf), ".text");
	target_write(&t, CODE(0), text.start, bytes_size(&text));
	t.module.exidx = find_section(dwarf_getelf(dwarf), ".ARM.exidx");
	t.module.extab = find_section(dwarf_getelf(dwarf), ".ARM.extab");

	for (char **line = lines; *line; line++) {
		char *name;
		unspool_addr pc = (unspool_addr)strtoul(*line, &name, 16);
		Dwarf_Frame *frame;
		Dwarf_Op *cfa;
		size_t size;

		if (*name != ':' || strstr(name, "\t.") || strstr(name, "\tnop") ||
		    dwarf_cfi_addrframe(dwarf_getcfi(dwarf), pc, &frame))
			continue;
		assert_int_equal(dwarf_frame_cfa(frame, &cfa, &size), 0);
		if (g_str_has_prefix(name, ":\tbl\t")) {
			compare_call(frame, cfa, pc);
			count->calls++;
		}
		/* Where two instructions free a frame, gcc describes only the second. */
		if (every_instruction && cfa->number == UNSPOOL_REG_SP &&
		    !(strstr(line[-1], "\tsp, sp, #") && strstr(line[-1], "add") &&
		      strstr(name, "add"))) {
			count->sure += compare_interrupted(frame, cfa, pc);
			count->instructions++;
		}
		free(frame);
	}
	g_strfreev(lines);
	dwarf_end(dwarf);
	close(fd);
}

TEST(exidx_agrees_with_dwarf_at_every_call)
{
	glob_t images;

	assert_int_equal(glob("build/tests/cortex-m/*.elf", 0, NULL, &images), 0);
	assert_true(images.gl_pathc >= 9);
	for (size_t i = 0; i < images.gl_pathc; i++) {
		struct comparison count = { 0 };

		compare_image(images.gl_pathv[i], false, &count);
		assert_true(count.calls >= 80);
	}
	globfree(&images);
}

/* Only gcc, and only for Thumb-2, describes every instruction. */
TEST(exidx_with_reading_ahead_agrees_with_dwarf_at_every_instruction)
{
	struct comparison count = { 0 };

	compare_image("build/tests/cortex-m/gcc-m4-O2.elf", true, &count);
	assert_true(count.instructions >= 1000);
	assert_int_equal(count.sure, count.instructions);
}
