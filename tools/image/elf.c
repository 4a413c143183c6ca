// SPDX-License-Identifier: MIT
#include "elf.h"

#include <string.h>

#define NOTE_HEADER_SIZE 12

uint64_t elf_number(const uint8_t *bytes, size_t size)
{
	uint64_t value = 0;

	while (size--)
		value = value << 8 | bytes[size];
	return value;
}

/* The next field of a structure that is known to lie within the file. */
static uint64_t take(const uint8_t **at, size_t size)
{
	*at += size;
	return elf_number(*at - size, size);
}

static bool holds(const struct elf_file *elf, uint64_t offset, uint64_t size)
{
	return offset <= elf->size && size <= elf->size - offset;
}

static const uint8_t *table_entry(const struct elf_file *elf, const struct elf_table *table,
				  uint64_t index, size_t size)
{
	if (index >= table->count || table->entry_size < size ||
	    !holds(elf, table->offset, (index + 1) * table->entry_size))
		return NULL;
	return elf->bytes + table->offset + index * table->entry_size;
}

/* A string table ends in a NUL, so no string in it runs past its end. */
static const char *string_at(const struct elf_section *strings, uint64_t offset)
{
	if (!strings->bytes || offset >= strings->size || strings->bytes[strings->size - 1])
		return "";
	return (const char *)strings->bytes + offset;
}

static bool read_section(const struct elf_file *elf, size_t index, struct elf_section *section,
			 const struct elf_section *names)
{
	unsigned word = elf->address_size;
	const uint8_t *at = table_entry(elf, &elf->sections, index, ELF_SECTION_SIZE(word));

	if (!at)
		return false;
	section->name = string_at(names, take(&at, 4));
	section->type = (uint32_t)take(&at, 4);
	section->flags = take(&at, word);
	section->address = take(&at, word);
	section->offset = take(&at, word);
	section->size = take(&at, word);
	section->link = (uint32_t)take(&at, 4);
	section->info = (uint32_t)take(&at, 4);
	section->alignment = take(&at, word);
	section->bytes = section->type != SHT_NOBITS && holds(elf, section->offset, section->size)
				 ? elf->bytes + section->offset
				 : NULL;
	return true;
}

bool elf_section(const struct elf_file *elf, size_t index, struct elf_section *section)
{
	static const struct elf_section none;
	struct elf_section names = none;

	read_section(elf, elf->section_names, &names, &none);
	return read_section(elf, index, section, &names);
}

/* Numbers that do not fit the file's header are kept in that of section 0. */
static void read_large_counts(struct elf_file *elf)
{
	bool has_many_sections = elf->sections.offset && !elf->sections.count;
	struct elf_section first;

	if (has_many_sections)
		elf->sections.count = 1;
	if (!elf_section(elf, 0, &first))
		return;
	if (has_many_sections)
		elf->sections.count = first.size < UINT32_MAX ? first.size : UINT32_MAX;
	if (elf->section_names == SHN_XINDEX)
		elf->section_names = first.link;
	if (elf->segments.count == PN_XNUM)
		elf->segments.count = first.info;
}

enum elf_problem elf_parse(struct elf_file *elf, const void *bytes, size_t size)
{
	const uint8_t *at = bytes;
	unsigned word;

	*elf = (struct elf_file){ .bytes = bytes, .size = size };
	if (size < SELFMAG || memcmp(bytes, ELFMAG, SELFMAG) != 0)
		return ELF_NOT_ELF;
	if (size < EI_NIDENT || (at[EI_CLASS] != ELFCLASS32 && at[EI_CLASS] != ELFCLASS64))
		return ELF_BAD_HEADER;
	word = elf->address_size = at[EI_CLASS] == ELFCLASS64 ? 8 : 4;
	if (size < ELF_HEADER_SIZE(word))
		return ELF_BAD_HEADER;
	if (at[EI_DATA] != ELFDATA2LSB)
		return ELF_BIG_ENDIAN;

	at += EI_NIDENT;
	elf->type = (unsigned)take(&at, 2);
	elf->machine = (unsigned)take(&at, 2);
	take(&at, 4); /* e_version */
	elf->entry = take(&at, word);
	elf->segments.offset = take(&at, word);
	elf->sections.offset = take(&at, word);
	elf->flags = (unsigned)take(&at, 4);
	take(&at, 2); /* e_ehsize */
	elf->segments.entry_size = take(&at, 2);
	elf->segments.count = take(&at, 2);
	elf->sections.entry_size = take(&at, 2);
	elf->sections.count = take(&at, 2);
	elf->section_names = (size_t)take(&at, 2);
	read_large_counts(elf);
	return ELF_OK;
}

bool elf_is_whole(const struct elf_file *elf)
{
	struct elf_section section;

	for (size_t n = 0; n < elf->sections.count; n++)
		if (!elf_section(elf, n, &section) ||
		    (n && section.type != SHT_NOBITS && !section.bytes))
			return false;
	return true;
}

bool elf_segment(const struct elf_file *elf, size_t index, struct elf_segment *segment)
{
	unsigned word = elf->address_size;
	const uint8_t *at = table_entry(elf, &elf->segments, index, ELF_SEGMENT_SIZE(word));
	size_t start;

	if (!at)
		return false;
	segment->type = (uint32_t)take(&at, 4);
	if (word == 8)
		segment->flags = (uint32_t)take(&at, 4);
	segment->offset = take(&at, word);
	segment->address = take(&at, word);
	segment->physical = take(&at, word);
	segment->file_size = take(&at, word);
	segment->memory_size = take(&at, word);
	if (word != 8)
		segment->flags = (uint32_t)take(&at, 4);
	segment->alignment = take(&at, word);

	start = segment->offset < elf->size ? (size_t)segment->offset : elf->size;
	segment->bytes = elf->bytes + start;
	segment->held = holds(elf, start, segment->file_size) ? (size_t)segment->file_size
							      : elf->size - start;
	return true;
}

bool elf_section_named(const struct elf_file *elf, const char *name, struct elf_section *section)
{
	for (size_t n = 1; elf_section(elf, n, section); n++)
		if (section->bytes && !strcmp(section->name, name))
			return true;
	return false;
}

const uint8_t *elf_bytes_at(const struct elf_file *elf, uint64_t address, size_t *size)
{
	struct elf_section section;

	for (size_t n = 1; elf_section(elf, n, &section); n++) {
		uint64_t offset = address - section.address;

		if (section.flags & SHF_ALLOC && section.bytes && offset < section.size) {
			*size = (size_t)(section.size - offset);
			return section.bytes + offset;
		}
	}
	*size = 0;
	return NULL;
}

bool elf_symbols_at(const struct elf_file *elf, size_t index, struct elf_symbols *symbols)
{
	struct elf_symbols found = { .address_size = elf->address_size };

	if (!elf_section(elf, index, &found.entries) ||
	    (found.entries.type != SHT_SYMTAB && found.entries.type != SHT_DYNSYM) ||
	    !elf_section(elf, found.entries.link, &found.names))
		return false;
	*symbols = found;
	return true;
}

bool elf_symbols_of_type(const struct elf_file *elf, uint32_t type, struct elf_symbols *symbols)
{
	struct elf_section section;

	for (size_t n = 1; elf_section(elf, n, &section); n++)
		if (section.type == type)
			return elf_symbols_at(elf, n, symbols);
	return false;
}

static const uint8_t *section_entry(const struct elf_section *section, size_t index, size_t size)
{
	return section->bytes && index < section->size / size ? section->bytes + index * size
							      : NULL;
}

bool elf_symbol(const struct elf_symbols *symbols, size_t index, struct elf_symbol *symbol)
{
	unsigned word = symbols->address_size, info;
	const uint8_t *at = section_entry(&symbols->entries, index, ELF_SYMBOL_SIZE(word));

	if (!at)
		return false;
	symbol->name = string_at(&symbols->names, take(&at, 4));
	if (word != 8) {
		symbol->value = take(&at, 4);
		symbol->size = take(&at, 4);
	}
	info = (unsigned)take(&at, 1);
	symbol->type = info & 0xf;
	symbol->binding = info >> 4;
	symbol->visibility = take(&at, 1) & 3;
	symbol->section = (unsigned)take(&at, 2);
	if (word == 8) {
		symbol->value = take(&at, 8);
		symbol->size = take(&at, 8);
	}
	return true;
}

bool elf_lookup(const struct elf_symbols *symbols, const char *name, struct elf_symbol *symbol)
{
	struct elf_symbol each;
	bool found = false;

	for (size_t n = 0; elf_symbol(symbols, n, &each); n++) {
		if (each.section == SHN_UNDEF || each.type == STT_FILE || !*each.name ||
		    strcmp(each.name, name) != 0)
			continue;
		*symbol = each;
		found = true;
		if (each.binding != STB_LOCAL)
			break;
	}
	return found;
}

bool elf_relocation(const struct elf_file *elf, const struct elf_section *section, size_t index,
		    struct elf_relocation *relocation)
{
	size_t word = elf->address_size, type_size = word == 8 ? 4 : 1;
	size_t addend_size = section->type == SHT_RELA ? word : 0;
	const uint8_t *at = section_entry(section, index, 2 * word + addend_size);

	if (!at || (section->type != SHT_RELA && section->type != SHT_REL))
		return false;
	relocation->address = take(&at, word);
	relocation->type = (uint32_t)take(&at, type_size);
	relocation->symbol = (uint32_t)take(&at, word - type_size);
	relocation->addend = take(&at, addend_size);
	return true;
}

bool elf_next_note(struct elf_notes *notes, struct elf_note *note)
{
	uint64_t mask = notes->alignment == 8 ? 7 : 3, owner_size, body, next;
	const uint8_t *at = notes->bytes;

	if (!at || notes->size < NOTE_HEADER_SIZE)
		return false;
	owner_size = take(&at, 4);
	note->size = (uint32_t)take(&at, 4);
	note->type = (uint32_t)take(&at, 4);
	body = (NOTE_HEADER_SIZE + owner_size + mask) & ~mask;
	if (body + note->size > notes->size)
		return false;
	note->owner = owner_size && !at[owner_size - 1] ? (const char *)at : "";
	note->bytes = notes->bytes + body;

	next = (body + note->size + mask) & ~mask;
	if (next > notes->size)
		next = notes->size;
	notes->bytes += next;
	notes->size -= next;
	return true;
}

bool elf_build_id(const struct elf_file *elf, struct elf_note *id, uint64_t *address)
{
	struct elf_section section;

	for (size_t n = 1; elf_section(elf, n, &section); n++) {
		struct elf_notes notes = { section.bytes, section.size, section.alignment };

		while (section.type == SHT_NOTE && elf_next_note(&notes, id)) {
			if (id->type != NT_GNU_BUILD_ID || strcmp(id->owner, "GNU") != 0 ||
			    !id->size)
				continue;
			if (address && section.flags & SHF_ALLOC)
				*address = section.address + (uint64_t)(id->bytes - section.bytes);
			else if (address)
				*address = 0;
			return true;
		}
	}
	return false;
}
