// SPDX-License-Identifier: MIT
/* Findings that a project has looked at and accepts: "KIND [FUNCTION]", one to a line. */
#include "check.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct waiver {
	bool used;
	unsigned line;
	const char *pattern; /* within @kind, after its end; empty if there is none */
	char kind[];
};

static struct waiver *parse_waiver(const char *text, unsigned line)
{
	size_t size = strlen(text) + 1, length = strcspn(text, " \t");
	struct waiver *waiver = g_malloc0(sizeof(*waiver) + size + 1);

	memcpy(waiver->kind, text, size);
	waiver->kind[length] = 0;
	waiver->pattern = g_strchug(waiver->kind + length + 1);
	waiver->line = line;
	return waiver;
}

GPtrArray *waivers_load(const char *path, GError **error)
{
	g_autoptr(GPtrArray) waivers = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *text = NULL;
	g_auto(GStrv) lines = NULL;
	size_t size;

	if (!path)
		return g_steal_pointer(&waivers);
	if (!g_file_get_contents(path, &text, &size, error))
		return NULL;
	if (strlen(text) != size) {
		fail(error, "%s: it has zero bytes in it; save it as UTF-8 text", path);
		return NULL;
	}
	lines = g_strsplit(text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? 3 : 0), "\n", -1);
	for (unsigned i = 0; lines[i]; i++)
		if (*g_strstrip(lines[i]) && *lines[i] != '#')
			g_ptr_array_add(waivers, parse_waiver(lines[i], i + 1));
	return g_steal_pointer(&waivers);
}

bool is_waived(struct check *check, const char *kind, const char *function)
{
	bool waived = false;

	for (unsigned i = 0; i < check->waivers->len; i++) {
		struct waiver *waiver = check->waivers->pdata[i];

		if (g_str_equal(waiver->kind, kind) &&
		    g_pattern_match_simple(waiver->pattern, function ? function : ""))
			waived = waiver->used = true;
	}
	return waived;
}

void check_waivers(struct check *check)
{
	static const struct problem unused = { SEVERITY_WARNING, "unused-waiver",
					       .advice = "correct it or remove it" };

	for (unsigned i = 0; i < check->waivers->len; i++) {
		const struct waiver *waiver = check->waivers->pdata[i];

		if (!waiver->used && !g_str_equal(waiver->kind, unused.kind))
			add_finding(check, &unused, NULL, "the waiver on line %u matches nothing",
				    waiver->line);
	}
}
