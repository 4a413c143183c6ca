// SPDX-License-Identifier: MIT
#include "bytes.h"

#include <string.h>

const void *bytes_find(const void *bytes, size_t size, const void *wanted, size_t wanted_size)
{
	const char *key = wanted, *at, *last;
	size_t skip = 0;

	if (size < wanted_size)
		return NULL;
	/* Memory is mostly zeros, so any other byte is quicker to look for. */
	while (!key[skip] && skip + 1 < wanted_size)
		skip++;
	at = (const char *)bytes + skip;
	for (last = at + (size - wanted_size); at <= last; at++) {
		at = memchr(at, key[skip], (size_t)(last - at) + 1);
		if (!at)
			break;
		if (!memcmp(at - skip, wanted, wanted_size))
			return at - skip;
	}
	return NULL;
}
