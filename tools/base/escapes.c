// SPDX-License-Identifier: MIT
#include "escapes.h"

#define ESCAPE '\033'

/* ECMA-48, 5.4. A stray escape takes nothing with it. */
static const char *skip_sequence(const char *at)
{
	if (*++at != '[')
		return at;
	for (at++; *at >= '0' && *at <= '?';)
		at++;
	return at + g_ascii_isalpha(*at);
}

void strip_sequences(GString *line)
{
	char *to = line->str;

	for (const char *at = line->str; *at;) {
		if (*at == ESCAPE)
			at = skip_sequence(at);
		else
			*to++ = *at++;
	}
	g_string_truncate(line, (size_t)(to - line->str));
}

/* An object or an array, or one member of an object that is spread over lines. */
static bool is_json(const char *line)
{
	const char *start = line + strspn(line, " \t"), *colon = strstr(start, "\":");

	return colon && (*start == '"' || memchr(start, '{', (size_t)(colon - start)));
}

/* Reads from after a backslash. A quote is doubled as in CSV, so that it does not end the field. */
static const char *undo_json_escape(const char *at, GString *to)
{
	static const char letters[] = "nrt/\\", meanings[] = "\n\r\t/\\";
	const char *letter = *at ? strchr(letters, *at) : NULL;
	char digits[5];

	if (letter || *at == '"') {
		/* A newline at the end of a string only ends the one line that it holds. */
		if (!g_str_has_prefix(at, "n\""))
			g_string_append_len(to, letter ? &meanings[letter - letters] : "\"\"",
					    letter ? 1 : 2);
		return at + 1;
	}
	for (unsigned n = 0; n < 4; n++) {
		if (*at != 'u' || !g_ascii_isxdigit(at[n + 1]))
			return at;
		digits[n] = at[n + 1];
	}
	digits[4] = '\0';
	if (!g_str_equal(digits, "0000"))
		g_string_append_unichar(to, (gunichar)g_ascii_strtoull(digits, NULL, 16));
	return at + 5;
}

/* rsyslog writes a control character as "#" and three octal digits. No frame number begins so. */
static char syslog_escape(const char *at)
{
	static const char *const codes[] = { "#011\t", "#012\n", "#015\r", "#033\033" };

	for (size_t n = 0; *at == '#' && n < G_N_ELEMENTS(codes); n++)
		if (!strncmp(at, codes[n], 4))
			return codes[n][4];
	return 0;
}

void undo_escapes(GString *line)
{
	bool json = is_json(line->str), in_string = false;
	g_autofree char *escaped = NULL;

	if (!json && !strstr(line->str, "#0"))
		return;
	escaped = g_strdup(line->str);
	g_string_truncate(line, 0);
	for (const char *at = escaped; *at;) {
		if (json && in_string && *at == '\\') {
			at = undo_json_escape(at + 1, line);
		} else if (syslog_escape(at)) {
			g_string_append_c(line, syslog_escape(at));
			at += 4;
		} else {
			/* Each object of an array counts as a line. */
			if (json && !in_string && g_str_has_prefix(at, "},"))
				g_string_append_c(line, '\n');
			in_string ^= *at == '"';
			g_string_append_c(line, *at++);
		}
	}
}

void strip_noise(GString *line)
{
	char *to = line->str;

	for (const char *at = line->str; *at;) {
		gunichar c = *at & 0x80 ? g_utf8_get_char_validated(at, -1) : (gunichar)*at;
		const char *next = g_unichar_validate(c) ? g_utf8_next_char(at) : at + 1;

		if (c < 0x80 ? g_ascii_isprint(c) || c == '\n' : g_unichar_isalpha(c))
			while (at < next)
				*to++ = *at++;
		else if (c != '\r' && g_unichar_isspace(c))
			*to++ = ' ';
		at = next;
	}
	g_string_truncate(line, (size_t)(to - line->str));
}
