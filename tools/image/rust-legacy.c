// SPDX-License-Identifier: MIT
/* Rust's first mangling: a nested C++ name whose last part is a hash, with escapes in the others.
 */
#include <stdbool.h>
#include <stdint.h>

#include "demangle.h"

#define HASH_DIGITS 16

/* Appends what "$LT$" or "$u7b$" stands for, and returns its length. 0 if @at is no escape. */
static size_t append_escape(GString *plain, const char *at)
{
	static const struct {
		const char *escape, *text;
	} named[] = {
		{ "..", "::" },	 { "$SP$", "@" }, { "$BP$", "*" }, { "$RF$", "&" }, { "$LT$", "<" },
		{ "$GT$", ">" }, { "$LP$", "(" }, { "$RP$", ")" }, { "$C$", "," },
	};
	uint64_t code;
	char *end;

	for (size_t n = 0; n < G_N_ELEMENTS(named); n++) {
		if (!strncmp(at, named[n].escape, strlen(named[n].escape))) {
			g_string_append(plain, named[n].text);
			return strlen(named[n].escape);
		}
	}
	if (at[0] != '$' || at[1] != 'u')
		return 0;
	code = g_ascii_strtoull(at + 2, &end, 16);
	if (*end != '$' || !code || code > UINT32_MAX || !g_unichar_validate((gunichar)code))
		return 0;
	g_string_append_unichar(plain, (gunichar)code);
	return (size_t)(end + 1 - at);
}

static void append_part(GString *plain, const char *part)
{
	/* A part that would begin with an escape has an underscore before it. */
	for (part += g_str_has_prefix(part, "_$"); *part;) {
		size_t length = append_escape(plain, part);

		if (!length)
			g_string_append_c(plain, *part++);
		part += length;
	}
}

static bool is_hash(const char *part)
{
	return part[0] == 'h' && strspn(part + 1, "0123456789abcdef") == HASH_DIGITS &&
	       !part[1 + HASH_DIGITS];
}

const char *demangle_rust_legacy(const char *name, GString *plain)
{
	if (!g_str_has_prefix(name, "_ZN"))
		return NULL;
	for (name += strlen("_ZN"); g_ascii_isdigit(*name);) {
		g_autofree char *part = NULL;
		char *start;
		uint64_t length = g_ascii_strtoull(name, &start, 10);

		if (strnlen(start, length) < length)
			return NULL;
		part = g_strndup(start, length);
		name = start + length;
		if (*name == 'E')
			return plain->len && is_hash(part) && strchr(".@", name[1]) ? name + 1
										    : NULL;
		g_string_append(plain, plain->len ? "::" : "");
		append_part(plain, part);
	}
	return NULL;
}
