// SPDX-License-Identifier: MIT
#include "target.h"

#define DECLARE(name) extern const struct target target_##name;
#define ADDRESS(name) &target_##name,

TARGETS(DECLARE)

const struct target *const targets[] = { TARGETS(ADDRESS) NULL };

const struct target *target_find(unsigned machine, unsigned address_size)
{
	for (const struct target *const *t = targets; *t; t++)
		if ((*t)->machine == machine && (*t)->address_size == address_size)
			return *t;
	return NULL;
}

unsigned target_index(const struct target *target)
{
	unsigned index = 0;

	while (targets[index] != target)
		index++;
	return index;
}

char *target_names(void)
{
	GString *names = g_string_new(NULL);

	for (const struct target *const *t = targets; *t; t++)
		g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*t)->name);
	return g_string_free(g_string_append(names, TARGETS_LEFT_OUT), false);
}
