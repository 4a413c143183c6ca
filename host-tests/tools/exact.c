// SPDX-License-Identifier: MIT
/*
 * Large binaries of this machine, packed by the command. At every byte of their code, the rule
 * from the table must be the one that the library finds in their .eh_frame.
 */
#define UNSPOOL_FOREIGN
#include "../../arch/x86_64/core.c"

#include <elf.h>
#include <stdio.h>

#include <glib.h>

#include "support/command.h"
#include "support/test.h"

#define FOLDER "build/tests/tools"

struct binary {
	GMappedFile *file, *table;
	const Elf64_Shdr *sections;
	unsigned section_count;
	struct unspool_module dwarf, packed;
};

static const char *path;

static struct unspool_bytes section_bytes(const struct binary *binary, const char *name)
{
	const char *file = g_mapped_file_get_contents(binary->file);
	const Elf64_Shdr *strings = &binary->sections[((const Elf64_Ehdr *)file)->e_shstrndx];

	for (const Elf64_Shdr *s = binary->sections; s < binary->sections + binary->section_count;
	     s++)
		if (!strcmp(file + strings->sh_offset + s->sh_name, name))
			return (struct unspool_bytes){ file + s->sh_offset,
						       file + s->sh_offset + s->sh_size,
						       s->sh_addr -
							       (uintptr_t)(file + s->sh_offset) };
	fail_msg("%s has no %s", path, name);
	return (struct unspool_bytes){ 0 };
}

static void open_binary(struct binary *binary, const char *flags)
{
	const char *name =
		command_output("mkdir -p " FOLDER " && f=$(mktemp " FOLDER "/table.XXXXXX) && " TOOL
			       " pack --as-is %s %s -o $f && printf %%s $f",
			       flags, path);
	const char *file, *table;

	*binary = (struct binary){ .file = g_mapped_file_new(path, false, NULL),
				   .table = g_mapped_file_new(name, false, NULL) };
	remove(name);
	file = g_mapped_file_get_contents(binary->file);
	table = g_mapped_file_get_contents(binary->table);
	binary->sections = (const void *)(file + ((const Elf64_Ehdr *)file)->e_shoff);
	binary->section_count = ((const Elf64_Ehdr *)file)->e_shnum;
	binary->dwarf.eh_frame = section_bytes(binary, ".eh_frame");
	binary->dwarf.eh_frame_hdr = section_bytes(binary, ".eh_frame_hdr");
	binary->packed.packed.start = table;
	binary->packed.packed.end = table + g_mapped_file_get_length(binary->table);
}

static void close_binary(struct binary *binary)
{
	g_mapped_file_unref(binary->file);
	g_mapped_file_unref(binary->table);
}

static size_t percent_of_eh_frame(const struct binary *binary, size_t percent)
{
	return (bytes_size(&binary->dwarf.eh_frame) + bytes_size(&binary->dwarf.eh_frame_hdr)) *
	       percent / 100;
}

/* Each is the offset of an expression, which begins with its size. */
static bool same_expression(const struct rule *a, unspool_addr at_a, const struct rule *b,
			    unspool_addr at_b)
{
	struct reader r;
	const uint8_t *first = (const uint8_t *)a->table->start + at_a;

	reader_open(&r, a->table, at_a);
	reader_take(&r, read_uleb(&r));
	return !memcmp(first, (const uint8_t *)b->table->start + at_b, r.at - first);
}

static bool same_column(const struct rule *a, const struct rule *b, unsigned column)
{
	unspool_addr left = a->caller.value[column], right = b->caller.value[column];
	enum how how = a->caller.how[column];

	if (how != b->caller.how[column])
		return false;
	if (how >= HOW_EXPRESSION)
		return same_expression(a, left, b, right);
	return how < HOW_OFFSET || left == right;
}

static bool same_rule(const struct rule *a, const struct rule *b)
{
	unsigned column;

	if (a->cfa_column != b->cfa_column || a->return_column != b->return_column ||
	    (a->flags ^ b->flags) & ~RULE_PLAIN || a->caller.held != b->caller.held ||
	    a->caller.interrupted != b->caller.interrupted || a->caller.unsure != b->caller.unsure)
		return false;
	for_each_column(column, a->caller.held)
		if (!same_column(a, b, column))
			return false;
	return a->cfa_column == CFA_BY_EXPRESSION
		       ? same_expression(a, a->cfa_offset, b, b->cfa_offset)
		       : a->cfa_offset == b->cfa_offset;
}

static bool has_rule_in_both(const struct binary *binary, unspool_addr pc)
{
	struct rule stated, packed;
	stop_t stop = dwarf_rule(NULL, &binary->dwarf, pc, &stated);

	if (stop != packed_rule(&binary->packed, pc, true, &packed) ||
	    (!stop && !same_rule(&stated, &packed)) || !packed_holds(&binary->packed, pc))
		fail_msg("%s: the rules differ at %#lx", path, pc);
	if (packed_head(&binary->packed, packed_position(&binary->packed, pc)) !=
	    (stop ? HEAD_NONE : head_of(&stated)))
		fail_msg("%s: the heads differ at %#lx", path, pc);
	return !stop;
}

TEST(every_byte_has_its_dwarf_rule_in_a_quarter_of_the_space)
{
	size_t bytes = 0, covered = 0;
	struct binary binary;

	open_binary(&binary, "--no-names");
	for (const Elf64_Shdr *s = binary.sections; s < binary.sections + binary.section_count; s++)
		for (size_t n = 0; s->sh_flags & SHF_EXECINSTR && n < s->sh_size; n++, bytes++)
			covered += has_rule_in_both(&binary, s->sh_addr + n);
	printf("%s: %zu bytes agree; the table takes %zu\n", path, bytes,
	       bytes_size(&binary.packed.packed));
	assert_in_range(covered, bytes / 2, bytes - 1);
	assert_in_range(bytes_size(&binary.packed.packed), 1, percent_of_eh_frame(&binary, 25));
	close_binary(&binary);
}

TEST(the_map_gives_a_calls_own_head_or_misses)
{
	/* The address of each instruction that follows a call. */
	const char *list =
		command_output("objdump -d --no-show-raw-insn %s | awk "
			       "'/^ *[0-9a-f]+:/ { if (after) print $1; after = /\\tcall/ }'",
			       path);
	size_t calls = 0, hits = 0;
	struct binary binary;

	open_binary(&binary, "--no-names --fast");
	for (const char *line = list; *line; line = strchr(line, '\n') + 1, calls++) {
		unspool_addr pc = strtoull(line, NULL, 16);
		struct code_range range;
		struct rule rule;
		head_t found;

		open_code_range(&range, &binary.packed, pc - 1);
		assert_true(has_map(&range));
		found = find_mapped(&range, pc);
		if (!found)
			continue;
		assert_int_equal(dwarf_rule(NULL, &binary.dwarf, pc - 1, &rule), 0);
		assert_int_equal(found, head_of(&rule));
		hits++;
	}
	printf("%s: the map has %zu of %zu calls\n", path, hits, calls);
	assert_in_range(hits, calls * 9 / 10 + 1, calls);
	assert_in_range(bytes_size(&binary.packed.packed), 1, percent_of_eh_frame(&binary, 66));
	close_binary(&binary);
}

int main(int argc, char **argv)
{
	int failed = argc < 2;

	for (int i = 1; i < argc; i++) {
		path = argv[i];
		failed |= run_all_tests(1, argv, NULL);
	}
	return failed;
}
