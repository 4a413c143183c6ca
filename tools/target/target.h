/* SPDX-License-Identifier: MIT */
/*
 * One architecture's core, behind types that are the same for all. Each file called *.target.c is
 * compiled once for each architecture, with -DUNSPOOL_FOREIGN and with:
 *
 *	TARGET			its name as an identifier: one of TOOL_TARGETS
 *	TARGET_CORE		the path of its core.c, to #include
 *
 * Every file sees TARGETS(X), which expands to X(NAME) for each, in the order of targets[].
 */
#ifndef TOOLS_TARGET_TARGET_H
#define TOOLS_TARGET_TARGET_H

#include "../rows/rule.h"

/* TARGET_SYMBOL(ops) is ops_NAME. */
#define TARGET_SYMBOL(prefix) G_PASTE(G_PASTE(prefix, _), TARGET)

struct elf_file;
struct host;
struct image;

/* The bytes of a section, and their link-time address. */
struct span {
	const uint8_t *bytes;
	size_t size;
	uint64_t address;
};

enum cfi_kind {
	CFI_EH_FRAME,
	CFI_DEBUG_FRAME,
	CFI_EXIDX,
	CFI_KINDS
};

/* An FDE with its CIE, or an entry of .ARM.exidx, which has only the first four fields. */
struct cfi_entry {
	enum cfi_kind kind;
	size_t offset; /* in its section */
	uint64_t start, end;

	size_t cie_offset;
	int32_t data_factor;
	unsigned version, code_factor, return_register, encoding;
	bool augmented, trap;
};

/* A call frame instruction, as the core decodes it. */
struct cfi_instruction {
	struct span bytes;
	bool in_cie;
	uint64_t location; /* after the instruction */
	bool has_register, has_offset;
	unsigned reg, other_reg; /* DWARF numbers; the second is for DW_CFA_register */
	int64_t offset;
	struct span expression; /* empty if it has none */
};

typedef void instruction_visitor(void *context, const struct cfi_instruction *instruction);

struct target {
	const char *name, *version;
	unsigned record_machine; /* @machine, and above it any profile */
	unsigned machine;	 /* EM_... */
	unsigned address_size;
	const struct host *host; /* see host.h */

	/* Columns, as in core/base/rule.h. Without a link register, return_column is pc_column. */
	unsigned columns, sp_column, fp_column, status_column, pc_column, return_column;
	uint64_t preserved;	  /* a mask of columns, SP aside */
	uint64_t headless;	  /* a mask of the columns that no rule with a head names */
	uint8_t how[PLACE_KINDS]; /* the enum how of each enum place_kind */

	unsigned (*dwarf_number)(unsigned column);
	unsigned (*column)(unsigned dwarf_number); /* .columns, if it is not tracked */
	const char *(*register_name)(unsigned dwarf_number, char name[REGISTER_NAME_SIZE]);
	const char *(*stop_name)(unsigned stop);
	/* Consumes a number of @size bytes, or a LEB128 if that is 0. False if it is cut off. */
	bool (*number)(struct span *from, unsigned size, bool is_signed, int64_t *value);

	/*
	 * Each of these returns an enum unspool_stop: zero if all went well.
	 * Addresses are those of link time.
	 */

	/* Appends a section's struct cfi_entry. One that is damaged costs only itself. */
	unsigned (*entries)(const struct image *image, enum cfi_kind kind, GArray *entries);
	/* Appends an entry's struct row. */
	unsigned (*rows)(const struct image *image, const struct cfi_entry *entry, GArray *rows);
	unsigned (*instructions)(const struct image *image, const struct cfi_entry *entry,
				 instruction_visitor *visit, void *context);
	/* What the library reads from a packed table. */
	unsigned (*packed_rule)(const struct span *table, uint64_t pc,
				const struct unwind_rule **rule);
	/* The head of that rule, or zero if it has none. */
	uint32_t (*packed_head)(const struct span *table, uint64_t pc);
};

/* Ends in NULL. */
extern const struct target *const targets[];

/* NULL if there is none. */
const struct target *target_find(unsigned machine, unsigned address_size);

/* The target that @elf is for. If there is none, NULL, and in @other the name of its processor. */
const struct target *target_of_elf(const struct elf_file *elf, const char **other);

/* Its place in targets[], and so in any other array made from TARGETS(). */
unsigned target_index(const struct target *target);

/* Their names, and then what any that was left out would need. To free. */
char *target_names(void);

#endif
