/* SPDX-License-Identifier: MIT */
/* What the printers share. */
#ifndef UNSPOOL_REPORT_TEXT_H
#define UNSPOOL_REPORT_TEXT_H

#include "../base/arith.h"

/* Room for an address in decimal. */
#define DECIMAL_SIZE (5 * UNSPOOL_ADDR_SIZE / 2)

/* Writes digits backwards from @end, and returns the first. */
INTERNAL char *format_decimal(char *end, unspool_addr value);

INTERNAL void put_address(const struct unspool_writer *writer, unspool_addr address);

/* A frame's line without its newline, which waits in case the frame repeats. */
INTERNAL void put_frame(const struct unspool_writer *writer, const struct unspool_frame *frame,
			const struct unspool_options *options);

/* What the lines between frames begin with. */
#define ASIDE "        -- "

/* fold.c */

#define MAX_PERIOD 8

/* Finds recursion in frames as they come. */
struct folder {
	unspool_addr recent[MAX_PERIOD]; /* PCs, the latest first */
	uint8_t matched[MAX_PERIOD];	 /* frames in a row that equal the one n + 1 before */
	uint8_t known;			 /* entries of @recent */
	uint8_t period;			 /* of the cycle being folded, or 0 */
};

/* Forgets all frames so far. */
INTERNAL void fold_reset(struct folder *folder);

/* Takes the next frame. Returns the period of the cycle that hides it, or 0 if it is shown. */
INTERNAL unsigned fold_frame(struct folder *folder, unspool_addr pc);

#endif
