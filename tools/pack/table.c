// SPDX-License-Identifier: MIT
/* The header of a packed table, its code ranges, and arrays of bit fields. */
#include "table.h"

#define MAX_POSITIONS (1U << 31)
#define MAX_FIELDS    3

/* A position is as aligned as its address, so that names can say "aligned" for "after padding". */
#define POSITION_ALIGN (1U << LETTER_MAX_ALIGN)

uint32_t table_grow(struct table *table, size_t size)
{
	uint32_t offset = table->bytes->len;

	g_byte_array_set_size(table->bytes, offset + size);
	memset(table->bytes->data + offset, 0, size);
	return offset;
}

uint32_t table_grow_aligned(struct table *table, size_t size, unsigned alignment)
{
	table_grow(table, -table->bytes->len % alignment);
	return table_grow(table, size);
}

void table_set_word(struct table *table, uint32_t offset, uint32_t value)
{
	value = GUINT32_TO_LE(value);
	memcpy(table->bytes->data + offset, &value, sizeof(value));
}

void table_set_range(struct table *table, uint32_t offset, const struct placed_range *range)
{
	uint32_t low = (uint32_t)range->start, high = range->start >> 32;
	uint32_t length = range->end - range->start;

	table_set_word(table, offset + RANGE_AT_START, low);
	table_set_word(table, offset + RANGE_AT_START + 4, high);
	table_set_word(table, offset + RANGE_AT_LENGTH, length);
	table_set_word(table, offset + RANGE_AT_POSITION, range->position);
	table_set_word(table, offset + RANGE_AT_CHECK, RANGE_CHECK(low, high, length));
}

void append_byte(GByteArray *bytes, uint8_t value)
{
	g_byte_array_append(bytes, &value, 1);
}

void append_uleb(GByteArray *bytes, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		append_byte(bytes, value | 0x80);
	append_byte(bytes, value);
}

static bool place_ranges(struct table *table, GError **error)
{
	GArray *code = table->image->code;
	uint64_t position = 0;

	if (!code->len)
		return fail(error, "it has no code");
	if (code->len > UINT8_MAX)
		return fail(error, "its code is in %u separate ranges, and a table holds %u",
			    code->len, UINT8_MAX);
	for_each_in(struct range, range, code) {
		struct placed_range placed = { range->start, range->end, 0 };

		position += (range->start - position) % POSITION_ALIGN;
		placed.position = position;
		position += range->end - range->start;
		if (position > MAX_POSITIONS)
			return fail(error, "it has more than 2 GiB of code");
		g_array_append_val(table->ranges, placed);
	}
	table->positions = position;
	return true;
}

bool table_begin(struct table *table, const struct image *image, GError **error)
{
	const struct target *target = image->target;

	*table = (struct table){ .image = image,
				 .bytes = g_byte_array_new(),
				 .ranges = array_of(struct placed_range) };
	if (image->id_size > PACKED_ID_MAX)
		return fail(error, "its build ID is longer than %d bytes", PACKED_ID_MAX);
	if (!place_ranges(table, error))
		return false;

	table_grow(table, PACKED_AT_RANGES);
	table_set_word(table, PACKED_AT_MAGIC, PACKED_MAGIC(target->machine, target->address_size));
	table->bytes->data[PACKED_AT_RANGE_COUNT] = table->ranges->len;
	table->bytes->data[PACKED_AT_ID_LAST] = image->id_size - 1;
	memcpy(table->bytes->data + PACKED_AT_ID, image->id, image->id_size);
	for_each_in(struct placed_range, range, table->ranges)
		table_set_range(table, table_grow(table, RANGE_SIZE), range);
	return true;
}

void table_clear(struct table *table)
{
	g_clear_pointer(&table->bytes, g_byte_array_unref);
	g_clear_pointer(&table->ranges, g_array_unref);
}

uint32_t table_position(const struct table *table, uint64_t address)
{
	const struct placed_range *range = ranges_find(table->ranges, address);

	return range->position + (uint32_t)(address - range->start);
}

static void set_bits(uint8_t *bytes, uint64_t bit, uint32_t value)
{
	for (uint64_t left = (uint64_t)value << bit % 8, at = bit / 8; left; left >>= 8)
		bytes[at++] |= (uint8_t)left;
}

void table_add_records(struct table *table, unsigned first_field, unsigned fields,
		       const void *records, size_t count)
{
	const uint32_t *values = records;
	uint32_t used[MAX_FIELDS] = { 0 };
	unsigned offset[MAX_FIELDS + 1] = { 0 }, stride;
	uint64_t base = 8 * (uint64_t)table->bytes->len;

	for (size_t i = 0; i < count * fields; i++)
		used[i % fields] |= values[i];
	for (unsigned f = 0; f < fields; f++) {
		offset[f + 1] = offset[f] + (used[f] ? g_bit_storage(used[f]) : 0);
		table->overflowed |= used[f] >> FIELD_MAX_BITS;
	}
	stride = offset[fields];
	table->overflowed |= base + count * stride > UINT32_MAX;
	if (table->overflowed)
		return;

	for (unsigned f = 0; f < fields; f++) {
		uint32_t descriptor = first_field + f * FIELD_SIZE;
		uint32_t mask = (1U << (offset[f + 1] - offset[f])) - 1;

		table_set_word(table, descriptor + FIELD_AT_BIT, base + offset[f]);
		table_set_word(table, descriptor + FIELD_AT_STRIDE, mask << 8 | stride);
	}
	table_grow(table, (count * stride + 7) / 8);
	for (size_t i = 0; i < count * fields; i++)
		set_bits(table->bytes->data, base + i / fields * stride + offset[i % fields],
			 values[i]);
}
