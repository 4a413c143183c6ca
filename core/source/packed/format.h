/* SPDX-License-Identifier: MIT */
/* The packed table, as docs/packed-format.md specifies it. The host command includes this too. */
#ifndef UNSPOOL_SOURCE_PACKED_FORMAT_H
#define UNSPOOL_SOURCE_PACKED_FORMAT_H

#define PACKED_VERSION 1

#define PACKED_MAGIC(machine, address_size) \
	('u' | 'p' << 8 | PACKED_VERSION << 16 | (((machine) + (address_size)) & 0xffU) << 24)

/* A table is read in aligned words of this size. Its last word is padding. */
#define PACKED_WORD_SIZE 4U

/* A field is one column of an array of bit-packed records. This describes it. */
enum packed_descriptor {
	FIELD_AT_BIT = 0,    /* 32 bits: where it is in the first record */
	FIELD_AT_STRIDE = 4, /* 8 bits: the size of a record, in bits; then 24 of mask */
	FIELD_SIZE = 8,

	FIELD_MAX_BITS = 24,
};

/* Offsets in the header. Those that are not bytes or descriptors are 32 bits. */
enum packed_header {
	PACKED_AT_MAGIC = 0,
	PACKED_AT_SIZE = 4,
	PACKED_AT_UNIT_SHIFT = 8,
	PACKED_AT_PAGE_SHIFT = 9,
	PACKED_AT_RANGE_COUNT = 10,
	PACKED_AT_ID_LAST = 11, /* its size, less one */
	PACKED_AT_MAP = 12,
	PACKED_AT_BLOCKS = 16,
	PACKED_AT_BLOCK_COUNT = 20,

	FIELD_PAGE_FIRST = 24,
	FIELD_SPAN_START = 32,
	FIELD_SPAN_NODE = 40,
	FIELD_NODE_ROW = 48,
	FIELD_NODE_PARENT = 56,
	FIELD_NODE_LAYOUT = 64,
	FIELD_TOKEN_LEFT = 72,
	FIELD_TOKEN_RIGHT = 80,
	FIELD_BUCKET_HEAD = 88,

	PACKED_AT_ID = 96,
	PACKED_ID_MAX = 32,
	PACKED_AT_SELF = 128, /* a range: where an embedded table is */
	PACKED_AT_RANGES = 148,
	PACKED_HEADER_SIZE = 168, /* with the first range of code */
};

/* Positions number the bytes of all code ranges, without the gaps between them. */
enum packed_range {
	RANGE_AT_START = 0, /* 64 bits */
	RANGE_AT_LENGTH = 8,
	RANGE_AT_POSITION = 12,
	RANGE_AT_CHECK = 16,
	RANGE_SIZE = 20,
};

/* A range opens memory to reads, so one that is damaged must not pass for good. */
#define RANGE_CHECK(low, high, length) (~((low) + (high) + ((length) << 7 | (length) >> 25)))

#define PACKED_MAX_NODES 16 /* from a span's node to its root */

/* A node's row is where in its span it begins, plus this many times its CFA offset in words. */
#define PACKED_SPAN_UNITS 32U

/* A layout is these three bytes, then steps. */
enum packed_layout {
	LAYOUT_AT_FLAGS,
	LAYOUT_AT_CFA_COLUMN,
	LAYOUT_AT_RETURN_COLUMN,
	LAYOUT_HEAD_SIZE,

	LAYOUT_MAX_SIZE = 512,
};

enum packed_layout_flag {
	LAYOUT_PARTIAL = 1 << 0,
	LAYOUT_TRAP = 1 << 1,
	LAYOUT_PROVEN = 1 << 2,
	LAYOUT_CALLS_ONLY = 1 << 3,

	/*
	 * The rest is a shortcut to the head, or 0. The return address is in slot 1 below the CFA,
	 * and this is the slot of the frame pointer, or 1 again if it has none.
	 */
	LAYOUT_FP_SHIFT = 4,
	LAYOUT_MAX_FP_SLOT = 15,
};

/* A step below these is a column, which is saved one word below the last. */
enum packed_step {
	STEP_ABOVE_BASE = 0x40, /* plus n: the last was n words above the CFA's register */
	STEP_SKIP = 0x7e,	/* the next word holds no column */
	STEP_END = 0x7f,
	STEP_SET = 0x80, /* plus an enum how; then a column and a signed 32-bit value */

	STEP_SET_OPERANDS = 5,
	STEP_CFA_COLUMN = 0xff, /* as STEP_SET's column: the value is the rule's CFA offset */
};

/* The header adds the shift of a bucket's size to the offset of the map's heads. */
#define MAP_ALIGN 16U

/* Names. A block is where decoding can start. */
enum packed_names {
	BLOCK_AT_POSITION = 0,
	BLOCK_AT_STREAM = 4,
	BLOCK_SIZE = 8,

	BLOCK_FUNCTIONS = 32,
	NAME_MAX_LENGTH = 255,
	TOKEN_MAX_DEPTH = 12, /* of right halves that wait while a token is expanded */

	/*
	 * A token with no left half is a letter: a byte of a name or, from here up, the start of a
	 * function. Its low byte is how much of the last name it keeps, and the rest is one more
	 * than the power of two that its position is rounded up to.
	 */
	LETTER_FUNCTION = 0x100,
	LETTER_MAX_ALIGN = 6,
};

#endif
