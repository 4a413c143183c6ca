// SPDX-License-Identifier: MIT
/* What compilers call on their own, for boards with no C library. The library needs neither. */
#include "board.h"

#if !BOARD_HAS_LIBC
void *memset(void *to, int value, size_t size);
void *memcpy(void *to, const void *from, size_t size);

__attribute__((__used__)) void *memset(void *to, int value, size_t size)
{
	for (volatile char *out = to; size; size--)
		*out++ = (char)value;
	return to;
}

__attribute__((__used__)) void *memcpy(void *to, const void *from, size_t size)
{
	const char *in = from;

	for (volatile char *out = to; size; size--)
		*out++ = *in++;
	return to;
}
#endif
