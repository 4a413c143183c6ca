/* SPDX-License-Identifier: MIT */
/* Text and JSON on stdout. Names from an image or a target pass through here, and stay text. */
#ifndef TOOLS_BASE_OUTPUT_H
#define TOOLS_BASE_OUTPUT_H

#include <stdint.h>

#include <glib.h>
#include <jansson.h>

enum style {
	STYLE_PLAIN,
	STYLE_HEADING,
	STYLE_NAME,
	STYLE_DIM,
	STYLE_GOOD,
	STYLE_WARNING,
	STYLE_ERROR,
};

/* The escape code that starts @style, or "" unless stdout is a terminal and NO_COLOR is unset. */
const char *colour(enum style style);

/* printf(), in @style. */
void print_styled(enum style style, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A copy to free, in which bad UTF-8, control codes and direction marks are replaced. */
char *printable(const char *text);

/* A copy to free, in lower-case hex. */
char *hex_string(const uint8_t *bytes, size_t size);

/* A JSON string of any bytes, or null for NULL. */
json_t *json_text(const char *text);

/* The same, and frees @text. */
json_t *json_take(char *text);

/* The string under @key, or NULL. */
const char *json_field(json_t *object, const char *key);

/* "0x1234": JSON numbers do not hold 64 bits everywhere. */
json_t *json_address(uint64_t address);

/* Prints @value on one line, or indented on a terminal, and releases it. */
void json_print(json_t *value);

#endif
