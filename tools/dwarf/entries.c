// SPDX-License-Identifier: MIT
/* Entries, and the abbreviations that say how each is laid out: DWARF 5, 7.5.2 to 7.5.4. */
#include "dwarf.h"

/* An inlined call refers to its function, and that to its declaration. Damage may make a circle. */
#define MAX_ORIGINS 16

static enum dwarf_attribute attribute_of(uint64_t code)
{
	static const struct {
		uint16_t code;
		uint8_t attribute;
	} kept[] = {
		{ 0x03, AT_NAME },
		{ 0x10, AT_STMT_LIST },
		{ 0x11, AT_LOW_PC },
		{ 0x12, AT_HIGH_PC },
		{ 0x1b, AT_COMP_DIR },
		{ 0x31, AT_ORIGIN }, /* DW_AT_abstract_origin */
		{ 0x3b, AT_DECL_LINE },
		{ 0x47, AT_ORIGIN }, /* DW_AT_specification */
		{ 0x55, AT_RANGES },
		{ 0x58, AT_CALL_FILE },
		{ 0x59, AT_CALL_LINE },
		{ 0x6e, AT_LINKAGE_NAME },
		{ 0x72, AT_STR_OFFSETS_BASE },
		{ 0x73, AT_ADDR_BASE },
		{ 0x74, AT_RNGLISTS_BASE },
		{ 0x76, AT_DWO_NAME },
		/* The vendors' numbers, from before the standard had these. */
		{ 0x2007, AT_LINKAGE_NAME },
		{ 0x2130, AT_DWO_NAME },
		{ 0x2131, AT_DWO_ID },
		{ 0x2132, AT_GNU_RANGES_BASE },
		{ 0x2133, AT_ADDR_BASE },
	};

	for (size_t n = 0; n < G_N_ELEMENTS(kept); n++)
		if (kept[n].code == code)
			return kept[n].attribute;
	return AT_COUNT;
}

struct field {
	uint64_t attribute, form, constant;
};

static bool next_field(struct dwarf_reader *layout, struct field *field)
{
	field->attribute = dwarf_uleb(layout);
	field->form = dwarf_uleb(layout);
	field->constant = dwarf_form_has_constant(field->form) ? dwarf_sleb(layout) : 0;
	return field->attribute || field->form;
}

/* The table is read only as far as is needed, since most units are asked for just their root. */
static struct dwarf_reader find_abbreviation(struct dwarf_unit *unit, uint64_t code)
{
	struct dwarf_reader *more = &unit->more_abbreviations;
	const uint8_t *found;
	struct field field;

	while (!(found = g_hash_table_lookup(unit->abbreviations, GSIZE_TO_POINTER(code)))) {
		uint64_t next = dwarf_uleb(more);

		if (!next) {
			dwarf_fail(more);
			return *more;
		}
		g_hash_table_insert(unit->abbreviations, GSIZE_TO_POINTER(next), (void *)more->at);
		dwarf_uleb(more);    /* the tag */
		dwarf_skip(more, 1); /* whether it has children */
		while (next_field(more, &field))
			;
	}
	return (struct dwarf_reader){ found, more->end, false };
}

static bool read_entry(struct dwarf_entry *entry, struct dwarf_reader *reader)
{
	uint64_t code = dwarf_uleb(reader);
	struct dwarf_reader layout;
	struct field field;

	if (!code)
		return !reader->failed;
	layout = find_abbreviation(entry->unit, code);
	entry->tag = (unsigned)dwarf_uleb(&layout);
	entry->has_children = dwarf_fixed(&layout, 1);
	while (next_field(&layout, &field)) {
		enum dwarf_attribute attribute = attribute_of(field.attribute);
		struct dwarf_value value =
			dwarf_read_value(entry->unit, reader, field.form, field.constant);

		if (attribute != AT_COUNT && !reader->failed)
			entry->values[attribute] = value;
	}
	return !reader->failed && !layout.failed;
}

bool dwarf_entry_at(struct dwarf_unit *unit, uint64_t offset, struct dwarf_entry *entry)
{
	struct span info = { unit->dwarf->sections[DEBUG_INFO].bytes, unit->end, 0 };
	struct dwarf_reader reader = dwarf_reader_at(info, offset);

	*entry = (struct dwarf_entry){ .unit = unit, .offset = offset, .next = unit->end };
	if (!read_entry(entry, &reader))
		return false;
	entry->next = (uint64_t)(reader.at - info.bytes);
	return true;
}

bool dwarf_next_descendant(struct dwarf_entry *entry, unsigned *depth)
{
	*depth += entry->has_children;
	while (*depth && dwarf_entry_at(entry->unit, entry->next, entry)) {
		if (entry->tag)
			return true;
		--*depth;
	}
	return false;
}

static bool follow(struct dwarf_entry *entry, struct dwarf_value reference)
{
	const struct dwarf *dwarf = entry->unit->dwarf;
	struct dwarf_unit *unit;

	if (reference.class == VALUE_SHARED_ENTRY)
		dwarf = dwarf->supplement;
	else if (reference.class != VALUE_ENTRY)
		return false;
	unit = dwarf ? (void *)ranges_find(dwarf->units, reference.number) : NULL;
	return unit && dwarf_entry_at(unit, reference.number, entry);
}

bool dwarf_find_origin(struct dwarf_entry *entry, enum dwarf_attribute attribute)
{
	for (unsigned n = 0; !entry->values[attribute].class; n++)
		if (n == MAX_ORIGINS || !follow(entry, entry->values[AT_ORIGIN]))
			return false;
	return true;
}
