/* SPDX-License-Identifier: MIT */
/* An image's instruction set: its complete decoder, and the conventions of its ABI. */
#ifndef TOOLS_TARGET_ISA_H
#define TOOLS_TARGET_ISA_H

#include "../image/elf.h"
#include "../image/image.h"

#define INSN_COMPLETE 1
#include "../../core/base/insn.h"

#define BIT(n) (UINT64_C(1) << (n))

struct isa {
	void (*decode)(const uint8_t *bytes, size_t size, struct insn *insn);
	/* Spells an instruction, or returns NULL. Without this, its operations are spelled. */
	char *(*text)(const uint8_t *bytes, const struct insn *insn);
	unsigned variant;	    /* see struct insn */
	const struct isa *variants; /* if one image mixes several: each of them, for isa_at() */

	unsigned registers;	   /* general ones */
	uint64_t temporaries;	   /* those that no call passes or preserves */
	uint64_t global;	   /* those that belong to no function */
	unsigned argument, result; /* the registers of a function's first of each */
	unsigned red_zone;	   /* bytes below SP that compilers may use */
	bool thumb;		   /* pointers to Thumb code are odd */
	bool reviewed; /* a walk reads the code at an interrupted PC, unless its rule is proven */

	bool callees_pop;     /* a function may take its arguments off the stack as it returns */
	bool stack_arguments; /* the first argument may be on the stack, and not in @argument */

	/* Where a trap pushes these, counted from just above its PC. Zero if it pushes nothing. */
	int trap_sp, trap_status;
	bool short_traps; /* it pushes no SP, so @trap_sp is where the interrupted stack begins */
};

const struct isa *isa_of(const struct image *image);

/* The one to decode the instruction at @address with. */
const struct isa *isa_at(const struct image *image, uint64_t address);

/* An unknown instruction has a length of at least 1, and no operations. */
void isa_decode(const struct isa *isa, const uint8_t *bytes, size_t size, uint64_t address,
		bool predicated, struct insn *insn);

/* What @insn does, such as "sp = sp + 16", to free. NULL if it does nothing that is followed. */
char *isa_text(const struct image *image, const uint8_t *bytes, const struct insn *insn);

/* An architecture's host.c has the core's function of this name instead. */
#ifndef UNSPOOL_ONE_UNIT
static inline int64_t sign_extend(uint64_t value, unsigned width)
{
	return (int64_t)(value << (64 - width)) >> (64 - width);
}
#endif

static inline uint64_t little_endian(const uint8_t *bytes, unsigned size)
{
	return elf_number(bytes, size);
}

#endif
