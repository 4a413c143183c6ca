// SPDX-License-Identifier: MIT
#include "output.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

static bool wants_colour(void)
{
	static int answer = -1;

	if (answer < 0) {
		const char *refusal = g_getenv("NO_COLOR");

		answer = g_log_writer_supports_color(STDOUT_FILENO) && !(refusal && *refusal);
	}
	return answer;
}

const char *colour(enum style style)
{
	static const char *const codes[] = {
		[STYLE_PLAIN] = "\033[0m",    [STYLE_HEADING] = "\033[1m",
		[STYLE_NAME] = "\033[36m",    [STYLE_DIM] = "\033[2m",
		[STYLE_GOOD] = "\033[32m",    [STYLE_WARNING] = "\033[1;33m",
		[STYLE_ERROR] = "\033[1;31m",
	};

	return wants_colour() ? codes[style] : "";
}

void print_styled(enum style style, const char *format, ...)
{
	va_list arguments;

	fputs(colour(style), stdout);
	va_start(arguments, format);
	vprintf(format, arguments);
	va_end(arguments);
	fputs(colour(STYLE_PLAIN), stdout);
}

char *printable(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	GString *safe = g_string_new(NULL);

	for (const char *p = valid; *p; p = g_utf8_next_char(p)) {
		gunichar c = g_utf8_get_char(p);

		g_string_append_unichar(safe, g_unichar_isprint(c) ? c : '?');
	}
	return g_string_free(safe, false);
}

char *hex_string(const uint8_t *bytes, size_t size)
{
	GString *hex = g_string_new(NULL);

	for (size_t i = 0; i < size; i++)
		g_string_append_printf(hex, "%02x", bytes[i]);
	return g_string_free(hex, false);
}

json_t *json_text(const char *text)
{
	g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

	return valid ? json_string(valid) : json_null();
}

json_t *json_take(char *text)
{
	g_autofree char *owned = text;

	return json_text(owned);
}

const char *json_field(json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

json_t *json_address(uint64_t address)
{
	return json_sprintf("0x%" PRIx64, address);
}

void json_print(json_t *value)
{
	size_t layout = isatty(STDOUT_FILENO) ? JSON_INDENT(2) : JSON_COMPACT;

	json_dumpf(value, stdout, layout | JSON_ENSURE_ASCII);
	putchar('\n');
	json_decref(value);
}
