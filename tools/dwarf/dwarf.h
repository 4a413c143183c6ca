/* SPDX-License-Identifier: MIT */
/*
 * The part of DWARF 2 to 5 that says which function, file and line an address belongs to.
 *
 * libdw is for Linux alone, and the libdwarf of Debian 12 and Ubuntu 24.04 cannot read the range
 * lists of split DWARF 5. Damaged input is safe here: whatever cannot be read is absent.
 */
#ifndef TOOLS_DWARF_DWARF_H
#define TOOLS_DWARF_DWARF_H

#include "../image/image.h"
#include "reader.h"

#define DW_TAG_inlined_subroutine 0x1d
#define DW_TAG_subprogram	  0x2e

enum dwarf_section {
	DEBUG_INFO,
	DEBUG_ABBREV,
	DEBUG_STR,
	DEBUG_STR_OFFSETS,
	DEBUG_RNGLISTS,
	DEBUG_RANGES,
	DEBUG_ADDR,
	DEBUG_LINE,
	DEBUG_LINE_STR,
	DEBUG_SECTIONS
};

/* The attributes that are kept. */
enum dwarf_attribute {
	AT_NAME,
	AT_LINKAGE_NAME,
	AT_ORIGIN, /* DW_AT_abstract_origin or DW_AT_specification */
	AT_LOW_PC,
	AT_HIGH_PC,
	AT_RANGES,
	AT_DECL_LINE,
	AT_CALL_FILE,
	AT_CALL_LINE,
	AT_STMT_LIST,
	AT_COMP_DIR,
	AT_DWO_NAME,
	AT_DWO_ID,
	AT_STR_OFFSETS_BASE,
	AT_ADDR_BASE,
	AT_RNGLISTS_BASE,
	AT_GNU_RANGES_BASE,
	AT_COUNT
};

/* What a value's number means, whichever form it was written in. */
enum dwarf_class {
	VALUE_ABSENT,
	VALUE_NUMBER,
	VALUE_BYTES,
	VALUE_ADDRESS,
	VALUE_ADDRESS_INDEX,
	VALUE_TEXT,
	VALUE_TEXT_INDEX,
	VALUE_LIST_INDEX,
	VALUE_ENTRY,	    /* an offset in this file's .debug_info */
	VALUE_SHARED_ENTRY, /* and in that of its supplement */
};

struct dwarf_value {
	enum dwarf_class class;
	uint64_t number;
	const void *bytes; /* of VALUE_TEXT, or the @number of them of VALUE_BYTES */
};

/* A debugging information entry. */
struct dwarf_entry {
	struct dwarf_unit *unit;
	uint64_t offset, next;
	unsigned tag; /* 0 for the entry that ends a list of children */
	bool has_children;
	struct dwarf_value values[AT_COUNT];
};

struct dwarf_unit {
	uint64_t start, end; /* in .debug_info */
	struct dwarf *dwarf;
	unsigned version, address_size, offset_size;
	uint64_t id; /* pairs a skeleton with its split unit */
	struct dwarf_entry root;
	const struct dwarf_unit *skeleton; /* of a split unit; any other is its own */

	/* Private: the abbreviations that have been met, and those that follow them. */
	GHashTable *abbreviations;
	struct dwarf_reader more_abbreviations;
};

struct dwarf {
	struct span sections[DEBUG_SECTIONS];
	GArray *units;		  /* struct dwarf_unit */
	struct dwarf *supplement; /* or NULL */
	struct object *own_file;  /* to close with it, or NULL */
};

/* units.c */

/* Finds the sections, whose names end in @suffix. dwarf_read_units() must follow. */
struct dwarf *dwarf_new(struct object *file, const char *suffix);
void dwarf_read_units(struct dwarf *dwarf);

/* Both of those, with the supplement if there is one. @file must outlast the result. */
struct dwarf *dwarf_open(struct object *file);
void dwarf_close(struct dwarf *dwarf);

/* entries.c */

bool dwarf_entry_at(struct dwarf_unit *unit, uint64_t offset, struct dwarf_entry *entry);

/* Moves @entry to the next one below the entry at which @depth was 0. False after the last. */
bool dwarf_next_descendant(struct dwarf_entry *entry, unsigned *depth);

/* Moves @entry to the nearest of itself and its origins that has @attribute. */
bool dwarf_find_origin(struct dwarf_entry *entry, enum dwarf_attribute attribute);

/* values.c */

/* @constant is the value of DW_FORM_implicit_const. */
struct dwarf_value dwarf_read_value(const struct dwarf_unit *unit, struct dwarf_reader *reader,
				    uint64_t code, uint64_t constant);
bool dwarf_form_has_constant(uint64_t form);

/* NULL, or UINT64_MAX, if the value is absent or of another class. */
const char *dwarf_string(const struct dwarf_unit *unit, struct dwarf_value value);
uint64_t dwarf_address(const struct dwarf_unit *unit, struct dwarf_value value);

/* ranges.c: appends a struct range for each stretch of code that @entry covers. */
void dwarf_ranges(const struct dwarf_entry *entry, GArray *ranges);

/* Linkers leave the debug data of discarded functions at address 0, where real code may be. */
bool is_discarded(const struct image *image, uint64_t start, uint64_t end);

/* split.c */

/* The search for the split units of one image. */
struct dwarf_splits *dwarf_splits_new(const struct image *image);
void dwarf_splits_free(struct dwarf_splits *splits);

/* From a .dwp or .dwo file. It lasts as long as @splits. NULL if there is none of this build. */
struct dwarf_unit *dwarf_split_unit(struct dwarf_splits *splits, const struct dwarf_unit *skeleton);

/* lines.c */

#define DWARF_MD5_SIZE 16

struct line_file {
	char *path;	    /* as the compiler spelled it; NULL if it is not known */
	const uint8_t *md5; /* or NULL */
};

struct line_row {
	uint64_t start, end;
	unsigned file, line;
};

struct line_table {
	GArray *files; /* struct line_file */
	GArray *rows;  /* struct line_row, sorted */
};

/* Both arrays are the caller's to release. They are empty if @unit has no table. */
struct line_table dwarf_lines(const struct image *image, const struct dwarf_unit *unit);

#endif
