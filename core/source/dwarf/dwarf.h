/* SPDX-License-Identifier: MIT */
/* DWARF call frame information: DWARF 5, 6.4, and the LSB's description of .eh_frame. */
#ifndef UNSPOOL_SOURCE_DWARF_DWARF_H
#define UNSPOOL_SOURCE_DWARF_DWARF_H

#include "../../base/arch.h"
#include "../../base/reader.h"
#include "../source.h"

/* pointer.c */

enum {
	DW_EH_PE_absptr = 0x00,
	DW_EH_PE_uleb128 = 0x01,
	DW_EH_PE_udata2 = 0x02,
	DW_EH_PE_udata4 = 0x03,
	DW_EH_PE_udata8 = 0x04,
	DW_EH_PE_signed = 0x08,
	DW_EH_PE_sdata4 = 0x0b,
	DW_EH_PE_FORMAT = 0x0f,

	DW_EH_PE_pcrel = 0x10,
	DW_EH_PE_textrel = 0x20,
	DW_EH_PE_datarel = 0x30,
	DW_EH_PE_funcrel = 0x40,
	DW_EH_PE_aligned = 0x50,
	DW_EH_PE_BASE = 0x70,

	DW_EH_PE_indirect = 0x80,
	DW_EH_PE_omit = 0xff,
};

#define PCREL_SDATA4 (DW_EH_PE_pcrel | DW_EH_PE_sdata4)

/* .eh_frame, .eh_frame_hdr or .debug_frame. */
struct section {
	const struct unspool_module *module;
	const struct unspool_bytes *bytes; /* one of the module's own fields */
};

INLINE bool is_debug_frame(const struct section *section)
{
	return HAS_DEBUG_FRAME && section->bytes == &section->module->debug_frame;
}

/* The size of a pointer in bytes, or 0 if it varies. */
INTERNAL unsigned pointer_size(uint8_t encoding);

/* A run-time address, before any indirection. An unknown encoding fails the reader. */
INTERNAL unspool_addr read_pointer(const struct section *section, struct reader *r,
				   uint8_t encoding, unspool_addr function);

/* record.c */

struct cie {
	struct reader program;
	uint32_t offset; /* as its FDEs give it; NO_CIE until one has been parsed */
	int16_t data_factor;
	uint16_t code_factor;
	uint16_t return_register; /* a DWARF number */
	uint8_t version;
	uint8_t encoding; /* of the addresses in its FDEs */
	bool augmented;	  /* 'z': its FDEs have augmentation data */
	bool trap;	  /* 'S': the caller was interrupted */
};

#define NO_CIE 0xffffffffU

struct fde {
	const struct unspool_space *space; /* serves only to feed the watchdog; may be NULL */
	struct section section;
	struct cie cie; /* kept from one FDE to the next, as most share one */
	unspool_addr start, size;
	struct reader program;
};

/* Prepares @fde for reading the records of one of @module's sections. */
INTERNAL void fde_open(struct fde *fde, const struct unspool_space *space,
		       const struct unspool_module *module, const struct unspool_bytes *bytes);

/*
 * Parses the record at @offset, and moves @offset to the next, or past the end of the section if
 * that cannot be found. Returns UNSPOOL_STOP_NO_RULE for a CIE or a terminator.
 */
INTERNAL stop_t fde_parse(struct fde *fde, size_t *offset);

/* In .debug_frame, linkers leave the FDEs of discarded functions at 0, where code may also be. */
INLINE bool fde_may_be_dead(const struct fde *fde)
{
	return is_debug_frame(&fde->section) && fde->start == fde->section.module->bias;
}

INLINE bool fde_covers(const struct fde *fde, unspool_addr pc)
{
	return pc >= fde->start && pc - fde->start < fde->size;
}

/* instruction.c */

enum cfa_action {
	CFA_INVALID,
	CFA_NOTHING,
	CFA_ADVANCE, /* the location moves on by the operand */
	CFA_LOCATE,  /* the location is the operand */
	CFA_REMEMBER_STATE,
	CFA_RESTORE_STATE,
	CFA_DEFINE, /* the CFA is the register plus the operand */
	CFA_SET_REGISTER,
	CFA_SET_OFFSET,
	CFA_SET_EXPRESSION, /* the operand is its offset in the section */
	CFA_RESTORE,	    /* the register goes back to its rule in the CIE */
	CFA_COLUMN, /* plus an enum how: the register's rule, with the operand as its value */
};

#define CFA_RULE(how) (CFA_COLUMN + (unsigned)(how))

struct cfa_instruction {
	unsigned action;
	unspool_addr reg;     /* a DWARF number */
	unspool_addr operand; /* with the CIE's factor applied */
};

/* Decodes the next instruction of the FDE or its CIE. A cut-off one fails the reader. */
INTERNAL void cfa_decode(const struct fde *fde, struct reader *r, struct cfa_instruction *insn);

/* program.c */

/* How far an FDE's program has run. */
struct cfa_state {
	unspool_addr location; /* where the next row begins */
	unspool_addr offset;   /* the CFA's, which outlasts a spell as an expression */
	unspool_mask initial;  /* the columns that the CIE sets */
	bool remembering;      /* the row lies between a remember_state and its restore_state */
};

/* Runs the CIE's program. */
INTERNAL stop_t cfa_begin(const struct fde *fde, struct cfa_state *state, struct rule *rule);

/*
 * Runs and consumes fde->program until @rule is the row for @pc. It can be called again for a
 * higher @pc, unless state->remembering.
 */
INTERNAL stop_t cfa_run_to(struct fde *fde, struct cfa_state *state, unspool_addr pc,
			   struct rule *rule);

/* Both at once. */
INLINE stop_t fde_rule(struct fde *fde, unspool_addr pc, struct rule *rule)
{
	struct cfa_state state;
	stop_t stop = cfa_begin(fde, &state, rule);

	return stop ? stop : cfa_run_to(fde, &state, pc, rule);
}

/* usual.c: shortcuts. */
INTERNAL bool parse_usual_fde(struct fde *fde, size_t *offset);
INTERNAL bool is_usual_program(const struct cie *cie);
INTERNAL void run_usual_instructions(const struct cie *cie, struct reader *r,
				     struct cfa_state *state, unspool_addr pc, struct rule *rule);

/* search.c */

/* Finds the FDE that covers @pc. @doubtful says that it may be a discarded function's. */
INTERNAL stop_t fde_find(struct fde *fde, const struct unspool_space *space,
			 const struct unspool_module *module, unspool_addr pc, bool *doubtful);

/* index.c */

/*
 * Finds the section and the offset of the last FDE that starts at or below @pc. False if the index
 * cannot answer: it lists no FDE at address 0, and none far from the text.
 */
INTERNAL bool search_index(struct section *section, unspool_addr pc, size_t *offset);

#endif
