/* SPDX-License-Identifier: MIT */
/*
 * Reading a packed table, which may hold any bytes. Once packed_check_header() has passed, the
 * header is known to be there. Every other read is checked as it is made.
 */
#ifndef UNSPOOL_SOURCE_PACKED_TABLE_H
#define UNSPOOL_SOURCE_PACKED_TABLE_H

#include "../../base/reader.h"
#include "format.h"

#define NO_POSITION 0xffffffffU

INLINE const uint8_t *packed_bytes(const struct unspool_module *module)
{
	return module->packed.start;
}

/* Four bytes at any offset, or zero if they are not all in the table. */
INLINE uint32_t packed_word(const struct unspool_module *module, uint32_t offset)
{
	size_t size = (uintptr_t)module->packed.end - (uintptr_t)module->packed.start;

	if (RARELY(offset > size - sizeof(uint32_t)))
		return 0;
	return load_u32(packed_bytes(module) + offset);
}

/* A field of record number @n. */
INLINE uint32_t packed_field(const struct unspool_module *module, unsigned field, uint32_t n)
{
	const uint8_t *descriptor = packed_bytes(module) + field;
	uint32_t bit = load_u32(descriptor + FIELD_AT_BIT) +
		       (uint32_t)multiply(n, descriptor[FIELD_AT_STRIDE]);

	return packed_word(module, bit / 8) >> bit % 8 &
	       load_u32(descriptor + FIELD_AT_STRIDE) >> 8;
}

INLINE stop_t packed_check_header(const struct unspool_module *module)
{
	const uint8_t *table = packed_bytes(module);
	size_t size = bytes_size(&module->packed);
	uint32_t magic;

	if (size < sizeof(magic))
		return UNSPOOL_STOP_BAD_TABLE;
	magic = load_u32(table + PACKED_AT_MAGIC);
	if (RARELY(magic != PACKED_MAGIC(UNSPOOL_ELF_MACHINE, UNSPOOL_ADDR_SIZE)))
		return magic ? UNSPOOL_STOP_TABLE_VERSION : UNSPOOL_STOP_TABLE_UNPATCHED;
	if (size < PACKED_HEADER_SIZE || size < load_u32(table + PACKED_AT_SIZE))
		return UNSPOOL_STOP_BAD_TABLE;
	return 0;
}

INLINE size_t packed_id_size(const uint8_t *table)
{
	return table[PACKED_AT_ID_LAST] % PACKED_ID_MAX + 1U;
}

/* A module with no build ID has nothing to compare. */
INLINE bool packed_matches(const struct unspool_module *module)
{
	const uint8_t *id = module->build_id.start, *own = packed_bytes(module) + PACKED_AT_ID;
	size_t size = bytes_size(&module->build_id);
	uint32_t difference = 0;

	if (!size || (CONFIG_UNSPOOL_FAST && id == own))
		return true;
	if (size != packed_id_size(packed_bytes(module)))
		return false;
	for (; CONFIG_UNSPOOL_FAST && size >= 4; size -= 4)
		difference |= load_u32(id + size - 4) ^ load_u32(own + size - 4);
	while (size--)
		difference |= id[size] ^ own[size];
	return !difference;
}

/* The link-time start of the range at @record, which lies in the table. */
INLINE unspool_addr packed_range_start(const uint8_t *record)
{
	unspool_addr high = WORD_SIZE == 8 ? load_u32(record + RANGE_AT_START + 4) : 0;

	return high << 16 << 16 | load_u32(record + RANGE_AT_START);
}

/* Zero if the record is damaged. */
INLINE uint32_t packed_range_length(const uint8_t *record)
{
	uint32_t length = load_u32(record + RANGE_AT_LENGTH);
	unspool_addr start = packed_range_start(record);
	uint32_t check = RANGE_CHECK((uint32_t)start, (uint32_t)(start >> 16 >> 16), length);

	return check == load_u32(record + RANGE_AT_CHECK) ? length : 0;
}

/* The position of a run-time address, or NO_POSITION. The table has passed packed_check_header().
 */
INLINE uint32_t packed_position(const struct unspool_module *module, unspool_addr address)
{
	const uint8_t *record = packed_bytes(module) + PACKED_AT_RANGES, *end = module->packed.end;
	unsigned count = packed_bytes(module)[PACKED_AT_RANGE_COUNT];

	for (; count-- && end - record >= RANGE_SIZE; record += RANGE_SIZE) {
		unspool_addr offset = address - module->bias - packed_range_start(record);

		if (offset < packed_range_length(record))
			return load_u32(record + RANGE_AT_POSITION) + (uint32_t)offset;
	}
	return NO_POSITION;
}

#endif
