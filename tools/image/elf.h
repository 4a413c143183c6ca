/* SPDX-License-Identifier: MIT */
/*
 * Reads an ELF file of either class that is in memory. It needs only the C library, allocates
 * nothing, and checks every offset against the file's size, so any bytes are safe to give it.
 *
 * Each table is read by index until the call returns false:
 *
 *	for (size_t n = 0; elf_section(&elf, n, &section); n++)
 */
#ifndef TOOLS_IMAGE_ELF_H
#define TOOLS_IMAGE_ELF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "elf-format.h"

/* The sizes of the structures, whose addresses and offsets take @word bytes each. */
#define ELF_HEADER_SIZE(word)  (40 + 3 * (word))
#define ELF_SECTION_SIZE(word) (16 + 6 * (word))
#define ELF_SEGMENT_SIZE(word) (8 + 6 * (word))
#define ELF_SYMBOL_SIZE(word)  (8 + 2 * (word))

/* Zeroed, it is a file with no sections and no segments. */
struct elf_file {
	const uint8_t *bytes;
	size_t size;
	unsigned address_size; /* 4 or 8 */
	unsigned type, machine, flags;
	uint64_t entry;

	/* Private. */
	struct elf_table {
		uint64_t offset, entry_size, count;
	} sections, segments;
	size_t section_names;
};

struct elf_section {
	const char *name; /* never NULL */
	uint32_t type, link, info;
	uint64_t flags, address, offset, size, alignment;
	const uint8_t *bytes; /* NULL unless the file holds all @size of them */
};

struct elf_segment {
	uint32_t type, flags;
	uint64_t offset, address, physical, file_size, memory_size, alignment;
	const uint8_t *bytes;
	size_t held; /* less than @file_size if the file is cut off */
};

/* A symbol table and its names. Zeroed, it is empty. */
struct elf_symbols {
	struct elf_section entries, names;
	unsigned address_size;
};

struct elf_symbol {
	const char *name; /* never NULL */
	uint64_t value, size;
	unsigned type, binding, visibility;
	unsigned section; /* an index, or one of SHN_* */
};

struct elf_relocation {
	uint64_t address, addend; /* the addend is 0 in an SHT_REL section */
	uint32_t type, symbol;
};

struct elf_note {
	const char *owner; /* never NULL */
	uint32_t type, size;
	const uint8_t *bytes;
};

/* The notes in a section or segment that are yet to be read. */
struct elf_notes {
	const uint8_t *bytes;
	uint64_t size, alignment;
};

enum elf_problem {
	ELF_OK,
	ELF_NOT_ELF,
	ELF_BAD_HEADER, /* cut off, or of an unknown class */
	ELF_BIG_ENDIAN,
};

/* @bytes must outlast @elf and all that is read from it. */
enum elf_problem elf_parse(struct elf_file *elf, const void *bytes, size_t size);

/* Does the file hold every section header, and the contents of every section? */
bool elf_is_whole(const struct elf_file *elf);

bool elf_section(const struct elf_file *elf, size_t index, struct elf_section *section);
bool elf_segment(const struct elf_file *elf, size_t index, struct elf_segment *segment);

/* The first section of that name that has contents. In a debug file most are only headers. */
bool elf_section_named(const struct elf_file *elf, const char *name, struct elf_section *section);

/* The loaded bytes at @address, and in @size how many follow in that section. Or NULL and 0. */
const uint8_t *elf_bytes_at(const struct elf_file *elf, uint64_t address, size_t *size);

/* The table in the section at @index, or the first of @type, SHT_SYMTAB or SHT_DYNSYM. */
bool elf_symbols_at(const struct elf_file *elf, size_t index, struct elf_symbols *symbols);
bool elf_symbols_of_type(const struct elf_file *elf, uint32_t type, struct elf_symbols *symbols);
bool elf_symbol(const struct elf_symbols *symbols, size_t index, struct elf_symbol *symbol);

/* A defined symbol by name. A global one wins over a local one. */
bool elf_lookup(const struct elf_symbols *symbols, const char *name, struct elf_symbol *symbol);

/* False for any @index unless @section is SHT_RELA or SHT_REL. */
bool elf_relocation(const struct elf_file *elf, const struct elf_section *section, size_t index,
		    struct elf_relocation *relocation);

bool elf_next_note(struct elf_notes *notes, struct elf_note *note);

/* @address, unless it is NULL, gets where the ID's bytes are loaded, or 0 if they are not. */
bool elf_build_id(const struct elf_file *elf, struct elf_note *id, uint64_t *address);

/* A little-endian number of up to 8 bytes, at any alignment. */
uint64_t elf_number(const uint8_t *bytes, size_t size);

#endif
