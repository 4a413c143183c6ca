// SPDX-License-Identifier: MIT
/*
 * Gets back the .eh_frame that a table is packed from, when the linker script discards it or lets
 * --gc-sections do so. An extra link puts a script of ours first, which claims the input sections.
 * Its code is at the same addresses, so its section is true of the real image too.
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "link.h"

#define SECTION ".unspool.eh_frame"

/* The C runtime's terminator may be kept when no record is. */
#define TERMINATOR_SIZE 8

/* More than the library and its table add, and near enough for a 32-bit offset to the code. */
#define DISTANCE (64U << 20)

static bool has_records(const struct elf_file *elf, const char *name, struct elf_section *section)
{
	return elf_section_named(elf, name, section) && section->size > TERMINATOR_SIZE;
}

static bool uses_lld(const struct link_job *job)
{
	struct words link = command_with_option(&job->link, "--version", true), log = { 0 };
	const char *path = printed("%s/eh-frame.elf", job->folder);

	job->run(command_with(&link, &(struct words){ 0 }, path).at, &log);
	return strstr(words_join(&log), "LLD");
}

/*
 * As the first section, ours would change where a linker puts notes, so it is inserted after the
 * code. GNU ld does that once it has claimed its input, and needs the location counter put back.
 * lld does it before, and an earlier /DISCARD/ then wins.
 */
void rescue_plan(const struct link_job *job, struct rescue *rescue, const struct linked *probe)
{
	const char *code = NULL, *ours;
	struct elf_section section;
	uint64_t end = 0;

	if (has_records(&probe->elf, ".eh_frame", &section))
		return;
	for (size_t n = 0; elf_section(&probe->elf, n, &section); n++) {
		if (!(section.flags & SHF_EXECINSTR) || !section.size)
			continue;
		code = code ? code : section.name;
		end = section.address + section.size > end ? section.address + section.size : end;
	}
	if (!code)
		return;
	rescue->address = (end + DISTANCE) & ~(uint64_t)0xfff;
	ours = printed(SECTION " 0x%" PRIx64 " (INFO) : { KEEP(*(.eh_frame)) }", rescue->address);
	if (uses_lld(job))
		words_add_all(&rescue->scripts,
			      WORDS(printed("SECTIONS { %s } INSERT AFTER %s\n", ours, code),
				    printed("SECTIONS { %s }\n", ours)));
	else
		words_add(
			&rescue->scripts,
			printed("SECTIONS { unspool_dot = .; %s . = unspool_dot; } INSERT AFTER %s\n",
				ours, code));
}

static bool try_link(const struct link_job *job, struct rescue *rescue, const struct words *inputs)
{
	const char *script = printed("%s/eh-frame.ld", job->folder);
	const char *path = printed("%s/eh-frame.elf", job->folder);
	struct words link = command_with_option(&job->link, printed("--script=%s", script), true);
	struct words log = { 0 };

	/* lld puts the section at 0, from where offsets to high code overflow: see rebase(). */
	link = command_with_option(&link, "--noinhibit-exec", false);
	link = command_with_option(&link, "--no-fatal-warnings", false);
	rescue->failed = !write_whole(script, *rescue->scripts.at) ||
			 !job->run(command_with(&link, inputs, path).at, &log) ||
			 !linked_read(&rescue->image, path);
	remove(path);
	return !rescue->failed && has_records(&rescue->image.elf, SECTION, &rescue->section);
}

void rescue_link(const struct link_job *job, struct rescue *rescue, const struct words *inputs)
{
	while (rescue->scripts.count && !try_link(job, rescue, inputs)) {
		rescue->scripts.at++;
		rescue->scripts.count--;
	}
}

/* A sum over the functions, since the order of symbols may differ. */
static uint64_t hash_functions(const struct linked *image)
{
	struct elf_symbol symbol;
	uint64_t sum = 0;

	for (size_t n = 0; elf_symbol(&image->symbols, n, &symbol); n++)
		if (symbol.type == STT_FUNC)
			sum += hash_text(symbol.value ^ symbol.size << 32, symbol.name);
	return sum;
}

static void put(uint8_t *at, size_t size, uint64_t value)
{
	for (size_t n = 0; n < size; n++)
		at[n] = (uint8_t)(value >> 8 * n);
}

/* A record begins with its length and, in an FDE, the distance back to its CIE. */
#define AT_CIE_POINTER	4
#define AT_FIRST_PC	8
#define AT_AUGMENTATION 9

#define POINTER_RELATIVE_4 0x1b /* DW_EH_PE_pcrel | DW_EH_PE_sdata4 */
#define POINTER_RELATIVE_8 0x1c

/* The size of an FDE's PC if it is relative, or 0. Its encoding ends the augmentation's data. */
static size_t relative_size(const uint8_t *cie, const uint8_t *end)
{
	const uint8_t *at = cie + AT_AUGMENTATION;

	if (at >= end || *at != 'z')
		return 0;
	while (at < end && at[-1])
		at++;
	for (unsigned numbers = 3; numbers && at < end; at++) /* two factors and a column */
		numbers -= *at < 0x80;
	if (at >= end || *at >= end - at)
		return 0;
	return at[*at] == POINTER_RELATIVE_4 ? 4 : at[*at] == POINTER_RELATIVE_8 ? 8 : 0;
}

/* Makes the records true for a section that is @shift bytes higher. */
static void rebase(uint8_t *records, size_t size, uint64_t shift)
{
	for (size_t at = 0; at + AT_FIRST_PC + sizeof(uint64_t) <= size;
	     at += AT_CIE_POINTER + elf_number(records + at, 4)) {
		uint8_t *pointer = records + at + AT_CIE_POINTER, *pc = records + at + AT_FIRST_PC;
		size_t back = elf_number(records + at, 4) ? elf_number(pointer, 4) : 0, width;

		if (!back || back > at + AT_CIE_POINTER)
			continue;
		width = relative_size(pointer - back, records + size);
		put(pc, width, elf_number(pc, width) - shift);
	}
}

/* Offsets in the file's header and in a section's, for addresses of @word bytes. */
#define AT_SECTIONS(word)      (24 + 2 * (word))
#define AT_SECTION_COUNT(word) (36 + 3 * (word))
#define AT_NAME		       0
#define AT_TYPE		       4
#define AT_ADDRESS(word)       (8 + (word))
#define AT_OFFSET(word)	       (8 + 2 * (word))
#define AT_SIZE(word)	       (8 + 3 * (word))

/* Appends to the file the contents, then new copies of the section names and the section headers.
 */
static bool append_section(const char *path, const struct elf_file *elf,
			   const struct elf_section *added, uint64_t address)
{
	size_t word = elf->address_size, entry = elf->sections.entry_size;
	size_t count = elf->sections.count, names_at = elf->size + added->size, headers_at, size;
	struct elf_section names;
	uint8_t *file, *header;
	bool written;

	if (!elf_section(elf, elf->section_names, &names) || !names.bytes ||
	    count + 1 >= SHN_LORESERVE)
		return say("%s has no room for another section", path);
	headers_at = (names_at + names.size + sizeof(SECTION) + word - 1) & -word;
	size = headers_at + (count + 1) * entry;
	file = allocate(size);
	memcpy(file, elf->bytes, elf->size);
	memcpy(file + elf->size, added->bytes, added->size);
	rebase(file + elf->size, added->size, address - added->address);
	memcpy(file + names_at, names.bytes, names.size);
	memcpy(file + names_at + names.size, SECTION, sizeof(SECTION));
	memcpy(file + headers_at, elf->bytes + elf->sections.offset, count * entry);

	put(file + AT_SECTIONS(word), word, headers_at);
	put(file + AT_SECTION_COUNT(word), 2, count + 1);
	header = file + headers_at + elf->section_names * entry;
	put(header + AT_OFFSET(word), word, names_at);
	put(header + AT_SIZE(word), word, names.size + sizeof(SECTION));
	header = file + headers_at + count * entry;
	put(header + AT_NAME, 4, names.size);
	put(header + AT_TYPE, 4, SHT_PROGBITS);
	put(header + AT_ADDRESS(word), word, address);
	put(header + AT_OFFSET(word), word, elf->size);
	put(header + AT_SIZE(word), word, added->size);

	written = write_bytes(path, file, size);
	release(file);
	return written;
}

bool rescue_add(const struct link_job *job, struct rescue *rescue, struct words *notes)
{
	struct elf_section own;
	struct linked image;
	bool added = true;

	if ((!rescue->scripts.count && !rescue->failed) || !linked_read(&image, job->output))
		return true;
	if (has_records(&image.elf, ".eh_frame", &own))
		*rescue = (struct rescue){ 0 };
	else if (!rescue->failed && hash_functions(&image) == hash_functions(&rescue->image))
		added = append_section(job->output, &image.elf, &rescue->section, rescue->address);
	else if (!rescue->failed || !has_records(&image.elf, ".debug_frame", &own))
		words_add(notes,
			  "the table is packed without .eh_frame; to have it, give the linker "
			  "script \".eh_frame : { KEEP(*(.eh_frame)) }\"");
	release(image.elf.bytes);
	return added;
}
