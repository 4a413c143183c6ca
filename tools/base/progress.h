/* SPDX-License-Identifier: MIT */
/* One line on stderr that shows long work going on. It appears only on a terminal, after a while.
 */
#ifndef TOOLS_BASE_PROGRESS_H
#define TOOLS_BASE_PROGRESS_H

#include <stddef.h>

void progress_start(void);

/*
 * Says how far the work is, which is cheap, and shows nothing unless it was started. @what must
 * last. @total is 0 if it is not known, and so is @done if there is nothing to count.
 */
void progress(const char *what, size_t done, size_t total);

/* The same, for a step that may be one of many. It gives way to a count of those. */
void progress_of_step(const char *what, size_t done, size_t total);

/* Erases the line for a moment, so that a message can be printed. */
void progress_hide(void);

/* Erases it for good. */
void progress_stop(void);

#endif
