// SPDX-License-Identifier: MIT
/* Any bytes as a packed table: its rules, its map and its names, all through its code. */
#define UNSPOOL_FOREIGN
#include "../../arch/x86_64/core.c"

#include <assert.h>
#include <string.h>

#define PROBES 24

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A head that nothing takes would never be looked up. */
static volatile head_t taken;

struct line {
	char text[UNSPOOL_NAME_SIZE + 64];
	size_t size;
};

static void collect(void *context, const char *text, size_t size)
{
	struct line *line = context;

	assert(size < sizeof(line->text) - line->size);
	memcpy(line->text + line->size, text, size);
	line->size += size;
}

static void probe_name(const struct unspool_module *module, unspool_addr pc)
{
	struct line line = { .size = 0 };
	char name[UNSPOOL_NAME_SIZE], cut[5];
	struct unspool_symbol_info info;
	bool named = unspool_symbol(module, pc, name, sizeof(name), &info);

	assert(named == unspool_symbol(module, pc, cut, sizeof(cut), NULL));
	assert(named ==
	       unspool_print_symbol(&(struct unspool_writer){ collect, &line }, module, pc, pc));
	if (!named) {
		assert(!line.size && !*name);
		return;
	}
	assert(info.offset < info.size && strlen(name) == info.name_length);
	assert(!strncmp(name, cut, sizeof(cut) - 1) && !memcmp(name, line.text, info.name_length));
	for (size_t i = 0; i < line.size; i++)
		assert((uint8_t)line.text[i] >= ' ');
}

static void probe_rule(const struct unspool_module *module, unspool_addr pc)
{
	bool held = packed_holds(module, pc);
	struct rule rule;

	if (packed_rule(module, pc, pc & 1, &rule))
		return;
	assert(held && !(rule.caller.held & ~ALL_COLUMNS) && rule.return_column <= COLUMN_NONE);
	taken = head_of(&rule);
}

static void probe_heads(const struct unspool_module *module, unspool_addr site)
{
	struct code_range range;

	if (!module_holds(module, site))
		return;
	open_code_range(&range, module, site);
	assert(code_holds(&range, site + 1));
	if (is_packed(&range))
		taken = packed_head(module, code_position(&range, site + 1));
	if (has_map(&range)) {
		taken = find_mapped(&range, site + 1);
		taken = find_mapped(&range, range.first);
		taken = find_mapped(&range, range.first + range.length - 1);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct unspool_module module = { .packed = { data, data + size, 0 } };
	unspool_addr pc;

	unspool_packed_attach(&module);
	pc = module.text.start;
	for (unsigned n = 0; n < PROBES; n++, pc += n * n / 4 + size % 7) {
		probe_rule(&module, pc);
		if (n % 4 == size % 4)
			probe_name(&module, pc);
		probe_heads(&module, pc);
	}
	return 0;
}
