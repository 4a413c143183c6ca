// SPDX-License-Identifier: MIT
/*
 * A kernel that runs SLIDE bytes from where it was linked, on a stack at STACK whose pages lie in
 * reverse order in memory. With DECOY, a second tree of page tables maps another stack there.
 */
#include <stdint.h>

#include "machine.h"

#ifndef DECOY
#define DECOY 0
#endif

#ifndef ENTRY_TYPE
#define ENTRY_TYPE uintptr_t
#endif

#define PAGE_SIZE      4096
#define PAGE_BITS      12
#define LEVEL_BITS     (sizeof(ENTRY_TYPE) == 8 ? 9 : 10)
#define MAX_IMAGE_SIZE 0x100000
#define STACK_PAGES    4
#define NOINLINE       __attribute__((__noinline__))

typedef struct {
	_Alignas(PAGE_SIZE) ENTRY_TYPE words[PAGE_SIZE / sizeof(ENTRY_TYPE)];
} page_t;

extern char image_start[] __attribute__((__visibility__("hidden")));
extern char image_end[] __attribute__((__visibility__("hidden")));

static page_t tables[32], stacks[2][STACK_PAGES];
static unsigned tables_used;
static volatile unsigned returns;

/* Until paging is on, an address is physical if it is relative to the PC, and else as linked. */
static uintptr_t physical_address(const void *pointer)
{
	return LOADED + (uintptr_t)pointer % MAX_IMAGE_SIZE;
}

static void map(page_t *table, uintptr_t address, uintptr_t physical, uintptr_t flags)
{
	for (unsigned shift = ADDRESS_BITS - LEVEL_BITS;; shift -= LEVEL_BITS) {
		ENTRY_TYPE *entry = &table->words[(address >> shift) % (1U << LEVEL_BITS)];

		if (shift == PAGE_BITS) {
			*entry = ENTRY(physical) | flags;
			return;
		}
		if (!*entry)
			*entry = ENTRY(physical_address(&tables[tables_used++])) | ENTRY_TABLE;
		table = (page_t *)ENTRY_ADDRESS((uintptr_t)*entry);
	}
}

static page_t *make_tree(const page_t *stack)
{
	page_t *root = &tables[tables_used++];

	for (uintptr_t at = (uintptr_t)image_start; at < (uintptr_t)image_end; at += PAGE_SIZE) {
		map(root, at, at, ENTRY_PAGE);
		map(root, at - LOADED + LINKED + SLIDE, at, ENTRY_PAGE);
	}
	for (uintptr_t n = 0; n < STACK_PAGES; n++)
		map(root, STACK - (n + 1) * PAGE_SIZE, physical_address(&stack[n]), ENTRY_PAGE);
	map(root, CONSOLE, CONSOLE, ENTRY_DEVICE);
	return root;
}

page_t *make_tables(void);
page_t *make_tables(void)
{
	if (DECOY)
		make_tree(stacks[1]);
	return make_tree(stacks[0]);
}

static NOINLINE void innermost(int is_last)
{
	for (unsigned page = 0; DECOY && !is_last && page < STACK_PAGES; page++)
		for (unsigned n = 0; n < PAGE_SIZE / sizeof(ENTRY_TYPE); n++)
			stacks[1][page].words[n] = ((volatile page_t *)stacks[0])[page].words[n];
	if (is_last) {
		SAY_READY();
		for (;;)
			returns++;
	}
}

static NOINLINE void with_large_frame(int is_last)
{
	volatile char pages[2 * PAGE_SIZE];

	pages[0] = 1;
	innermost(is_last);
	returns += pages[0];
}

static NOINLINE void earlier(void)
{
	with_large_frame(0);
	returns++;
}

static NOINLINE void later(void)
{
	with_large_frame(1);
	returns++;
}

void kernel_main(void);
void kernel_main(void)
{
	earlier();
	later();
	returns++;
}
