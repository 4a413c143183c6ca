/* SPDX-License-Identifier: MIT */
/* The bytes that one line of text spells out in hex. */
#ifndef TOOLS_INPUT_ROWS_H
#define TOOLS_INPUT_ROWS_H

#include <stdbool.h>
#include <stdint.h>

#include <glib.h>

struct hex_row {
	GByteArray *bytes; /* the caller's, filled in the order in which they are written */
	size_t column;	   /* where they begin in the line */
	size_t cell_size;  /* in bytes; one, if the row is a single long cell */
	bool has_address;
	uint64_t address;
};

/* Is the line one of Intel HEX or an S-record, with a true checksum? It may have no bytes. */
bool hex_file_row(const char *text, struct hex_row *row);

/*
 * Finds the next run of cells of one width, from the offset @at, which it moves past them:
 *
 *	f573706c01001400
 *	0x20000000 <kept>: 0x6c7073f5 0x00140001
 *	20000000 = F5 73 70 6C 01 00 14 00
 */
bool next_hex_row(const char *text, size_t *at, struct hex_row *row);

/* Appends the bytes that pairs of hex digits spell. */
void append_hex(GByteArray *bytes, const char *digits, size_t count);

#endif
