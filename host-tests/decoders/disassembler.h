/* SPDX-License-Identifier: MIT */
/* What LLVM's disassembler and its descriptions of instructions say. */
#ifndef DECODERS_DISASSEMBLER_H
#define DECODERS_DISASSEMBLER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct disassembler;

struct disassembly {
	const char *name; /* of LLVM's opcode */
	unsigned length;
	uint32_t written; /* a bit for each DWARF number below 32 */
	bool is_call, is_conditional, transfers;
	bool has_target;
	uint64_t target;
};

struct disassembler *disassembler_open(const char *triple, const char *features);

/* False if the encoding is invalid, or the architecture leaves its effect open. */
bool disassemble(struct disassembler *disassembler, const uint8_t *bytes, size_t size,
		 uint64_t address, struct disassembly *found);

/* The text of the last instruction, which lasts until the next call. */
const char *disassembly_text(struct disassembler *disassembler);

#ifdef __cplusplus
}
#endif

#endif
