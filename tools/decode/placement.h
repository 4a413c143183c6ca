/* SPDX-License-Identifier: MIT */
#ifndef TOOLS_DECODE_PLACEMENT_H
#define TOOLS_DECODE_PLACEMENT_H

#include "../image/image.h"

/* Why the next boot or the next build would not find a crash record. NULL, or text to free. */
char *record_placement_problem(const struct image *image);

#endif
