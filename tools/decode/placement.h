/* SPDX-License-Identifier: MIT */
#ifndef TOOLS_DECODE_PLACEMENT_H
#define TOOLS_DECODE_PLACEMENT_H

#include "../image/image.h"

/* Why the next boot or the next build would not find a crash record. NULL, or text to free. */
char *record_placement_problem(const struct image *image);

/* The pointer that the image holds at @address, or 0. */
uint64_t pointer_at(const struct image *image, uint64_t address);

#endif
