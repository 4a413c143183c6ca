// SPDX-License-Identifier: MIT
/* Functions of other shared objects. Their code is absent, so only their names can tell. */
#include "program.h"

static const char *const noreturn_patterns[] = {
	"abort",
	"exit",
	"_exit",
	"_Exit",
	"quick_exit",
	"thrd_exit",
	"pthread_exit",
	"err",
	"errx",
	"verr",
	"verrx",
	"*longjmp",
	"__longjmp_chk",
	"__assert*",
	"__chk_fail",
	"__fortify_fail",
	"__stack_chk_fail",
	"__libc_fatal",
	"__libc_start_main",
	"_Unwind_Resume",
	"__pthread_unwind_next",
	"__cxa_bad_*",
	"__cxa_call_*",
	"__cxa_rethrow",
	"__cxa_throw*",
	"_ZSt9terminatev",
	"_ZSt??__throw_*",
	"_ZSt??__glibcxx_assert_fail*",
};

static enum import import_called(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(noreturn_patterns); i++)
		if (g_pattern_match_simple(noreturn_patterns[i], name))
			return IMPORT_NORETURN;
	return IMPORT_RETURNS;
}

/* @section is one of dynamic relocations. */
static void add_imports(const struct elf_file *elf, const struct elf_section *section,
			GHashTable *imports)
{
	struct elf_relocation relocation;
	struct elf_symbols symbols;
	struct elf_symbol symbol;

	if (!elf_symbols_at(elf, section->link, &symbols))
		return;
	for (size_t n = 0; elf_relocation(elf, section, n, &relocation); n++)
		if (elf_symbol(&symbols, relocation.symbol, &symbol) && symbol.type != STT_OBJECT &&
		    *symbol.name)
			g_hash_table_insert(imports,
					    g_memdup2(&relocation.address, sizeof(uint64_t)),
					    GINT_TO_POINTER(import_called(symbol.name)));
}

GHashTable *imports_load(const struct image *image)
{
	GHashTable *imports = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	struct elf_section section;

	for (size_t n = 1; elf_section(image->elf, n, &section); n++)
		if ((section.type == SHT_RELA || section.type == SHT_REL) &&
		    section.flags & SHF_ALLOC)
			add_imports(image->elf, &section, imports);
	return imports;
}
