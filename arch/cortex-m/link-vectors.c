// SPDX-License-Identifier: MIT
/*
 * For "unspool link": finds the interrupts that an image does not handle. A start-up file gives
 * each a weak handler that spins, which the library can replace with one that reports.
 */
#include <string.h>

#include "../../tools/link/facts.h"

#define THUMB_BIT   1U
#define VECTOR_SIZE 4U

/* The vector table begins with the initial SP, then the handlers of reset, NMI and HardFault. */
#define FIRST_VECTOR	1U
#define LAST_REQUIRED	3U
#define CHECKSUM_VECTOR 7U /* some boot ROMs want a sum here */
#define MAX_VECTORS	512U
#define TABLE_ALIGN	128U

#define BRANCH	     0xe000U /* "b", with an 11-bit offset in halfwords from its address plus 4 */
#define BRANCH_MASK  0xf800U
#define BRANCH_WIDE  0xbffef7ffU /* "b.w ." */
#define MAX_SPINNING 8		 /* instructions */

struct set {
	uint32_t at[MAX_VECTORS];
	size_t count;
};

static bool set_has(const struct set *set, uint64_t value)
{
	for (size_t i = 0; i < set->count; i++)
		if (set->at[i] == value)
			return true;
	return false;
}

/* What an unoptimised compiler puts around an empty loop. */
static bool is_idle(unsigned instruction)
{
	static const uint16_t idle[] = {
		0xb480, /* push {r7} */
		0xb580, /* push {r7, lr} */
		0xaf00, /* add r7, sp, #0 */
		0x466f, /* mov r7, sp */
		0xbf00, /* nop */
		0x46c0, /* mov r8, r8 */
		0xe7ff, /* b to the next instruction */
	};

	for (size_t i = 0; i < sizeof(idle) / sizeof(*idle); i++)
		if (instruction == idle[i])
			return true;
	return false;
}

static bool only_spins(const struct elf_file *elf, uint64_t address)
{
	size_t size;
	const uint8_t *code = elf_bytes_at(elf, address & ~THUMB_BIT, &size);

	for (size_t n = 0; n < MAX_SPINNING && 2 * n + 2 <= size; n++) {
		unsigned instruction = (unsigned)elf_number(code + 2 * n, 2);
		unsigned back = -(instruction + 2) & ~BRANCH_MASK & 0xffff;

		if (!is_idle(instruction))
			return ((instruction & BRANCH_MASK) == BRANCH && back <= n) ||
			       (2 * n + 4 <= size && elf_number(code + 2 * n, 4) == BRANCH_WIDE);
	}
	return false;
}

static bool is_handler(const struct elf_file *elf, uint32_t vector)
{
	struct elf_section section;

	for (size_t n = 0; vector & THUMB_BIT && elf_section(elf, n, &section); n++)
		if (section.flags & SHF_EXECINSTR && vector - section.address < section.size)
			return true;
	return false;
}

/* If a vector table begins at @table, adds those of its handlers that spin. */
static void read_table(const struct elf_file *elf, const uint8_t *table, size_t size,
		       struct set *spinning)
{
	size_t count = size / VECTOR_SIZE < MAX_VECTORS ? size / VECTOR_SIZE : MAX_VECTORS;
	uint32_t vectors[MAX_VECTORS];
	size_t n;

	if (count <= LAST_REQUIRED || elf_number(table, VECTOR_SIZE) % VECTOR_SIZE)
		return;
	for (n = FIRST_VECTOR; n < count; n++) {
		vectors[n] = (uint32_t)elf_number(table + n * VECTOR_SIZE, VECTOR_SIZE);
		if (is_handler(elf, vectors[n]))
			continue;
		if (n <= LAST_REQUIRED)
			return;
		if (vectors[n] && n != CHECKSUM_VECTOR)
			break;
		vectors[n] = 0;
	}
	while (--n > FIRST_VECTOR)
		if (vectors[n] && spinning->count < MAX_VECTORS && !set_has(spinning, vectors[n]) &&
		    only_spins(elf, vectors[n]))
			spinning->at[spinning->count++] = vectors[n];
}

static bool is_identifier(const char *name)
{
	return *name && !name[strspn(name, "_0123456789abcdefghijklmnopqrstuvwxyz"
					   "ABCDEFGHIJKLMNOPQRSTUVWXYZ")];
}

struct words unhandled_interrupts(const struct linked *image)
{
	struct set spinning = { 0 };
	struct elf_section section;
	struct elf_symbol symbol;
	struct words names = { 0 };

	for (size_t n = 0; elf_section(&image->elf, n, &section); n++)
		if (section.flags & SHF_ALLOC && section.bytes)
			for (uint64_t at = -section.address % TABLE_ALIGN; at < section.size;
			     at += TABLE_ALIGN)
				read_table(&image->elf, section.bytes + at, section.size - at,
					   &spinning);
	for (size_t n = 0; elf_symbol(&image->symbols, n, &symbol); n++)
		if (symbol.binding == STB_WEAK && set_has(&spinning, symbol.value) &&
		    is_identifier(symbol.name))
			words_add(&names, printed("%s", symbol.name));
	return names;
}
