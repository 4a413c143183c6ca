// SPDX-License-Identifier: MIT
/* The symbols in code, the data among it, and the one name that each address goes by. */
#include "internal.h"

struct symbol_table {
	Elf *elf;
	Elf_Data *data;
	size_t strings;
};

static bool find_table(Elf *elf, unsigned type, struct symbol_table *table)
{
	GElf_Shdr header;

	for (Elf_Scn *scn = NULL; elf && (scn = elf_nextscn(elf, scn));) {
		if (gelf_getshdr(scn, &header) && header.sh_type == type) {
			*table = (struct symbol_table){ elf, elf_getdata(scn, NULL),
							header.sh_link };
			return true;
		}
	}
	return false;
}

static struct symbol_table best_table(const struct image *image)
{
	struct symbol_table table = { 0 };

	if (!find_table(image->elf, SHT_SYMTAB, &table) &&
	    !find_table(image->debug_elf, SHT_SYMTAB, &table))
		find_table(image->elf, SHT_DYNSYM, &table);
	return table;
}

static bool is_function(const GElf_Sym *sym)
{
	return GELF_ST_TYPE(sym->st_info) == STT_FUNC ||
	       GELF_ST_TYPE(sym->st_info) == STT_GNU_IFUNC;
}

/* Moves @index past the next defined symbol, and returns its name. NULL after the last. */
static const char *next_symbol(const struct image *image, const struct symbol_table *table,
			       int *index, GElf_Sym *sym)
{
	while (gelf_getsym(table->data, (*index)++, sym)) {
		const char *name = elf_strptr(table->elf, table->strings, sym->st_name);

		if (!name || !*name || sym->st_shndx == SHN_UNDEF ||
		    GELF_ST_TYPE(sym->st_info) == STT_FILE)
			continue;
		if (is_function(sym))
			sym->st_value = without_thumb_bit(image, sym->st_value);
		return name;
	}
	return NULL;
}

bool image_lookup(const struct image *image, const char *wanted, struct range *where)
{
	struct symbol_table table = best_table(image);
	bool found = false;
	const char *name;
	GElf_Sym sym;

	for (int i = 0; (name = next_symbol(image, &table, &i, &sym));) {
		if (!g_str_equal(name, wanted))
			continue;
		*where = (struct range){ sym.st_value, sym.st_value + sym.st_size };
		found = true;
		if (GELF_ST_BIND(sym.st_info) != STB_LOCAL)
			break;
	}
	return found;
}

/* From here on, a section holds data ("$d") or instructions ("$a", "$t", "$x"). */
struct mapping {
	uint64_t start, end;
	bool data;
};

static bool is_mapping_symbol(const struct image *image, const char *name)
{
	return image->target->machine != EM_X86_64 && name[0] == '$' && name[1] &&
	       strchr("adtx", name[1]) && (!name[2] || name[2] == '.' || name[1] == 'x');
}

static void add_data(GArray *data, uint64_t start, uint64_t end)
{
	struct range range = { start, end };

	if (start < end)
		g_array_append_val(data, range);
}

static void add_mapped_data(struct image *image, GArray *mappings)
{
	ranges_sort(mappings);
	for (unsigned i = 0; i < mappings->len; i++) {
		const struct mapping *m = &g_array_index(mappings, struct mapping, i);

		if (m->data)
			add_data(image->data, m->start,
				 i + 1 < mappings->len ? MIN(m->end, m[1].start) : m->end);
	}
}

/* The section of code that @sym lies in. A symbol at the end of one is not in the next. */
static const struct image_section *code_section_of(const struct image *image, Elf *elf,
						   const GElf_Sym *sym)
{
	const struct image_section *section = ranges_find(image->sections, sym->st_value);
	GElf_Shdr own;

	if (!section || !section->code || GELF_ST_TYPE(sym->st_info) == STT_TLS)
		return NULL;
	if (sym->st_shndx >= SHN_LORESERVE)
		return is_function(sym) || sym->st_shndx == SHN_XINDEX ? section : NULL;
	if (!gelf_getshdr(elf_getscn(elf, sym->st_shndx), &own) || !(own.sh_flags & SHF_ALLOC))
		return NULL;
	return own.sh_addr == section->start ? section : NULL;
}

void image_load_symbols(struct image *image)
{
	g_autoptr(GArray) mappings = array_of(struct mapping);
	struct symbol_table table = best_table(image);
	const char *name;
	GElf_Sym sym;

	for (int i = 0; (name = next_symbol(image, &table, &i, &sym));) {
		const struct image_section *section = code_section_of(image, table.elf, &sym);
		struct symbol symbol = {
			.start = sym.st_value,
			.name = name,
			.function = is_function(&sym),
			.global = GELF_ST_BIND(sym.st_info) != STB_LOCAL,
			.weak = GELF_ST_BIND(sym.st_info) == STB_WEAK,
			.sized = sym.st_size != 0,
		};

		if (!section)
			continue;
		symbol.end = symbol.start + MIN(sym.st_size, section->end - symbol.start);
		if (is_mapping_symbol(image, name))
			g_array_append_vals(
				mappings,
				&(struct mapping){ symbol.start, section->end, name[1] == 'd' }, 1);
		else if (GELF_ST_TYPE(sym.st_info) == STT_OBJECT)
			add_data(image->data, symbol.start, symbol.end);
		else if (!g_str_has_prefix(name, ".L"))
			g_array_append_val(image->symbols, symbol);
	}
	add_mapped_data(image, mappings);
	ranges_merge(image->data);
	ranges_sort(image->symbols);
}

/* Among aliases: one with a size, a function, the one that is exported, then the plainest. */
static int by_start_and_merit(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;
	const int keys[] = {
		COMPARE(a->start, b->start),
		COMPARE(b->sized, a->sized),
		COMPARE(b->function, a->function),
		COMPARE(strspn(a->name, "_"), strspn(b->name, "_")),
		COMPARE(a->weak, b->weak),
		COMPARE(b->global, a->global),
		COMPARE(strlen(a->name), strlen(b->name)),
	};

	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
		if (keys[i])
			return keys[i];
	return strcmp(a->name, b->name);
}

/* Where an unsized symbol must end, whatever symbols follow. At or before its start if it is data.
 */
static uint64_t label_limit(const struct image *image, uint64_t start)
{
	const struct image_section *section = ranges_find(image->sections, start);
	const struct range *code = ranges_find(image->code, start);
	unsigned data = ranges_after(image->data, start);
	uint64_t limit = code ? MIN(code->end, section->end) : start;

	if (data < image->data->len)
		limit = MIN(limit, g_array_index(image->data, struct range, data).start);
	return limit;
}

void image_choose_functions(struct image *image)
{
	g_autoptr(GArray) candidates = g_array_copy(image->symbols);
	struct symbol *last = NULL;

	g_array_sort(candidates, by_start_and_merit);
	for_each_in(struct symbol, symbol, candidates) {
		bool inside_last = last && symbol->start < last->end;

		if (!symbol->sized && !symbol->function && !symbol->global)
			continue;
		if (!symbol->sized)
			symbol->end = label_limit(image, symbol->start);
		if (symbol->end <= symbol->start || (last && symbol->start == last->start))
			continue;
		/* A second entry point takes over the rest of a function; a mere label does not. */
		if (inside_last && last->sized && (!symbol->sized || symbol->end < last->end))
			continue;
		if (inside_last)
			last->end = symbol->start;
		g_array_append_vals(image->functions, symbol, 1);
		last = &g_array_index(image->functions, struct symbol, image->functions->len - 1);
	}
}
