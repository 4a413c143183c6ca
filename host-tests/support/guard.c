// SPDX-License-Identifier: MIT
#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "guard.h"
#include "test.h"

struct mapping {
	struct mapping *next;
	uint8_t *start;
	size_t size;
};

static struct mapping *mappings;

void *guarded_alloc_at(uintptr_t address, size_t size)
{
	size_t page = getpagesize(), usable = (size + page - 1) / page * page;
	struct mapping *mapping = g_new(struct mapping, 1);

	mapping->size = usable + 2 * page;
	mapping->start =
		mmap(address ? (void *)(address - page) : NULL, mapping->size, PROT_NONE,
		     MAP_PRIVATE | MAP_ANONYMOUS | (address ? MAP_FIXED_NOREPLACE : 0), -1, 0);
	mapping->next = mappings;
	mappings = mapping;
	assert_ptr_not_equal(mapping->start, MAP_FAILED);
	assert_int_equal(mprotect(mapping->start + page, usable, PROT_READ | PROT_WRITE), 0);
	return mapping->start + page + usable - size;
}

void *guarded_alloc(size_t size)
{
	return guarded_alloc_at(0, size);
}

void *guarded_copy(const void *from, size_t size)
{
	return memcpy(guarded_alloc(size), from, size);
}

void guarded_free_all(void)
{
	while (mappings) {
		struct mapping *mapping = mappings;

		mappings = mapping->next;
		munmap(mapping->start, mapping->size);
		g_free(mapping);
	}
}
