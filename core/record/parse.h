/* SPDX-License-Identifier: MIT */
/* The one parser of a record's body, for the target and the host. It trusts no byte. */
#ifndef UNSPOOL_RECORD_PARSE_H
#define UNSPOOL_RECORD_PARSE_H

#include "../base/reader.h"
#include "store.h"

struct record_item {
	unspool_addr numbers[ITEM_MAX_NUMBERS]; /* zero where the item has fewer */
	struct reader rest;
	uint8_t tag;
};

struct record_parser {
	struct reader body;
	struct record_item item;
	struct unspool_frame frame; /* after ITEM_FRAMES; it has no SP and no module */
	unsigned module;	    /* the number of the frame's, from 1, or 0 */
	uint32_t next_number;
};

/* @header is that of a valid record at @record. */
INTERNAL void parse_start(struct record_parser *parser, const uint8_t *record,
			  const struct record_header *header);

/*
 * Moves to the next item, and returns its tag, or ITEM_NONE at the end. ITEM_FRAMES comes once
 * for each frame, which holds its label and its stack's name.
 */
INTERNAL enum record_tag parse_next(struct record_parser *parser);

/* After ITEM_NONE: was that the true end? */
INLINE bool parse_succeeded(const struct record_parser *parser)
{
	return reader_ok(&parser->body);
}

/* Each reads an item of its kind. What they return points into the record. */
INTERNAL const char *parse_text(const struct reader *rest); /* NULL if there is none */
INTERNAL void parse_regs(const struct record_item *item, struct unspool_regs *regs);
INTERNAL void parse_cause(const struct record_item *item, struct unspool_cause *cause);
INTERNAL void parse_task_status(const struct record_item *item, struct unspool_task_status *status);
INTERNAL void parse_module(const struct record_item *item, struct unspool_module *module);

#endif
