// SPDX-License-Identifier: MIT
#include "reader.h"

/* Ten bytes hold 64 bits. The rest allows for padding, and keeps one read cheap. */
#define LEB_MAX_BYTES 16

INTERNAL unspool_addr read_sized(struct reader *r, unsigned size, bool is_signed)
{
	unspool_addr value = 0;

	if (size > reader_left(r)) {
		reader_fail(r);
		return 0;
	}
	if (is_signed && r->at[size - 1] >= 0x80)
		value = ~value;
	for (unsigned n = size; n--;)
		value = value << 8 | r->at[n];
	r->at += size;
	return value;
}

/* DWARF 5, 7.6. */
INTERNAL NOINLINE unspool_addr read_long_leb(struct reader *r, bool is_signed)
{
	unspool_addr value = 0;

	for (unsigned shift = 0; shift < 7 * LEB_MAX_BYTES; shift += 7) {
		uint8_t byte;

		if (r->at == r->end)
			break;
		byte = *r->at++;
		if (shift < WORD_BITS)
			value |= (unspool_addr)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return is_signed ? sign_extend(value, shift + 7) : value;
	}
	reader_fail(r);
	return 0;
}
