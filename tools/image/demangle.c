// SPDX-License-Identifier: MIT
/* Names as people write them. Every host's C++ runtime has a demangler; Homebrew has no libiberty.
 */
#include "demangle.h"

#include <stdlib.h>

#include "image.h"

/* GNU's demangler refuses longer names, and so all hosts do. */
#define MAX_CXX_LENGTH 1024

char *__cxa_demangle(const char *name, char *buffer, size_t *size, int *status);

static char *demangle_prefix(const char *name, size_t length)
{
	g_autofree char *prefix = g_strndup(name, length);

	return __cxa_demangle(prefix, NULL, NULL, NULL);
}

/* What a member function says of "this" belongs to its parameters. */
static char *without_qualifiers(char *plain)
{
	static const char *const qualifiers[] = { " &&", " &", " restrict", " volatile", " const" };

	for (size_t n = 0; n < G_N_ELEMENTS(qualifiers); n++)
		if (g_str_has_suffix(plain, qualifiers[n]))
			plain[strlen(plain) - strlen(qualifiers[n])] = '\0';
	return plain;
}

/*
 * The types of the result and the parameters come last. Without them the name is that of a
 * variable, so this finds the shortest start that is whole, with no template arguments (I) or ABI
 * tag (B) to follow.
 */
static char *demangle_without_parameters(const char *name, size_t length)
{
	bool is_nested = name[2] == 'N';

	for (size_t end = 3; end <= length; end++) {
		char *plain;

		if ((is_nested && name[end - 1] != 'E') || name[end] == 'I' || name[end] == 'B')
			continue;
		plain = demangle_prefix(name, end);
		if (plain)
			return without_qualifiers(plain);
	}
	return NULL;
}

static const char *demangle_cxx(const char *name, bool parameters, GString *to)
{
	size_t length = strcspn(name, ".@");
	g_autofree char *plain = NULL;

	if (!g_str_has_prefix(name, "_Z") || length > MAX_CXX_LENGTH)
		return NULL;
	plain = parameters ? demangle_prefix(name, length)
			   : demangle_without_parameters(name, length);
	if (!plain)
		return NULL;
	g_string_append(to, plain);
	return name + length;
}

char *symbol_demangle(const char *name, bool parameters)
{
	GString *plain = g_string_new(NULL);
	const char *rest = demangle_rust_v0(name, plain);

	if (!rest)
		rest = demangle_rust_legacy(name, g_string_truncate(plain, 0));
	/* These suffixes only make the name unique, like the hash that it has just lost. */
	if (rest && *rest && (g_str_has_prefix(rest, ".llvm.") || g_ascii_isdigit(rest[1])))
		rest = "";
	if (!rest)
		rest = demangle_cxx(name, parameters, g_string_truncate(plain, 0));
	/* A suffix such as ".cold" tells a part or a clone from its function. */
	return g_string_free(g_string_append(plain, rest ? rest : name), false);
}
