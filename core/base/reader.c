// SPDX-License-Identifier: MIT
#include "reader.h"

/* Ten bytes hold 64 bits. The rest allows for padding, and keeps one read cheap. */
#define LEB_MAX_BYTES 16

INTERNAL unspool_addr read_fixed(struct reader *r, unsigned size)
{
	const uint8_t *p = reader_take(r, size);
	unspool_addr value = 0;

	while (p && size--)
		value = value << 8 | p[size];
	return value;
}

/* DWARF 5, 7.6. */
INTERNAL unspool_addr read_leb(struct reader *r, bool is_signed)
{
	unspool_addr value = 0;

	for (unsigned shift = 0; shift < 7 * LEB_MAX_BYTES; shift += 7) {
		uint8_t byte = read_u8(r);

		if (shift < WORD_BITS)
			value |= (unspool_addr)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return is_signed ? sign_extend(value, shift + 7) : value;
	}
	reader_fail(r);
	return 0;
}
