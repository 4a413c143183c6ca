// SPDX-License-Identifier: MIT
#include "subject.h"

const char *const compiled_images[] = {
	"libc-thumb",	 "libc-thumb1",	 "libc-riscv32", "libc-riscv64",  "libc-aarch64",
	"libc-x86_64",	 "clang-thumb",	 "clang-thumb1", "clang-riscv32", "clang-riscv64",
	"clang-aarch64", "clang-x86_64", NULL,
};

const struct subject *subject(const char *name)
{
	static GHashTable *known;
	g_autofree char *path =
		name[0] == '/' ? g_strdup(name) : g_strdup_printf(IMAGES "/%s.elf", name);
	struct subject *found;
	GError *error = NULL;

	if (!known)
		known = g_hash_table_new(g_str_hash, g_str_equal);
	found = g_hash_table_lookup(known, name);
	if (found)
		return found;
	found = g_new(struct subject, 1);
	found->image = image_open(path, &error);
	if (!found->image)
		g_error("%s", error->message);
	found->cfi = cfi_load(found->image);
	found->analysis = analysis_run(found->image, found->cfi);
	g_hash_table_insert(known, g_strdup(name), found);
	return found;
}

uint64_t address_of(const struct subject *subject, const char *symbol)
{
	for_each_in(struct symbol, candidate, subject->image->symbols)
		if (!strcmp(candidate->name, symbol))
			return candidate->start;
	fail_msg("%s has no %s", subject->image->path, symbol);
	return 0;
}

const struct unwind_rule *rule_in(GArray *rows, uint64_t address)
{
	const struct row *row = ranges_find(rows, address);

	return row ? row->rule : NULL;
}

int main(int argc, char **argv)
{
	return run_all_tests(argc, argv, NULL);
}
