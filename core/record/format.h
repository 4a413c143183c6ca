/* SPDX-License-Identifier: MIT */
/*
 * The numbers of docs/record-format.md. Records outlive releases, so none of them may change.
 * Nothing here depends on the architecture. Whoever includes it supplies the integer types.
 *
 *	header		written last
 *	tally		counts later crashes, outside the checksum
 *	body		items: a byte with a tag and a count, a size, that many numbers, then bytes
 */
#ifndef UNSPOOL_RECORD_FORMAT_H
#define UNSPOOL_RECORD_FORMAT_H

#define RECORD_MAGIC	0x6c7073f5U /* "\xf5spl", which no UTF-8 text holds */
#define RECORD_VERSION	1
#define RECORD_MAX_SIZE 0x100000U

struct record_header {
	uint32_t magic;
	uint8_t version, flags;
	uint16_t body; /* its offset */
	uint32_t size; /* of the body */
	uint32_t crc;  /* of the body, then of the version and flags */
};

/* The header's flags. */
#define RECORD_CUT  1 /* frames or tasks were left out for lack of room */
#define RECORD_OPEN 2 /* more items may follow the body, and then a seal */

/* A seal is the CRC of all the items, exclusive-or this, and exclusive-or RECORD_CUT if need be. */
#define RECORD_SEAL 0x6c616573U

#define RECORD_FULL_TEXT "record full" /* in place of the reason why a trace ended */

/* A word of the tally holds 16 bits, then their complement. */
#define TALLY_COUNT 0x7fffU
#define TALLY_FULL  0x8000U /* there may have been more */

#define ITEM_TAG_BITS	 5
#define ITEM_MAX_NUMBERS 7

enum record_tag {
	ITEM_NONE,
	ITEM_MACHINE,
	ITEM_CAUSE,
	ITEM_MESSAGE,
	ITEM_MODULE,
	ITEM_TASK,
	ITEM_REGS,
	ITEM_FRAMES,
	ITEM_STACK_NAME,
	ITEM_LABEL,
	ITEM_CYCLE,
	ITEM_GAP,
	ITEM_END,
	ITEM_STACK,
	ITEM_MEMORY,
	ITEM_ENTRY,
	ITEM_SENTINEL,
	ITEM_SPACE,
	ITEM_VERSION,
	ITEM_DEVICE,
	ITEM_UPTIME,
	ITEM_KEY,
	ITEM_LOG,
	ITEM_REGION,
	ITEM_TASK_STATUS,
	ITEM_PADDING = 31,
};

/* Flags of ITEM_REGS and ITEM_FRAMES. The latter has its source above them. */
#define TRACE_INTERRUPTED  1
#define TRACE_UNSURE	   2
#define TRACE_OVERFLOWED   4 /* of ITEM_REGS alone */
#define TRACE_SOURCE_SHIFT 2

/* ITEM_TASK_STATUS has the numbers of a struct unspool_task_status, in order. */
#define TASK_STATUS_NUMBERS 6

/* Flags of ITEM_MODULE. */
#define MODULE_FRAME_POINTERS 1
#define MODULE_RED_ZONE	      2
#define MODULE_SAMPLED	      4 /* it has no ID, so a checksum of some of its code stands in */

#define SAMPLE_WINDOWS	   256 /* spread evenly over the text */
#define SAMPLE_WINDOW_SIZE 16

/* As text, a line is "@", a 16-bit number, data, a 16-bit check and ";", all in hex. */
#define LINE_START	  '@'
#define LINE_END	  ';'
#define LINE_BYTES	  32
#define LINE_FIELD_DIGITS 4
#define LINE_TITLE	  "crash record for \"unspool decode\":"

/* The CRC-32 of zlib and Ethernet. Start from zero. */
static __inline__ uint32_t record_crc_byte(uint32_t crc, uint8_t byte)
{
	crc = ~crc ^ byte;
	for (unsigned n = 0; n < 8; n++)
		crc = crc >> 1 ^ (-(crc & 1) & 0xedb88320U);
	return ~crc;
}

static __inline__ uint32_t record_crc(uint32_t crc, const void *data, size_t size)
{
	for (const uint8_t *byte = data; size--; byte++)
		crc = record_crc_byte(crc, *byte);
	return crc;
}

static __inline__ uint32_t record_header_crc(uint32_t body_crc, const struct record_header *header)
{
	return record_crc_byte(record_crc_byte(body_crc, header->version), header->flags);
}

static __inline__ uint16_t record_line_check(uint32_t number, const void *data, size_t size)
{
	return (uint16_t)record_crc(number, data, size);
}

enum record_state {
	RECORD_VALID,
	RECORD_ABSENT,
	RECORD_SHORT, /* it runs past the end of the store */
	RECORD_DAMAGED,
};

#endif
