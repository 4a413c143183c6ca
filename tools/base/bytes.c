// SPDX-License-Identifier: MIT
#include "bytes.h"

#include <string.h>

const void *bytes_find(const void *bytes, size_t size, const void *wanted, size_t wanted_size)
{
	const char *at = bytes, *last;

	if (size < wanted_size)
		return NULL;
	for (last = at + (size - wanted_size); at <= last; at++) {
		at = memchr(at, *(const char *)wanted, (size_t)(last - at) + 1);
		if (!at || !memcmp(at, wanted, wanted_size))
			return at;
	}
	return NULL;
}
