/* SPDX-License-Identifier: MIT */
/* Page tables in a dump of physical memory. */
#ifndef TOOLS_TARGET_PAGING_H
#define TOOLS_TARGET_PAGING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One tree of tables. Zeroed, it stands for none. */
struct page_tables {
	uint64_t root;
	uint8_t page_bits, address_bits;
	bool upper; /* it maps the upper half, where each half has a tree of its own */
};

struct physical_memory {
	bool (*read)(void *context, uint64_t address, void *to, size_t size);
	void *context;
};

#endif
