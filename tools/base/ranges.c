// SPDX-License-Identifier: MIT
#include "ranges.h"

static const struct range *element(GArray *ranges, unsigned index)
{
	return (const void *)(ranges->data + (size_t)index * g_array_get_element_size(ranges));
}

static int by_start(const void *a, const void *b)
{
	return COMPARE(((const struct range *)a)->start, ((const struct range *)b)->start);
}

void ranges_sort(GArray *ranges)
{
	g_array_sort(ranges, by_start);
}

unsigned ranges_after(GArray *ranges, uint64_t address)
{
	unsigned low = 0, high = ranges->len;

	while (low < high) {
		unsigned middle = low + (high - low) / 2;

		if (element(ranges, middle)->end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const void *ranges_find(GArray *ranges, uint64_t address)
{
	unsigned index = ranges_after(ranges, address);

	if (index == ranges->len || element(ranges, index)->start > address)
		return NULL;
	return element(ranges, index);
}

void ranges_merge(GArray *ranges)
{
	struct range *all = array_data(ranges);
	unsigned kept = 0;

	ranges_sort(ranges);
	for_each_in(struct range, range, ranges) {
		if (kept && range->start <= all[kept - 1].end)
			all[kept - 1].end = MAX(all[kept - 1].end, range->end);
		else
			all[kept++] = *range;
	}
	g_array_set_size(ranges, kept);
}

uint64_t ranges_cover(GArray *ranges, uint64_t start, uint64_t end)
{
	uint64_t covered = 0;

	for (unsigned i = ranges_after(ranges, start);
	     i < ranges->len && element(ranges, i)->start < end; i++)
		covered +=
			MIN(end, element(ranges, i)->end) - MAX(start, element(ranges, i)->start);
	return covered;
}
