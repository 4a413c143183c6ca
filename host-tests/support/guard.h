/* SPDX-License-Identifier: MIT */
/* Memory between inaccessible pages, so that a stray read faults with or without a sanitizer. */
#ifndef SUPPORT_GUARD_H
#define SUPPORT_GUARD_H

#include <stddef.h>
#include <stdint.h>

/* Zeroed. It ends at a guard page, and starts at one if @size is whole pages. */
void *guarded_alloc(size_t size);
void *guarded_copy(const void *from, size_t size);

/* Whole pages at a chosen address. */
void *guarded_alloc_at(uintptr_t address, size_t size);

void guarded_free_all(void);

#endif
