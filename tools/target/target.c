// SPDX-License-Identifier: MIT
#include "host.h"

#define DECLARE(name) extern const struct target target_##name;
#define ADDRESS(name) &target_##name,

TARGETS(DECLARE)

const struct target *const targets[] = { TARGETS(ADDRESS) NULL };

const struct target *target_find(unsigned machine, unsigned address_size)
{
	for (const struct target *const *t = targets; *t; t++)
		if ((*t)->record_machine == machine && (*t)->address_size == address_size)
			return *t;
	return NULL;
}

/* What the ELF specification's registry calls a machine, for one that has no target. */
static const char *machine_name(unsigned machine, unsigned address_size)
{
	static const struct {
		uint16_t machine, address_size; /* 0 for either size */
		const char *name;
	} names[] = {
		{ 2, 0, "SPARC" },	 { 3, 0, "i386" },	   { 4, 0, "m68k" },
		{ 8, 0, "MIPS" },	 { 20, 0, "PowerPC" },	   { 21, 0, "PowerPC" },
		{ 22, 0, "s390" },	 { 40, 0, "32-bit Arm" },  { 42, 0, "SuperH" },
		{ 43, 0, "SPARC" },	 { 44, 0, "TriCore" },	   { 62, 4, "x32" },
		{ 62, 8, "x86_64" },	 { 83, 0, "AVR" },	   { 92, 0, "OpenRISC" },
		{ 94, 0, "Xtensa" },	 { 105, 0, "MSP430" },	   { 113, 0, "Nios II" },
		{ 164, 0, "Hexagon" },	 { 173, 0, "Renesas RX" }, { 183, 4, "AArch64 ILP32" },
		{ 183, 8, "AArch64" },	 { 189, 0, "MicroBlaze" }, { 195, 0, "ARC" },
		{ 243, 0, "RISC-V" },	 { 247, 0, "BPF" },	   { 252, 0, "C-SKY" },
		{ 258, 0, "LoongArch" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		if (names[i].machine == machine &&
		    (!names[i].address_size || names[i].address_size == address_size))
			return names[i].name;
	return "unknown";
}

const struct target *target_of_elf(const struct elf_file *elf, const char **other)
{
	*other = machine_name(elf->machine, elf->address_size);
	for (const struct target *const *t = targets; *t; t++) {
		bool any_class = elf->type == ET_CORE && (*t)->host->has_wide_cores;

		if ((*t)->machine != elf->machine ||
		    ((*t)->address_size != elf->address_size && !any_class))
			continue;
		*other = (*t)->host->other_processor ? (*t)->host->other_processor(elf) : NULL;
		if (!*other)
			return *t;
	}
	return NULL;
}

unsigned target_index(const struct target *target)
{
	unsigned index = 0;

	while (targets[index] != target)
		index++;
	return index;
}

char *target_names(void)
{
	GString *names = g_string_new(NULL);

	for (const struct target *const *t = targets; *t; t++)
		g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*t)->name);
	return g_string_free(g_string_append(names, TARGETS_LEFT_OUT), false);
}
