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
	unspool_addr value = 0, weight = 1; /* of the next group of bits; 0 once past an address */

	for (unsigned n = 0; n < LEB_MAX_BYTES && r->at != r->end; n++) {
		unsigned byte = *r->at++;

		value += multiply(weight, byte & 0x7f);
		weight <<= 7;
		if (byte < 0x80)
			return is_signed && byte & 0x40 ? value - weight : value;
	}
	reader_fail(r);
	return 0;
}
