// SPDX-License-Identifier: MIT
/* The forms in which values are written: DWARF 5, 7.5.5 and 7.5.6. */
#include "dwarf.h"

#define DW_FORM_indirect       0x16
#define DW_FORM_implicit_const 0x21

/* A size is a count of bytes, or one of these. */
enum {
	SIZE_ADDRESS = 32,
	SIZE_OFFSET,
	SIZE_REFERENCE, /* an address in DWARF 2, and an offset since */
	SIZE_ULEB,
	SIZE_SLEB,
};

/* These turn into a class of enum dwarf_class as they are read. */
enum {
	BLOCK = 32, /* the number is a length, and that many bytes follow */
	INLINE_TEXT,
	TEXT_IN_STR,
	TEXT_IN_LINE_STR,
	TEXT_IN_SUPPLEMENT,
	ENTRY_IN_UNIT,
};

struct form {
	uint8_t class, size;
};

static struct form form_of(uint64_t code)
{
	static const struct form standard[] = {
		[0x01] = { VALUE_ADDRESS, SIZE_ADDRESS },     /* addr */
		[0x03] = { BLOCK, 2 },			      /* block2 */
		[0x04] = { BLOCK, 4 },			      /* block4 */
		[0x05] = { VALUE_NUMBER, 2 },		      /* data2 */
		[0x06] = { VALUE_NUMBER, 4 },		      /* data4 */
		[0x07] = { VALUE_NUMBER, 8 },		      /* data8 */
		[0x08] = { INLINE_TEXT, 0 },		      /* string */
		[0x09] = { BLOCK, SIZE_ULEB },		      /* block */
		[0x0a] = { BLOCK, 1 },			      /* block1 */
		[0x0b] = { VALUE_NUMBER, 1 },		      /* data1 */
		[0x0c] = { VALUE_NUMBER, 1 },		      /* flag */
		[0x0d] = { VALUE_NUMBER, SIZE_SLEB },	      /* sdata */
		[0x0e] = { TEXT_IN_STR, SIZE_OFFSET },	      /* strp */
		[0x0f] = { VALUE_NUMBER, SIZE_ULEB },	      /* udata */
		[0x10] = { VALUE_ENTRY, SIZE_REFERENCE },     /* ref_addr */
		[0x11] = { ENTRY_IN_UNIT, 1 },		      /* ref1 */
		[0x12] = { ENTRY_IN_UNIT, 2 },		      /* ref2 */
		[0x13] = { ENTRY_IN_UNIT, 4 },		      /* ref4 */
		[0x14] = { ENTRY_IN_UNIT, 8 },		      /* ref8 */
		[0x15] = { ENTRY_IN_UNIT, SIZE_ULEB },	      /* ref_udata */
		[0x17] = { VALUE_NUMBER, SIZE_OFFSET },	      /* sec_offset */
		[0x18] = { BLOCK, SIZE_ULEB },		      /* exprloc */
		[0x19] = { VALUE_NUMBER, 0 },		      /* flag_present */
		[0x1a] = { VALUE_TEXT_INDEX, SIZE_ULEB },     /* strx */
		[0x1b] = { VALUE_ADDRESS_INDEX, SIZE_ULEB },  /* addrx */
		[0x1c] = { VALUE_SHARED_ENTRY, 4 },	      /* ref_sup4 */
		[0x1d] = { TEXT_IN_SUPPLEMENT, SIZE_OFFSET }, /* strp_sup */
		[0x1e] = { VALUE_BYTES, 16 },		      /* data16 */
		[0x1f] = { TEXT_IN_LINE_STR, SIZE_OFFSET },   /* line_strp */
		[0x20] = { VALUE_NUMBER, 8 },		      /* ref_sig8 */
		[0x22] = { VALUE_LIST_INDEX, SIZE_ULEB },     /* loclistx */
		[0x23] = { VALUE_LIST_INDEX, SIZE_ULEB },     /* rnglistx */
		[0x24] = { VALUE_SHARED_ENTRY, 8 },	      /* ref_sup8 */
		[0x25] = { VALUE_TEXT_INDEX, 1 },	      /* strx1 */
		[0x26] = { VALUE_TEXT_INDEX, 2 },	      /* strx2 */
		[0x27] = { VALUE_TEXT_INDEX, 3 },	      /* strx3 */
		[0x28] = { VALUE_TEXT_INDEX, 4 },	      /* strx4 */
		[0x29] = { VALUE_ADDRESS_INDEX, 1 },	      /* addrx1 */
		[0x2a] = { VALUE_ADDRESS_INDEX, 2 },	      /* addrx2 */
		[0x2b] = { VALUE_ADDRESS_INDEX, 3 },	      /* addrx3 */
		[0x2c] = { VALUE_ADDRESS_INDEX, 4 },	      /* addrx4 */
	};

	switch (code) {
	case 0x1f01: /* GNU_addr_index */
		return (struct form){ VALUE_ADDRESS_INDEX, SIZE_ULEB };
	case 0x1f02: /* GNU_str_index */
		return (struct form){ VALUE_TEXT_INDEX, SIZE_ULEB };
	case 0x1f20: /* GNU_ref_alt */
		return (struct form){ VALUE_SHARED_ENTRY, SIZE_OFFSET };
	case 0x1f21: /* GNU_strp_alt */
		return (struct form){ TEXT_IN_SUPPLEMENT, SIZE_OFFSET };
	default:
		return code < G_N_ELEMENTS(standard) ? standard[code] : (struct form){ 0 };
	}
}

bool dwarf_form_has_constant(uint64_t form)
{
	return form == DW_FORM_implicit_const;
}

static uint64_t read_number(const struct dwarf_unit *unit, struct dwarf_reader *reader,
			    unsigned size)
{
	switch (size) {
	case SIZE_ADDRESS:
		return dwarf_fixed(reader, unit->address_size);
	case SIZE_OFFSET:
		return dwarf_fixed(reader, unit->offset_size);
	case SIZE_REFERENCE:
		return dwarf_fixed(reader,
				   unit->version == 2 ? unit->address_size : unit->offset_size);
	case SIZE_ULEB:
		return dwarf_uleb(reader);
	case SIZE_SLEB:
		return dwarf_sleb(reader);
	default:
		return dwarf_fixed(reader, size);
	}
}

static struct dwarf_value text_at(const struct dwarf *dwarf, enum dwarf_section section,
				  uint64_t offset)
{
	struct dwarf_reader reader =
		dwarf_reader_at(dwarf ? dwarf->sections[section] : (struct span){ 0 }, offset);

	return (struct dwarf_value){ .class = VALUE_TEXT, .bytes = dwarf_text(&reader) };
}

struct dwarf_value dwarf_read_value(const struct dwarf_unit *unit, struct dwarf_reader *reader,
				    uint64_t code, uint64_t constant)
{
	struct form form = form_of(code == DW_FORM_indirect ? dwarf_uleb(reader) : code);
	uint64_t number;

	if (dwarf_form_has_constant(code))
		return (struct dwarf_value){ .class = VALUE_NUMBER, .number = constant };
	number = form.class == VALUE_BYTES ? form.size : read_number(unit, reader, form.size);
	switch (form.class) {
	case VALUE_ABSENT: /* Its size is not known, so nothing after it can be read. */
		dwarf_fail(reader);
		return (struct dwarf_value){ 0 };
	case VALUE_BYTES:
	case BLOCK:
		return (struct dwarf_value){ VALUE_BYTES, number, dwarf_skip(reader, number) };
	case INLINE_TEXT:
		return (struct dwarf_value){ .class = VALUE_TEXT, .bytes = dwarf_text(reader) };
	case TEXT_IN_STR:
		return text_at(unit->dwarf, DEBUG_STR, number);
	case TEXT_IN_LINE_STR:
		return text_at(unit->dwarf, DEBUG_LINE_STR, number);
	case TEXT_IN_SUPPLEMENT:
		return text_at(unit->dwarf->supplement, DEBUG_STR, number);
	case ENTRY_IN_UNIT:
		return (struct dwarf_value){ .class = VALUE_ENTRY, .number = unit->start + number };
	default:
		return (struct dwarf_value){ .class = form.class, .number = number };
	}
}

/* UINT64_MAX if the table does not reach that far. */
static uint64_t table_item(struct span section, uint64_t base, uint64_t index, unsigned size)
{
	struct dwarf_reader reader = dwarf_reader_at(section, base + index * size);
	uint64_t item = dwarf_fixed(&reader, size);

	return reader.failed ? UINT64_MAX : item;
}

/* A split unit states no base. Its table begins after the header, which only DWARF 5 has. */
static uint64_t string_offsets_base(const struct dwarf_unit *unit)
{
	struct dwarf_value base = unit->root.values[AT_STR_OFFSETS_BASE];

	if (base.class)
		return base.number;
	return unit->version >= 5 ? 2 * unit->offset_size : 0;
}

const char *dwarf_string(const struct dwarf_unit *unit, struct dwarf_value value)
{
	if (value.class == VALUE_TEXT_INDEX)
		value = text_at(unit->dwarf, DEBUG_STR,
				table_item(unit->dwarf->sections[DEBUG_STR_OFFSETS],
					   string_offsets_base(unit), value.number,
					   unit->offset_size));
	return value.class == VALUE_TEXT ? value.bytes : NULL;
}

uint64_t dwarf_address(const struct dwarf_unit *unit, struct dwarf_value value)
{
	const struct dwarf_unit *skeleton = unit->skeleton;

	if (value.class == VALUE_ADDRESS_INDEX)
		return table_item(skeleton->dwarf->sections[DEBUG_ADDR],
				  skeleton->root.values[AT_ADDR_BASE].number, value.number,
				  unit->address_size);
	return value.class == VALUE_ADDRESS ? value.number : UINT64_MAX;
}
