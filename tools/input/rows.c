// SPDX-License-Identifier: MIT
#include "rows.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"

#define MAX_WORD_SIZE	   8
#define MIN_ADDRESS_DIGITS 4
#define MIN_ROW_WITH_TEXT  16 /* bytes; a wide gap before so many only divides the row */

void append_hex(GByteArray *bytes, const char *digits, size_t count)
{
	unsigned at = bytes->len;

	g_byte_array_set_size(bytes, at + (unsigned)(count / 2));
	for (; at < bytes->len; at++, digits += 2)
		bytes->data[at] = (uint8_t)(g_ascii_xdigit_value(digits[0]) << 4 |
					    g_ascii_xdigit_value(digits[1]));
}

/* Both kinds of file have a count first and a checksum last. @extra is what the count leaves out.
 */
static bool read_checked(const char *digits, unsigned extra, uint8_t wanted_sum, GByteArray *bytes)
{
	size_t count = strspn(digits, HEX_DIGITS);
	uint8_t sum = 0;

	if (count < 8 || count % 2)
		return false;
	append_hex(g_byte_array_set_size(bytes, 0), digits, count);
	for (unsigned n = 0; n < bytes->len; n++)
		sum += bytes->data[n];
	return bytes->len == bytes->data[0] + extra && sum == wanted_sum;
}

/* Takes the address that follows the count, and leaves only the data, which begins at @first. */
static void strip_framing(struct hex_row *row, unsigned address_size, unsigned first, bool is_data)
{
	row->cell_size = 1;
	row->address = 0;
	row->has_address = is_data && first < row->bytes->len;
	if (!row->has_address) {
		g_byte_array_set_size(row->bytes, 0);
		return;
	}
	for (unsigned n = 1; n <= address_size; n++)
		row->address = row->address << 8 | row->bytes->data[n];
	g_byte_array_set_size(row->bytes, row->bytes->len - 1);
	g_byte_array_remove_range(row->bytes, 0, first);
}

bool hex_file_row(const char *text, struct hex_row *row)
{
	for (const char *at = text; (at = strpbrk(at, ":Ss")); at++) {
		unsigned type = (unsigned)g_ascii_digit_value(at[1]);

		row->column = (size_t)(at - text);
		/* The count, a 16-bit address, a type that is 0 for data, the data, a checksum. */
		if (*at == ':' && read_checked(at + 1, 5, 0, row->bytes)) {
			strip_framing(row, 2, 4, !row->bytes->data[3]);
			return true;
		}
		/* S1, S2 and S3 have the count, an address of 2, 3 or 4 bytes, data, a checksum. */
		if (*at != ':' && type <= 9 && read_checked(at + 2, 1, 0xff, row->bytes)) {
			strip_framing(row, type + 1, type + 2, type >= 1 && type <= 3);
			return true;
		}
	}
	return false;
}

static const char *skip_0x(const char *at)
{
	return at[0] == '0' && g_ascii_tolower(at[1]) == 'x' ? at + 2 : at;
}

/* How many digits the cell at @at has, or 0 if it is a word, an address or a part of a time. */
static size_t cell_digits(const char *text, const char *at)
{
	const char *digits = skip_0x(at);
	size_t count = strspn(digits, HEX_DIGITS);

	if (count % 2 || g_ascii_isalnum(digits[count]))
		return 0;
	if (count > 2 * MAX_WORD_SIZE)
		return count;
	if (at - text >= 2 && strchr(":./-", at[-1]) && g_ascii_isdigit(at[-2]))
		return 0;
	return digits[count] == ':' ? 0 : count;
}

/* Looks back over "ADDRESS <symbol+8>: ", "ADDRESS = " or "ADDRESS  ". */
static void read_address(const char *text, struct hex_row *row)
{
	const char *end = text + row->column, *start;

	while (end > text && strchr(" :=", end[-1]))
		end--;
	if (end > text && end[-1] == '>') {
		for (start = end; start > text && end - start < 256 && *start != '<'; start--)
			;
		end = start > text && *start == '<' ? start - 1 : end;
	}
	for (start = end; start > text && g_ascii_isxdigit(start[-1]); start--)
		;
	row->has_address = end - start >= MIN_ADDRESS_DIGITS && end - start <= 2 * MAX_WORD_SIZE;
	row->address = row->has_address ? g_ascii_strtoull(start, NULL, 16) : 0;
}

/* Many dumps end a row with the same bytes as characters, which may look like more cells. */
static bool is_text_column(const char *gap, const struct hex_row *row)
{
	size_t size = 0;

	if (row->bytes->len < MIN_ROW_WITH_TEXT || !g_str_has_prefix(gap, "  "))
		return false;
	for (gap += strspn(gap, " "); gap[size] && size <= row->bytes->len; size++)
		;
	return size <= row->bytes->len;
}

bool next_hex_row(const char *text, size_t *offset, struct hex_row *row)
{
	const char *at = text + *offset;
	size_t digits;

	while (!(digits = g_ascii_isxdigit(*at) ? cell_digits(text, at) : 0)) {
		if (!*at)
			return false;
		if (!g_ascii_isalnum(*at++))
			continue;
		while (g_ascii_isalnum(*at))
			at++;
	}
	row->column = (size_t)(at - text);
	row->cell_size = digits > 2 * MAX_WORD_SIZE ? 1 : digits / 2;
	read_address(text, row);
	g_byte_array_set_size(row->bytes, 0);
	do {
		append_hex(row->bytes, skip_0x(at), digits);
		at = skip_0x(at) + digits;
		*offset = (size_t)(at - text);
		if (is_text_column(at, row))
			break;
		at += strspn(at, " ,");
	} while (cell_digits(text, at) == digits);
	return true;
}
