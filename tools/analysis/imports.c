// SPDX-License-Identifier: MIT
/* Functions of other shared objects. Their code is absent, so only their names can tell. */
#include <fnmatch.h>
#include <gelf.h>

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
		if (!fnmatch(noreturn_patterns[i], name, 0))
			return IMPORT_NORETURN;
	return IMPORT_RETURNS;
}

/* @header is that of a section of dynamic relocations. */
static void add_imports(Elf *elf, Elf_Scn *section, const GElf_Shdr *header, GHashTable *imports)
{
	Elf_Scn *table = elf_getscn(elf, header->sh_link);
	Elf_Data *relocations = elf_getdata(section, NULL), *symbols = elf_getdata(table, NULL);
	GElf_Shdr table_header;
	GElf_Rela relocation;

	if (!relocations || !symbols || !gelf_getshdr(table, &table_header))
		return;
	for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
		const char *name;
		GElf_Sym symbol;

		if (!gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol) ||
		    GELF_ST_TYPE(symbol.st_info) == STT_OBJECT)
			continue;
		name = elf_strptr(elf, table_header.sh_link, symbol.st_name);
		if (name && *name)
			g_hash_table_insert(imports,
					    g_memdup2(&relocation.r_offset, sizeof(uint64_t)),
					    GINT_TO_POINTER(import_called(name)));
	}
}

GHashTable *imports_load(const struct image *image)
{
	GHashTable *imports = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = elf_nextscn(image->elf, section)))
		if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA &&
		    header.sh_flags & SHF_ALLOC)
			add_imports(image->elf, section, &header, imports);
	return imports;
}
