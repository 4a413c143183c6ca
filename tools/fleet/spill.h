/* SPDX-License-Identifier: MIT */
/* Lists that grow with the uploads. Once they pass a megabyte, they go to a temporary file. */
#ifndef TOOLS_FLEET_SPILL_H
#define TOOLS_FLEET_SPILL_H

#include <stdint.h>

#include "../base/error.h"

/* Zeroed, it is empty. */
struct spill_list {
	uint64_t first, last;
};

struct spill *spill_new(void);

/* False if anything was lost because the file could not be written or read. */
bool spill_close(struct spill *spill, GError **error);

void spill_append(struct spill *spill, struct spill_list *list, const void *bytes, size_t size);
void spill_append_text(struct spill *spill, struct spill_list *list, const char *text);

/* Removes the first entry from @list, which may be a copy. To free; NULL if there is none. */
void *spill_take(struct spill *spill, struct spill_list *list, size_t *size);

#endif
