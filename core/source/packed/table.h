/* SPDX-License-Identifier: MIT */
/*
 * Reading a packed table, which may hold any bytes. Once packed_check_header() has passed, the
 * header is known to be there. Every other read is checked as it is made.
 */
#ifndef UNSPOOL_SOURCE_PACKED_TABLE_H
#define UNSPOOL_SOURCE_PACKED_TABLE_H

#include "../../base/reader.h"
#include "../../base/own.h"
#include "format.h"

#define NO_POSITION 0xffffffffU

#if ONE_IMAGE
#define ONE_RANGE (UNSPOOL_PACKED_RANGES == 1)
#else
#define ONE_RANGE 0
#endif

ALWAYS_INLINE const uint8_t *packed_bytes(const struct unspool_module *module)
{
	return THE_MODULE(module).packed.start;
}

ALWAYS_INLINE size_t packed_size(const struct unspool_module *module)
{
	return (uintptr_t)THE_MODULE(module).packed.end -
	       (uintptr_t)THE_MODULE(module).packed.start;
}

/* The 32 bits from any @bit on, or zero if they are not all in the table. */
ALWAYS_INLINE uint32_t packed_bits(const struct unspool_module *module, uint32_t bit)
{
	typedef uint64_t __attribute__((__may_alias__, __aligned__(PACKED_WORD_SIZE))) two_words;
	size_t words = packed_size(module) / PACKED_WORD_SIZE;
	const uint8_t *at = packed_bytes(module);
	uint32_t index = bit / 32, shift = bit % 32;

	if (RARELY(index > words - 2))
		return 0;
	at += (size_t)index * PACKED_WORD_SIZE;
	if (WORD_SIZE == 8)
		return (uint32_t)(*(const two_words *)__builtin_assume_aligned(at,
									       PACKED_WORD_SIZE) >>
				  shift);
	return load_aligned(at) >> shift | load_aligned(at + PACKED_WORD_SIZE) << 1 << (31 - shift);
}

/* The bit at which record number @n has @field. */
ALWAYS_INLINE uint32_t field_bit(const struct unspool_module *module, unsigned field, uint32_t n)
{
	const uint8_t *descriptor = packed_bytes(module) + field;

	return load_aligned(descriptor + FIELD_AT_BIT) +
	       (uint32_t)multiply(n, load_aligned(descriptor + FIELD_AT_STRIDE) & 0xff);
}

INLINE_UNLESS_SMALL uint32_t packed_field(const struct unspool_module *module, unsigned field,
					  uint32_t n)
{
	uint32_t mask = load_aligned(packed_bytes(module) + field + FIELD_AT_STRIDE) >> 8;

	return packed_bits(module, field_bit(module, field, n)) & mask;
}

/* The word that holds the byte at @offset, or zero if it is not in the table. */
INLINE uint32_t packed_word(const struct unspool_module *module, uint32_t offset)
{
	offset &= -PACKED_WORD_SIZE;
	if (RARELY(offset > packed_size(module) - PACKED_WORD_SIZE))
		return 0;
	return load_aligned(packed_bytes(module) + offset);
}

INLINE stop_t packed_check_header(const struct unspool_module *module)
{
	const uint8_t *table = packed_bytes(module);
	size_t size;
	uint32_t magic;

	/* The link that tailored this library has made the room and written the table. */
	if (ONE_IMAGE)
		return 0;
	size = bytes_size(&module->packed);
	if (size < sizeof(magic))
		return UNSPOOL_STOP_BAD_TABLE;
	if ((uintptr_t)table % PACKED_WORD_SIZE)
		return UNSPOOL_STOP_TABLE_UNALIGNED;
	magic = load_aligned(table + PACKED_AT_MAGIC);
	if (RARELY(magic != PACKED_MAGIC(UNSPOOL_ELF_MACHINE, UNSPOOL_ADDR_SIZE)))
		return magic ? UNSPOOL_STOP_TABLE_VERSION : UNSPOOL_STOP_TABLE_UNPATCHED;
	if (size < PACKED_HEADER_SIZE || size < load_aligned(table + PACKED_AT_SIZE))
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
	const uint8_t *id = THE_MODULE(module).build_id.start,
		      *own = packed_bytes(module) + PACKED_AT_ID;
	size_t size = ONE_IMAGE ? 0 : bytes_size(&module->build_id);
	uint64_t difference = 0;

	if (!size || id == own)
		return true;
	if (RARELY(size != packed_id_size(packed_bytes(module))))
		return false;
	if (HAS_FAST && USUALLY(size >= sizeof(difference))) {
		for (size_t n = 0; n < size - sizeof(difference); n += sizeof(difference))
			difference |= load_u64(id + n) ^ load_u64(own + n);
		size -= sizeof(difference);
		return !(difference | (load_u64(id + size) ^ load_u64(own + size)));
	}
	while (size--)
		if (id[size] != own[size])
			return false;
	return true;
}

/* The link-time start of the range at @record, which lies in the table. */
INLINE unspool_addr packed_range_start(const uint8_t *record)
{
	unspool_addr high = WORD_SIZE == 8 ? load_aligned(record + RANGE_AT_START + 4) : 0;

	return high << 16 << 16 | load_aligned(record + RANGE_AT_START);
}

/* Zero if the record is damaged. */
INLINE uint32_t packed_range_length(const uint8_t *record)
{
	uint32_t length = load_aligned(record + RANGE_AT_LENGTH);
	unspool_addr start = packed_range_start(record);
	uint32_t check = RANGE_CHECK((uint32_t)start, (uint32_t)(start >> 16 >> 16), length);

	return check == load_aligned(record + RANGE_AT_CHECK) ? length : 0;
}

/* A range of code, at its run-time address. */
struct packed_code {
	unspool_addr start;
	uint32_t length, position;
};

/* Finds the range that holds @address. The table has passed packed_check_header(). */
ALWAYS_INLINE bool packed_code_at(const struct unspool_module *module, unspool_addr address,
				  struct packed_code *code)
{
	const uint8_t *record = packed_bytes(module) + PACKED_AT_RANGES,
		      *end = THE_MODULE(module).packed.end;
	unsigned count = ONE_RANGE ? 1 : packed_bytes(module)[PACKED_AT_RANGE_COUNT];

	for (; count-- && (ONE_RANGE || end - record >= RANGE_SIZE); record += RANGE_SIZE) {
		code->start = packed_range_start(record) + THE_MODULE(module).bias;
		code->length = packed_range_length(record);
		code->position = load_aligned(record + RANGE_AT_POSITION);
		if (address - code->start < code->length)
			return true;
	}
	return false;
}

/* The position of a run-time address, or NO_POSITION. */
INLINE_UNLESS_SMALL uint32_t packed_position(const struct unspool_module *module,
					     unspool_addr address)
{
	struct packed_code code;

	return packed_code_at(module, address, &code)
		       ? code.position + (uint32_t)(address - code.start)
		       : NO_POSITION;
}

#endif
