// SPDX-License-Identifier: MIT
/* Strings and numbers. */
#include "text.h"

INTERNAL void put_bytes(const struct unspool_writer *writer, const char *text, size_t size)
{
#if ONE_WRITER
	(void)writer;
	own_write(text, size);
#else
	writer->write(writer->context, text, size);
#endif
}

INTERNAL APART const char *nth_string(const char *list, unsigned n)
{
	while (n)
		n -= !*list++;
	return list;
}

UNSPOOL_API APART void unspool_put(const struct unspool_writer *writer, const char *text)
{
	if (*text)
		put_bytes(writer, text, (size_t)(nth_string(text, 1) - text) - 1);
}

INTERNAL APART void put_newline(const struct unspool_writer *writer)
{
	unspool_put(writer, "\n");
}

/* Bytes above ASCII are replaced too, since some terminals obey them. */
INTERNAL void put_untrusted(const struct unspool_writer *writer, const char *prefix,
			    const char *text)
{
	unspool_put(writer, prefix);
	for (unsigned n = 0; n < MAX_MESSAGE && text[n]; n++) {
		char c = text[n];

		if (c >= '\t' && c <= '\r') {
			if (!text[n + 1])
				break; /* as in panic("why\n") */
			c = ' ';
		}
		if (c < ' ' || c > '~')
			c = '?';
		put_bytes(writer, &c, 1);
	}
}

INTERNAL char *format_number(char text[NUMBER_SIZE], unspool_addr value, unsigned digits)
{
	char *end = text + NUMBER_SIZE - 1, *first = end;

	*end = '\0';
	do {
		unspool_addr digit = value;

		value = divide(&digit, digits ? 16 : 10);
		*--first = (char)(digit < 10 ? '0' + digit : 'a' + digit - 10);
	} while (value || (unsigned)(end - first) < digits);
	return first;
}

INTERNAL APART void put_number(const struct unspool_writer *writer, const char *prefix,
			       unspool_addr value, unsigned digits)
{
	char text[NUMBER_SIZE];

	unspool_put(writer, prefix);
	unspool_put(writer, format_number(text, value, digits));
}

INTERNAL APART void put_address(const struct unspool_writer *writer, const char *prefix,
				unspool_addr address)
{
	put_number(writer, prefix, address, 2 * UNSPOOL_ADDR_SIZE);
}

INTERNAL void put_decimal(const struct unspool_writer *writer, const char *prefix,
			  unspool_addr value)
{
	put_number(writer, prefix, value, 0);
}

UNSPOOL_API void unspool_put_untrusted(const struct unspool_writer *writer, const char *text)
{
	put_untrusted(writer, "", text);
}

UNSPOOL_API void unspool_put_decimal(const struct unspool_writer *writer, unspool_addr value)
{
	put_decimal(writer, "", value);
}

UNSPOOL_API void unspool_put_hex(const struct unspool_writer *writer, unspool_addr value,
				 unsigned digits)
{
	put_number(writer, "", value,
		   digits > 2 * UNSPOOL_ADDR_SIZE ? 2 * UNSPOOL_ADDR_SIZE : digits + !digits);
}
