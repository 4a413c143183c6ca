/* SPDX-License-Identifier: MIT */
/*
 * What the command knows of an architecture beyond its core. arch/NAME/host.c defines one of these
 * as TARGET_SYMBOL(host), and is compiled like a *.target.c file. A field that is left out is zero.
 */
#ifndef TOOLS_TARGET_HOST_H
#define TOOLS_TARGET_HOST_H

#include "../image/elf.h"
#include "paging.h"
#include "target.h"

#define NOT_TRACKED 0xffff

/* Some bytes that end at an address, as in core/base/call.h but always eight. */
struct code_pattern {
	uint64_t mask, value;
};

struct host {
	/* For an ELF file with this machine and class that is for another processor: which one. */
	const char *(*other_processor)(const struct elf_file *elf);

	/* Its instruction set, or where images differ, a function that chooses. */
	const struct isa *isa;
	const struct isa *(*choose_isa)(const struct elf_file *elf);
	unsigned code_alignment;
	uint64_t mode_bits;   /* of a pointer to code, which are no part of the address */
	bool mapping_symbols; /* "$d" and the like say where code holds data */

	/* Does a call end with the highest of these bytes? */
	bool (*is_call)(uint64_t code);
	/* The NOPs that a kernel may patch into calls, up to one with no mask. */
	struct code_pattern patch_sites[4];

	/* Registers are saved from the bottom of a frame up, and not from the CFA down. */
	bool saves_from_base;
	/* Its own name for a DW_CFA opcode, or NULL. */
	const char *(*cfa_name)(unsigned opcode);

	/* Core files. The DWARF number of each word of pr_reg that matters, and its whole length.
	 */
	const uint16_t *core_registers;
	unsigned core_register_count, core_words;
	bool has_wide_cores;	 /* QEMU writes an ELF64 file if any memory reaches 4 GiB */
	uint64_t running_status; /* bits that GDB expects in the status register */
	uint64_t thumb_status;	 /* and that it expects there if the PC is odd */
	const char *gdb_description;
	/* If return addresses may be signed: Linux's note for the mask, and its bit in AT_HWCAP. */
	uint32_t mask_note, mask_hwcap;

	/* From virtual to physical, in place. False too for a format that it does not have. */
	bool (*follow_tables)(struct page_tables tables, struct physical_memory memory,
			      uint64_t *address);
	/* If dumps have a note for each CPU's tables: is this one? It sets @tables if paging is on.
	 */
	bool (*noted_tables)(const struct elf_note *note, struct page_tables *tables);
};

#endif
