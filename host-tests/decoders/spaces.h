/* SPDX-License-Identifier: MIT */
/* The sets of encodings that are tried. */
#ifndef DECODERS_SPACES_H
#define DECODERS_SPACES_H

#include <stdbool.h>
#include <stdint.h>

/* The ways in which a decoder may rightly differ from LLVM's description. */
enum {
	MAY_BE_UNKNOWN = 1,
	WRITES_LESS = 2,
	WRITES_MORE = 4,
	OTHER_FLOW = 8,
	OTHER_LENGTH = 16,
	OTHER_OFFSET = 32,
	LIBRARY_DIFFERS = 64,
	NOT_AN_INSTRUCTION = 128,
	NOT_WITH_PC = 256, /* LLVM accepts the PC where the architecture leaves the effect open */
};

struct quirk {
	unsigned kinds;
	const char *opcodes; /* a regular expression for LLVM's names */
};

struct space {
	const char *name, *triple, *features;
	unsigned machine, address_size, variant;
	uint32_t fixed_bits, free_bits; /* of the first four bytes; the rest are random */
	uint32_t pc_mask, zero_mask;	/* those registers, if they have DWARF numbers below 32 */
	bool has_false_calls;		/* the call check cannot tell which variant is in use */
	/*
	 * Set where the command's decoder is not ours. It then stands in for LLVM as to which of
	 * these registers are written.
	 */
	uint32_t library_registers;
	const struct quirk *quirks; /* up to one with no kinds */
};

/* The last has no name. */
extern const struct space spaces[];

#endif
