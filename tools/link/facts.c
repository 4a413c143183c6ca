// SPDX-License-Identifier: MIT
/* The list of facts, and the header that states them. */
#include "facts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DESCRIPTION ".ascii"

/* Some assemblers' numbers begin with '#' or '$'. */
static uint64_t operand(const char *word)
{
	return strtoull(word + strspn(word, "#$"), NULL, 10);
}

void facts_describe(struct facts *facts, const char *assembly)
{
	struct words lines = words_split(assembly, "\r\n");

	facts->items = allocate(lines.count * sizeof(*facts->items));
	for (size_t i = 0; i < lines.count; i++) {
		struct words words = words_split(lines.at[i], " \t\"");

		if (words.count >= 5 && is_equal(words.at[0], DESCRIPTION) &&
		    starts_with(words.at[1], "->"))
			facts->items[facts->item_count++] =
				(struct item){ words.at[1] + 2, words.at[2], operand(words.at[3]),
					       operand(words.at[4]), 0 };
	}
}

void facts_raise(struct facts *facts, const char *name, uint64_t value)
{
	struct fact **link = &facts->first;

	while (*link && !is_equal((*link)->name, name))
		link = &(*link)->next;
	if (!*link) {
		*link = allocate(sizeof(**link));
		(*link)->name = name;
	}
	if (value > (*link)->value)
		(*link)->value = value;
}

uint64_t facts_value(const struct facts *facts, const char *name)
{
	for (const struct fact *fact = facts->first; fact; fact = fact->next)
		if (is_equal(fact->name, name))
			return fact->value;
	return 0;
}

const struct item *facts_item(const struct facts *facts, const char *kind, const char *name)
{
	for_each_item(item, facts)
		if (is_equal(item->kind, kind) && is_equal(item->name, name))
			return item;
	return NULL;
}

static void define(struct words *lines, const char *prefix, const char *name, uint64_t value)
{
	char *line = printed("#define UNSPOOL_%s%s %" PRIu64 "%s\n", prefix, name, value,
			     value > INT32_MAX ? "U" : "");

	for (char *dot = line; (dot = strchr(dot, '.'));)
		*dot = '_';
	words_add(lines, line);
}

static void define_port(struct words *lines, const struct facts *facts)
{
	define(lines, "", "PORT_KNOWN", !facts->port_varies);
	for_each_item(item, facts) {
		bool is_number = is_equal(item->kind, "number");

		if (is_number || is_equal(item->kind, "address") || is_equal(item->kind, "hook"))
			define(lines, "SETS_", item->name,
			       is_number && !facts->port_varies
				       ? item->value
				       : item->value || facts->port_varies);
	}
}

char *facts_header(const struct facts *facts)
{
	struct words lines = { 0 };

	words_add(&lines, "/* Written by \"unspool link\". port/link/probe.h explains it. */\n");
	define(&lines, "", "TAILORED", 1);
	for (const struct fact *fact = facts->first; fact; fact = fact->next)
		if (fact->value != FACT_UNKNOWN)
			define(&lines, "", fact->name, fact->value);
	define_port(&lines, facts);
	words_add(&lines, "#define UNSPOOL_UNHANDLED(X)");
	for (size_t i = 0; i < facts->unhandled.count; i++)
		words_add(&lines, printed(" \\\n\tX(%s)", facts->unhandled.at[i]));
	words_add(&lines, "\n");
	return words_join(&lines);
}
