/* SPDX-License-Identifier: MIT */
/* A packed table while it is being written, and the steps that write it. */
#ifndef TOOLS_PACK_TABLE_H
#define TOOLS_PACK_TABLE_H

#include "../../core/source/packed/format.h"
#include "pack.h"

/* A code range, and the position of its first byte. */
struct placed_range {
	uint64_t start, end;
	uint32_t position;
};

struct table {
	const struct image *image;
	GByteArray *bytes;
	GArray *ranges;	    /* struct placed_range */
	uint32_t positions; /* one past the last */
	bool overflowed;    /* some number does not fit the format */
	struct pack_features features;
};

/* table.c */

/* Writes the header and the code ranges. */
bool table_begin(struct table *table, const struct image *image, GError **error);
void table_clear(struct table *table);

uint32_t table_position(const struct table *table, uint64_t address);

/* Appends zeros, and returns their offset. */
uint32_t table_grow(struct table *table, size_t size);
uint32_t table_grow_aligned(struct table *table, size_t size, unsigned alignment);
void table_set_word(struct table *table, uint32_t offset, uint32_t value);
void table_set_range(struct table *table, uint32_t offset, const struct placed_range *range);

void append_uleb(GByteArray *bytes, uint64_t value);
void append_byte(GByteArray *bytes, uint8_t value);

/*
 * Appends @count records of @fields uint32_t each, in as few bits as their values need, and
 * fills in the descriptors from @first_field on.
 */
void table_add_records(struct table *table, unsigned first_field, unsigned fields,
		       const void *records, size_t count);

/* layouts.c */

/* A rule as nodes hold it. Zeroed, it is no rule. */
struct packed_rule {
	uint32_t cfa_words, layout;
};

/* Appends the layouts of an array of struct row. Maps each rule to its struct packed_rule. */
GHashTable *table_add_layouts(struct table *table, GArray *rows);

/* spans.c */
void table_add_spans(struct table *table, GArray *rows, GHashTable *rules);

/* names.c */
void table_add_names(struct table *table);

/* map.c: is made from the table's own rules, and takes about @budget bytes at most. */
void table_add_map(struct table *table, GArray *rows, size_t budget);

#endif
