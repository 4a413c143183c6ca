/* SPDX-License-Identifier: MIT */
/* Arithmetic that small processors would otherwise take from libgcc. */
#ifndef UNSPOOL_BASE_ARITH_H
#define UNSPOOL_BASE_ARITH_H

#include "base.h"

INLINE unspool_addr multiply(unspool_addr a, unspool_addr b)
{
#if UNSPOOL_ARCH_NO_MULTIPLY
	unspool_addr product = 0;

	for (; b; b >>= 1, a <<= 1)
		if (b & 1)
			product += a;
	return product;
#else
	return a * b;
#endif
}

/* Returns the quotient and leaves the remainder in @value. @divisor is not zero. */
INLINE unspool_addr divide(unspool_addr *value, unspool_addr divisor)
{
	unspool_addr quotient = 0, bit = 1;

	if (UNSPOOL_ARCH_DIVIDES) {
		quotient = *value / divisor;
		*value %= divisor;
		return quotient;
	}
	for (; divisor <= *value >> 1; divisor <<= 1)
		bit <<= 1;
	for (; bit; bit >>= 1, divisor >>= 1) {
		if (*value >= divisor) {
			*value -= divisor;
			quotient |= bit;
		}
	}
	return quotient;
}

INLINE unspool_addr offset_by(unspool_addr address, signed_addr offset)
{
	return address + (unspool_addr)offset;
}

/* Widens the low @bits of @value, the rest of which are zero. */
INLINE unspool_addr sign_extend(unspool_addr value, unsigned bits)
{
	unspool_addr sign = bits < WORD_BITS ? (unspool_addr)1 << (bits - 1) : 0;

	return (value ^ sign) - sign;
}

#endif
