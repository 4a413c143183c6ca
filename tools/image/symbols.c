// SPDX-License-Identifier: MIT
/* The symbols in code, and the data among it. */
#include "internal.h"

struct symbol_table {
	const struct elf_file *elf;
	struct elf_symbols symbols;
};

static bool find_table(const struct object *file, unsigned type, struct symbol_table *table)
{
	if (!file || !elf_symbols_of_type(&file->elf, type, &table->symbols))
		return false;
	table->elf = &file->elf;
	return true;
}

static struct symbol_table best_table(const struct image *image)
{
	struct symbol_table table = { 0 };

	if (!find_table(image->file, SHT_SYMTAB, &table) &&
	    !find_table(image->debug_file, SHT_SYMTAB, &table))
		find_table(image->file, SHT_DYNSYM, &table);
	return table;
}

static bool is_function(const struct elf_symbol *sym)
{
	return sym->type == STT_FUNC || sym->type == STT_GNU_IFUNC;
}

static uint64_t address_of(const struct image *image, const struct elf_symbol *sym)
{
	return is_function(sym) ? without_thumb_bit(image, sym->value) : sym->value;
}

bool image_lookup(const struct image *image, const char *name, struct range *where)
{
	struct symbol_table table = best_table(image);
	struct elf_symbol sym;

	if (!elf_lookup(&table.symbols, name, &sym))
		return false;
	where->start = address_of(image, &sym);
	where->end = where->start + sym.size;
	return true;
}

/* From here on, a section holds data ("$d") or instructions ("$a", "$t", "$x"). */
struct mapping {
	uint64_t start, end;
	char kind;
};

static bool is_mapping_symbol(const struct image *image, const char *name)
{
	return image->target->host->mapping_symbols && name[0] == '$' && name[1] &&
	       strchr("adtx", name[1]) && (!name[2] || name[2] == '.' || name[1] == 'x');
}

static void add_range(GArray *ranges, uint64_t start, uint64_t end)
{
	struct range range = { start, end };

	if (start < end)
		g_array_append_val(ranges, range);
}

static void add_mapped_ranges(struct image *image, GArray *mappings)
{
	ranges_sort(mappings);
	for (unsigned i = 0; i < mappings->len; i++) {
		const struct mapping *m = &g_array_index(mappings, struct mapping, i);

		if (m->kind != 'x')
			add_range(m->kind == 'd'   ? image->data
				  : m->kind == 'a' ? image->a32
						   : image->thumb,
				  m->start,
				  i + 1 < mappings->len ? MIN(m->end, m[1].start) : m->end);
	}
}

/* The section of code that @sym lies in. A symbol at the end of one is not in the next. */
static const struct image_section *
code_section_of(const struct image *image, const struct elf_file *elf, const struct elf_symbol *sym)
{
	const struct image_section *section = ranges_find(image->sections, address_of(image, sym));
	struct elf_section own;

	if (!section || !section->code || !*sym->name || sym->type == STT_TLS ||
	    sym->type == STT_FILE)
		return NULL;
	if (sym->section >= SHN_LORESERVE)
		return is_function(sym) || sym->section == SHN_XINDEX ? section : NULL;
	if (!elf_section(elf, sym->section, &own) || !(own.flags & SHF_ALLOC))
		return NULL;
	return own.address == section->start ? section : NULL;
}

/* Where the mapping symbols have been stripped, a function's symbol is odd if it is Thumb. */
static void add_function_sets(struct image *image, const struct symbol_table *table)
{
	struct elf_symbol sym;

	for (size_t n = 0; elf_symbol(&table->symbols, n, &sym); n++)
		if (is_function(&sym))
			add_range(sym.value & 1 ? image->thumb : image->a32,
				  address_of(image, &sym), address_of(image, &sym) + sym.size);
}

void image_load_symbols(struct image *image)
{
	g_autoptr(GArray) mappings = array_of(struct mapping);
	struct symbol_table table = best_table(image);
	struct elf_symbol sym;
	bool were_global = false;

	for (size_t n = 0; elf_symbol(&table.symbols, n, &sym); n++) {
		const struct image_section *section = code_section_of(image, table.elf, &sym);
		const char *name = sym.name;
		struct symbol symbol = {
			.start = address_of(image, &sym),
			.name = name,
			.function = is_function(&sym),
			.global = sym.binding != STB_LOCAL,
			.hidden = sym.visibility != STV_DEFAULT ||
				  (were_global && sym.binding == STB_LOCAL),
			.weak = sym.binding == STB_WEAK,
			.sized = sym.size != 0,
		};

		/* GNU ld lists the symbols that it has made local under a file with no name. */
		if (sym.type == STT_FILE)
			were_global = !*name;
		if (!section)
			continue;
		symbol.end = symbol.start + MIN(sym.size, section->end - symbol.start);
		if (is_mapping_symbol(image, name))
			g_array_append_vals(
				mappings, &(struct mapping){ symbol.start, section->end, name[1] },
				1);
		else if (sym.type == STT_OBJECT)
			add_range(image->data, symbol.start, symbol.end);
		else if (!g_str_has_prefix(name, ".L"))
			g_array_append_val(image->symbols, symbol);
	}
	add_mapped_ranges(image, mappings);
	if (!mappings->len && image->target->host->mode_bits)
		add_function_sets(image, &table);
	ranges_merge(image->data);
	ranges_merge(image->a32);
	ranges_merge(image->thumb);
	ranges_sort(image->symbols);
}
