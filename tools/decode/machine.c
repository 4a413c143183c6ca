// SPDX-License-Identifier: MIT
#include "machine.h"

#define DECLARE(name)                                 \
	extern const struct parser_ops parser_##name; \
	extern const struct machine_ops machine_##name;
#define PARSER(name)  &parser_##name,
#define MACHINE(name) &machine_##name,

TARGETS(DECLARE)

const struct parser_ops *parser_of(const struct target *target)
{
	static const struct parser_ops *const parsers[] = { TARGETS(PARSER) };

	return parsers[target_index(target)];
}

const struct machine_ops *machine_of(const struct target *target)
{
	static const struct machine_ops *const machines[] = { TARGETS(MACHINE) };

	return machines[target_index(target)];
}
