/* SPDX-License-Identifier: MIT */
/* What the printers share. */
#ifndef UNSPOOL_REPORT_TEXT_H
#define UNSPOOL_REPORT_TEXT_H

#include "../base/arith.h"
#include "trace.h"

/* text.c. Those with a @prefix write that first. */

/* Room for an address in decimal, with a terminator. */
#define NUMBER_SIZE (5 * UNSPOOL_ADDR_SIZE / 2 + 1)

/* At least @digits in hex, or decimal if that is 0, at the end of @text. Returns the first. */
INTERNAL char *format_number(char text[NUMBER_SIZE], unspool_addr value, unsigned digits);

INTERNAL void put_bytes(const struct unspool_writer *writer, const char *text, size_t size);
INTERNAL void put_number(const struct unspool_writer *writer, const char *prefix,
			 unspool_addr value, unsigned digits);
INTERNAL void put_address(const struct unspool_writer *writer, const char *prefix,
			  unspool_addr address);
INTERNAL void put_decimal(const struct unspool_writer *writer, const char *prefix,
			  unspool_addr value);
INTERNAL void put_untrusted(const struct unspool_writer *writer, const char *prefix,
			    const char *text);
INTERNAL void put_newline(const struct unspool_writer *writer);

/* String @n of a run of terminated strings, which needs no pointers and so no relocation. */
INTERNAL const char *nth_string(const char *list, unsigned n);

/* names.c: unspool_print_symbol(), which feeds the watchdog of @space, if any, as it searches. */
INTERNAL bool put_symbol(const struct unspool_writer *writer, const struct unspool_space *space,
			 const struct unspool_module *module, unspool_addr pc,
			 unspool_addr call_site);

/* task.c: what follows the name on a task's line. */
INTERNAL void put_task_status(const struct unspool_writer *writer,
			      const struct unspool_task_status *status);

/* listing.c: the lines of a trace as text, whether from a walk or from a record. */

struct listing {
	const struct unspool_writer *writer;
	const struct unspool_space *space;
	const struct unspool_options *options;
	bool line_open; /* the latest frame still lacks its newline, in case it repeats */
};

INTERNAL void list_frame(struct listing *list, const struct unspool_frame *frame, bool crossed);
INTERNAL void list_cycle(struct listing *list, unsigned period, uint32_t hidden);
INTERNAL void list_cut(struct listing *list, uint32_t lines);
INTERNAL void list_close(struct listing *list);
INTERNAL trace_visitor list_line;

/* frame.c: a frame's line without its newline. */
INTERNAL void put_frame(const struct listing *list, const struct unspool_frame *frame);

#endif
