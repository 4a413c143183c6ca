// SPDX-License-Identifier: MIT
/* The code that an entry covers: DWARF 5, 2.17, and DWARF 4, 2.17.3. */
#include "dwarf.h"

enum {
	DW_RLE_base_addressx = 1,
	DW_RLE_startx_endx,
	DW_RLE_startx_length,
	DW_RLE_offset_pair,
	DW_RLE_base_address,
	DW_RLE_start_end,
	DW_RLE_start_length,
};

struct list {
	const struct dwarf_unit *unit;
	struct dwarf_reader reader;
	uint64_t base;
};

static void add_range(GArray *ranges, struct range range)
{
	if (range.start < range.end)
		g_array_append_val(ranges, range);
}

static uint64_t read_address(struct list *list)
{
	return dwarf_fixed(&list->reader, list->unit->address_size);
}

static uint64_t read_indexed(struct list *list)
{
	struct dwarf_value index = { .class = VALUE_ADDRESS_INDEX,
				     .number = dwarf_uleb(&list->reader) };

	return dwarf_address(list->unit, index);
}

/* An item that only sets the base leaves @range empty. False at the end of the list. */
static bool next_item(struct list *list, struct range *range)
{
	switch (dwarf_fixed(&list->reader, 1)) {
	case DW_RLE_base_addressx:
		list->base = read_indexed(list);
		break;
	case DW_RLE_startx_endx:
		range->start = read_indexed(list);
		range->end = read_indexed(list);
		break;
	case DW_RLE_startx_length:
		range->start = read_indexed(list);
		range->end = range->start + dwarf_uleb(&list->reader);
		break;
	case DW_RLE_offset_pair:
		range->start = list->base + dwarf_uleb(&list->reader);
		range->end = list->base + dwarf_uleb(&list->reader);
		break;
	case DW_RLE_base_address:
		list->base = read_address(list);
		break;
	case DW_RLE_start_end:
		range->start = read_address(list);
		range->end = read_address(list);
		break;
	case DW_RLE_start_length:
		range->start = read_address(list);
		range->end = range->start + dwarf_uleb(&list->reader);
		break;
	default:
		return false;
	}
	return !list->reader.failed;
}

/* The same, before DWARF 5. */
static bool next_pair(struct list *list, struct range *range)
{
	uint64_t sets_base = list->unit->address_size == 8 ? UINT64_MAX : UINT32_MAX;
	uint64_t start = read_address(list), end = read_address(list);

	if (start == sets_base)
		list->base = end;
	else
		*range = (struct range){ list->base + start, list->base + end };
	return (start || end) && !list->reader.failed;
}

static struct dwarf_reader find_list(const struct dwarf_unit *unit, struct dwarf_value value)
{
	const struct dwarf_unit *skeleton = unit->skeleton;
	struct span lists = unit->dwarf->sections[DEBUG_RNGLISTS];
	struct dwarf_value stated = unit->root.values[AT_RNGLISTS_BASE];
	/* A split unit states no base: its offsets follow the section's header. */
	uint64_t base = stated.class ? stated.number : 4 + 2 * unit->offset_size;
	struct dwarf_reader offsets;

	if (unit->version < 5) {
		base = unit == skeleton ? 0 : skeleton->root.values[AT_GNU_RANGES_BASE].number;
		return dwarf_reader_at(skeleton->dwarf->sections[DEBUG_RANGES],
				       base + value.number);
	}
	if (value.class != VALUE_LIST_INDEX)
		return dwarf_reader_at(lists, value.number);
	offsets = dwarf_reader_at(lists, base + value.number * unit->offset_size);
	base += dwarf_fixed(&offsets, unit->offset_size);
	return offsets.failed ? offsets : dwarf_reader_at(lists, base);
}

static void add_list(const struct dwarf_unit *unit, struct dwarf_value value, GArray *ranges)
{
	struct dwarf_value base = unit->skeleton->root.values[AT_LOW_PC];
	struct list list = { unit, find_list(unit, value),
			     base.class ? dwarf_address(unit, base) : 0 };
	bool (*next)(struct list *, struct range *) = unit->version < 5 ? next_pair : next_item;

	for (struct range range = { 0 }; next(&list, &range); range = (struct range){ 0 })
		add_range(ranges, range);
}

void dwarf_ranges(const struct dwarf_entry *entry, GArray *ranges)
{
	struct dwarf_value high = entry->values[AT_HIGH_PC];
	struct range range = { .start = dwarf_address(entry->unit, entry->values[AT_LOW_PC]) };

	if (entry->values[AT_RANGES].class) {
		add_list(entry->unit, entry->values[AT_RANGES], ranges);
	} else if (high.class) {
		range.end = high.class == VALUE_NUMBER ? range.start + high.number
						       : dwarf_address(entry->unit, high);
		add_range(ranges, range);
	}
}

bool is_discarded(const struct image *image, uint64_t start, uint64_t end)
{
	const struct symbol *first = image_function(image, 0),
			    *last = image_function(image, end - 1);

	if (start)
		return !ranges_find(image->code, start);
	return !first || !first->function || !last || last->end != end;
}
