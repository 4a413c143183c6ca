// SPDX-License-Identifier: MIT
/* Reads from an image what it asks of the library. */
#include "facts.h"

#define STUB "unspool_stub"
#define PORT "unspool_port"

#define TAG_NEEDED 1 /* DT_NEEDED */

bool linked_read(struct linked *image, const char *path)
{
	size_t size;
	const char *bytes = read_whole(path, &size);

	return bytes && elf_parse(&image->elf, bytes, size) == ELF_OK &&
	       image->elf.type != ET_REL &&
	       elf_symbols_of_type(&image->elf, SHT_SYMTAB, &image->symbols);
}

/* A symbol that the image imports has no address yet, and this stands for it. */
#define IMPORTED 1

static bool relocate(const struct linked *image, uint64_t address, uint64_t *value)
{
	struct elf_relocation relocation;
	struct elf_section section;
	struct elf_symbols symbols;
	struct elf_symbol symbol;

	for (size_t s = 0; elf_section(&image->elf, s, &section); s++) {
		if (!(section.flags & SHF_ALLOC))
			continue;
		for (size_t r = 0; elf_relocation(&image->elf, &section, r, &relocation); r++) {
			if (relocation.address != address || !relocation.type)
				continue;
			if (section.type == SHT_RELA)
				*value = relocation.addend;
			if (relocation.symbol &&
			    elf_symbols_at(&image->elf, section.link, &symbols) &&
			    elf_symbol(&symbols, relocation.symbol, &symbol))
				*value += symbol.section == SHN_UNDEF ? IMPORTED : symbol.value;
			return true;
		}
	}
	return false;
}

bool linked_word(const struct linked *image, uint64_t address, size_t size, uint64_t *value)
{
	size_t available;
	const uint8_t *bytes = elf_bytes_at(&image->elf, address, &available);

	if (!bytes || available < size)
		return false;
	*value = elf_number(bytes, size);
	if (size == image->elf.address_size)
		relocate(image, address, value);
	return true;
}

/* A linker defines a PROVIDE symbol only if something refers to it and nothing else defines it. */
char *probe_script(const struct facts *facts)
{
	struct words lines = { 0 };

	words_add(&lines, "EXTERN(" STUB ")\nPROVIDE(" PORT " = " STUB ");\n");
	for_each_item(item, facts)
		if (is_equal(item->kind, "symbol"))
			words_add(&lines, printed("PROVIDE(%s = " STUB ");\n", item->name));
	return words_join(&lines);
}

static bool defines(const struct linked *image, const char *name)
{
	struct elf_symbol symbol;

	return elf_lookup(&image->symbols, name, &symbol);
}

static bool is_alias(const struct linked *image, const char *name, const char *other)
{
	struct elf_symbol first, second;

	return elf_lookup(&image->symbols, name, &first) &&
	       elf_lookup(&image->symbols, other, &second) && first.value == second.value;
}

/*
 * The port is declared const, so only a C++ constructor can change it. Being writable is not
 * enough to suspect that, since scripts put relocated constants among the variables.
 */
static bool may_be_constructed(const struct linked *image, const struct elf_symbol *port)
{
	struct elf_section section;
	struct elf_symbol symbol;

	if (!elf_section(&image->elf, port->section, &section))
		return true;
	if (!(section.flags & SHF_WRITE))
		return false;
	for (size_t n = 0; elf_symbol(&image->symbols, n, &symbol); n++)
		if (starts_with(symbol.name, "_GLOBAL__sub_I") ||
		    starts_with(symbol.name, "_GLOBAL__I"))
			return true;
	return false;
}

void probe_port(struct facts *facts, const struct linked *image)
{
	struct elf_symbol port;

	if (!facts_value(facts, "HAS_PORT") || !elf_lookup(&image->symbols, PORT, &port))
		return;
	facts->port_varies |= may_be_constructed(image, &port);
	for_each_item(item, facts) {
		bool is_number = is_equal(item->kind, "number");
		uint64_t value = 0;

		if (!is_number && !is_equal(item->kind, "address") && !is_equal(item->kind, "hook"))
			continue;
		if (!linked_word(image, port.value + item->offset, item->size, &value))
			facts->port_varies = true;
		if (facts->port_seen && (is_number ? value != item->value : !value != !item->value))
			facts->port_varies = true;
		item->value = value;
	}
	facts->port_seen = true;
}

/* A kernel may have a dynamic section too, but needs no shared library. */
static bool is_hosted(const struct linked *image)
{
	size_t word = image->elf.address_size;
	struct elf_section dynamic;

	if (elf_section_named(&image->elf, ".dynamic", &dynamic))
		for (size_t at = 0; at + word <= dynamic.size; at += 2 * word)
			if (elf_number(dynamic.bytes + at, word) == TAG_NEEDED)
				return true;
	return defines(image, "__libc_start_main");
}

static bool code_has(const struct elf_file *elf, uint32_t word)
{
	struct elf_section section;

	for (size_t n = 0; elf_section(elf, n, &section); n++)
		if (section.flags & SHF_EXECINSTR && section.bytes)
			for (size_t at = section.address % 2; at + 4 <= section.size; at += 2)
				if (elf_number(section.bytes + at, 4) == word)
					return true;
	return false;
}

void probe_image(struct facts *facts, const struct linked *image)
{
	for_each_item(item, facts) {
		const char *fact = printed("CALLS_%s", item->name);

		if (is_equal(item->kind, "symbol"))
			facts_raise(facts, fact, defines(image, item->name));
		if (is_equal(item->kind, "word"))
			facts_raise(facts, printed("CODE_HAS_%s", item->name),
				    code_has(&image->elf, (uint32_t)item->offset));
		if (is_equal(item->kind, "default"))
			facts_raise(facts, fact,
				    is_alias(image, item->name, printed(STUB "_%s", item->name)));
	}
	facts_raise(facts, "HAS_PORT", defines(image, PORT) && !is_alias(image, PORT, STUB));
	facts_raise(facts, "HAS_FRAGMENT", defines(image, "unspool_link_layout"));
	facts_raise(facts, "HOSTED", is_hosted(image));
	probe_port(facts, image);
	if (facts_value(facts, "CALLS_unspool_fault_entry"))
		facts->unhandled = unhandled_interrupts(image);
}
