// SPDX-License-Identifier: MIT
/* Strings and numbers. */
#include "text.h"

#define MAX_UNTRUSTED 200

UNSPOOL_API void unspool_put(const struct unspool_writer *writer, const char *text)
{
	const volatile char *end = text; /* or the loop becomes a call to strlen */

	while (*end)
		end++;
	writer->write(writer->context, text, (size_t)(end - text));
}

UNSPOOL_API void unspool_put_untrusted(const struct unspool_writer *writer, const char *text)
{
	size_t run = 0;

	/* Bytes above ASCII are left out too: some terminals obey them. */
	for (unsigned n = 0; n < MAX_UNTRUSTED && text[run]; n++) {
		if (text[run] == '\n' && !text[run + 1])
			break; /* as in panic("why\n") */
		if (text[run] >= ' ' && text[run] <= '~') {
			run++;
			continue;
		}
		if (run)
			writer->write(writer->context, text, run);
		unspool_put(writer, "?");
		text += run + 1;
		run = 0;
	}
	if (run)
		writer->write(writer->context, text, run);
}

INTERNAL char *format_decimal(char *end, unspool_addr value)
{
	do {
		unspool_addr digit = value;

		value = divide(&digit, 10);
		*--end = (char)('0' + digit);
	} while (value);
	return end;
}

UNSPOOL_API void unspool_put_decimal(const struct unspool_writer *writer, unspool_addr value)
{
	char digits[DECIMAL_SIZE], *end = digits + sizeof(digits);
	const char *first = format_decimal(end, value);

	writer->write(writer->context, first, (size_t)(end - first));
}

UNSPOOL_API void unspool_put_hex(const struct unspool_writer *writer, unspool_addr value,
				 unsigned digits)
{
	char text[2 * UNSPOOL_ADDR_SIZE];
	size_t size = 0;

	do {
		unsigned digit = value & 15;

		text[sizeof(text) - ++size] = (char)(digit < 10 ? '0' + digit : 'a' + digit - 10);
		value >>= 4;
	} while (size < sizeof(text) && (value || size < digits));
	writer->write(writer->context, text + sizeof(text) - size, size);
}

INTERNAL void put_address(const struct unspool_writer *writer, unspool_addr address)
{
	unspool_put_hex(writer, address, 2 * UNSPOOL_ADDR_SIZE);
}
