/* SPDX-License-Identifier: MIT */
/* Reads DWARF's numbers and strings. Past the end it gives 0 or NULL, and remembers the failure. */
#ifndef TOOLS_DWARF_READER_H
#define TOOLS_DWARF_READER_H

#include "../target/target.h"

struct dwarf_reader {
	const uint8_t *at, *end;
	bool failed;
};

struct dwarf_reader dwarf_reader_at(struct span section, uint64_t offset);
void dwarf_fail(struct dwarf_reader *reader);

/* Returns the bytes that it passed over. */
const uint8_t *dwarf_skip(struct dwarf_reader *reader, uint64_t size);

uint64_t dwarf_fixed(struct dwarf_reader *reader, unsigned size);
uint64_t dwarf_uleb(struct dwarf_reader *reader);
uint64_t dwarf_sleb(struct dwarf_reader *reader);
const char *dwarf_text(struct dwarf_reader *reader);

/* Reads a unit's length, and ends @reader where the unit does. Returns the size of an offset. */
unsigned dwarf_enter_unit(struct dwarf_reader *reader);

#endif
