/* SPDX-License-Identifier: MIT */
/*
 * Builds .eh_frame, .debug_frame and .eh_frame_hdr from text, for any architecture:
 *
 *	cfi_cie(&cfi, .augmentation = "zRS");
 *	cfi_emit(&cfi, "def_cfa rsp 8; offset rip 1");
 *	cfi_fde(&cfi, 0x1000, 0x40);
 *	cfi_emit(&cfi, "advance_loc 4; def_cfa_expression { breg7 %d; deref }", 16);
 *
 * Words are DWARF's names without DW_CFA_, DW_OP_ or DW_EH_PE_. Operands are written as they are
 * encoded, so offsets are factored. A register is a number, with any letters before it (r4, x29),
 * or one of x86_64's names. ".byte N" emits anything else. Opcodes come from elfutils' <dwarf.h>.
 */
#ifndef SUPPORT_CFI_H
#define SUPPORT_CFI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CFI_MAX_BYTES 0x10000
#define CFI_MAX_FDES  1024

struct cfi_cie {
	unsigned version;	  /* 1 */
	const char *augmentation; /* "zR", or "" in .debug_frame */
	const char *encoding;	  /* R: "pcrel sdata4" */
	const char *personality;  /* P: "udata4" */
	const char *lsda;	  /* L: "udata4" */
	unsigned code_factor;	  /* 1 */
	int data_factor;	  /* minus the size of an address */
	unsigned return_register; /* the table's */
	bool wide;		  /* it and its FDEs have 64-bit lengths */
};

struct cfi {
	/* Set these, and zero the rest. */
	uint64_t address; /* on the target */
	unsigned address_size, return_register;
	bool debug_frame;
	bool cie_addresses; /* .debug_frame was loaded, so its CIE pointers are addresses */
	uint64_t text_base, data_base;

	struct cfi_cie cie;	   /* the latest */
	size_t cie_offset, record; /* of the latest CIE, and of the latest record of either kind */
	size_t size, fde_count;
	struct cfi_entry {
		uint64_t start, address;
	} fdes[CFI_MAX_FDES];
	uint8_t bytes[CFI_MAX_BYTES];
};

/* Each begins a record, which cfi_emit() then extends. */
#define cfi_cie(cfi, ...) cfi_begin_cie(cfi, (struct cfi_cie){ __VA_ARGS__ })
void cfi_begin_cie(struct cfi *cfi, struct cfi_cie cie);
void cfi_fde(struct cfi *cfi, uint64_t start, uint64_t size);
__attribute__((format(printf, 2, 3))) void cfi_emit(struct cfi *cfi, const char *format, ...);

/* Fills @header, whose address is set. With an @encoding of "omit" it has no search table. */
void cfi_header(struct cfi *header, const struct cfi *eh_frame, const char *encoding);

/* Raw output, which leaves the length of the latest record alone. */
void cfi_fixed(struct cfi *cfi, uint64_t value, unsigned size);
void cfi_uleb(struct cfi *cfi, uint64_t value);
void cfi_sleb(struct cfi *cfi, int64_t value);
void cfi_pointer(struct cfi *cfi, const char *encoding, uint64_t value);

/* Makes the latest record reach the end of the table. */
void cfi_extend_record(struct cfi *cfi);

#endif
