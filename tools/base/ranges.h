/* SPDX-License-Identifier: MIT */
/*
 * Arrays whose elements begin with "uint64_t start, end", as ranges, symbols and rows do. Those
 * that are searched are sorted and do not overlap.
 */
#ifndef TOOLS_BASE_RANGES_H
#define TOOLS_BASE_RANGES_H

#include <stdbool.h>
#include <stdint.h>

#include <glib.h>

struct range {
	uint64_t start, end;
};

static inline void *array_data(const GArray *array)
{
	return array->data;
}

/* Visits each element of a GArray through the pointer @item, which it declares. */
#define for_each_in(type, item, array)                     \
	for (__typeof__(type) *(item) = array_data(array); \
	     (item) && (item) < (__typeof__(type) *)array_data(array) + (array)->len; (item)++)

#define array_of(type) g_array_new(false, true, sizeof(type))

/* -1, 0 or 1. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* A stable sort by start. */
void ranges_sort(GArray *ranges);

/* Sorts an array of struct range, and joins those that touch. */
void ranges_merge(GArray *ranges);

/* The index of the first element that ends after @address, or the array's length. */
unsigned ranges_after(GArray *ranges, uint64_t address);

/* The element that holds @address, or NULL. */
const void *ranges_find(GArray *ranges, uint64_t address);

/* How many of the addresses from @start up to @end lie in some element. */
uint64_t ranges_cover(GArray *ranges, uint64_t start, uint64_t end);

#endif
