// SPDX-License-Identifier: MIT
#include "reader.h"

#include "../image/elf.h"

#define LENGTH_IS_64_BITS 0xffffffffU

struct dwarf_reader dwarf_reader_at(struct span section, uint64_t offset)
{
	if (!section.bytes || offset > section.size)
		return (struct dwarf_reader){ .failed = true };
	return (struct dwarf_reader){ section.bytes + offset, section.bytes + section.size, false };
}

void dwarf_fail(struct dwarf_reader *reader)
{
	reader->at = reader->end;
	reader->failed = true;
}

static bool has_room(struct dwarf_reader *reader, uint64_t size)
{
	if (size > (uint64_t)(reader->end - reader->at))
		dwarf_fail(reader);
	return !reader->failed;
}

const uint8_t *dwarf_skip(struct dwarf_reader *reader, uint64_t size)
{
	if (!has_room(reader, size))
		return NULL;
	reader->at += size;
	return reader->at - size;
}

uint64_t dwarf_fixed(struct dwarf_reader *reader, unsigned size)
{
	const uint8_t *bytes = dwarf_skip(reader, size);

	return bytes ? elf_number(bytes, MIN(size, sizeof(uint64_t))) : 0;
}

static uint64_t leb(struct dwarf_reader *reader, bool is_signed)
{
	uint64_t value = 0, byte = 0x80, shift = 0;

	for (; byte & 0x80; shift += 7) {
		byte = dwarf_fixed(reader, 1);
		value |= shift < 64 ? (byte & 0x7f) << shift : 0;
	}
	return is_signed && byte & 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
}

uint64_t dwarf_uleb(struct dwarf_reader *reader)
{
	return leb(reader, false);
}

uint64_t dwarf_sleb(struct dwarf_reader *reader)
{
	return leb(reader, true);
}

const char *dwarf_text(struct dwarf_reader *reader)
{
	const uint8_t *nul = has_room(reader, 1)
				     ? memchr(reader->at, 0, (size_t)(reader->end - reader->at))
				     : NULL;

	return (const char *)dwarf_skip(reader,
					nul ? (uint64_t)(nul + 1 - reader->at) : UINT64_MAX);
}

unsigned dwarf_enter_unit(struct dwarf_reader *reader)
{
	uint64_t length = dwarf_fixed(reader, 4);
	unsigned offset_size = length == LENGTH_IS_64_BITS ? 8 : 4;

	if (offset_size == 8)
		length = dwarf_fixed(reader, 8);
	if (has_room(reader, length))
		reader->end = reader->at + length;
	return offset_size;
}
