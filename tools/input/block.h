/* SPDX-License-Identifier: MIT */
/* Reads the records that one device exported as text. */
#ifndef TOOLS_INPUT_BLOCK_H
#define TOOLS_INPUT_BLOCK_H

#include "../decode/crash.h"

/* Where the title of an export begins in @text, or NULL. */
const char *block_find_title(const char *text);

struct block_reader *block_reader_new(const struct crash_sink *sink);

/* These say whether the line belongs to an export, even as a damaged part. */
bool block_reader_line(struct block_reader *reader, const char *text, unsigned line);
bool block_reader_rest(struct block_reader *reader, const char *text); /* of a wrapped line */

/* Is the line with this number to come next? */
bool block_reader_expects(const struct block_reader *reader, unsigned number);

bool block_reader_is_idle(const struct block_reader *reader);
bool block_reader_has_only_title(const struct block_reader *reader);

/* Delivers what it has. */
void block_reader_flush(struct block_reader *reader);
void block_reader_free(struct block_reader *reader);

#endif
