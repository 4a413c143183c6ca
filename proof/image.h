/* SPDX-License-Identifier: MIT */
/*
 * The image that every proof is about: the library as it ships, a port, a packed table, code and a
 * stack. Eva takes an object that is declared but never defined to hold any bytes at all.
 */
#ifndef UNSPOOL_PROOF_IMAGE_H
#define UNSPOOL_PROOF_IMAGE_H

#define UNSPOOL_LIBRARY
#define UNSPOOL_ONE_UNIT

/* Frama-C knows this operator only by its GNU name. */
#define _Alignof __alignof__

/* Eva has one range of valid absolute addresses, so the stack follows the code directly. */
enum {
	CODE_START = 0x100000,
	STACK_START = 0x200000,
	STACK_END = 0x210000,
	STORE_START = 0x300000,
	CODE_SIZE = STACK_START - CODE_START,
};

/* Eva does not check alignment, so the promise that the library makes becomes an assertion. */
static const void *check_aligned(const void *pointer, unsigned alignment);
#define __builtin_assume_aligned	      check_aligned
#define __builtin_expect(condition, expected) (condition)

#include <unspool/panic.h>
#include <unspool/trap.h>

#include "port/panic/config.h"
#include ARCH_CORE

/* The linker defines these two as arrays of no known size. */
#define unspool_table	  (*table_start)
#define unspool_table_end (*table_end)
#include "port/panic/image.c"

extern const uint8_t table[TABLE_SIZE];
const uint8_t (*table_start)[] = &table, (*table_end)[] = &table + 1;

char unspool_fault_stack[8], unspool_fault_stack_top[1];

static const struct unspool_stack stack = { { STACK_START, STACK_END }, "main" };

const struct unspool_port unspool_port = {
	.store = { .memory = (void *)STORE_START, .size = UNSPOOL_SETS_store_size },
	.space = { .stacks = &stack, .stack_count = 1 },
};

INTERNAL void port_feed(void)
{
}

extern const struct unspool_regs any_regs;

static const void *check_aligned(const void *pointer, unsigned alignment)
{
	size_t skew = (size_t)((const uint8_t *)pointer - table) % alignment;

	/*@ assert aligned: skew == 0; */
	return pointer;
}

/* The table's range of code declares memory, so it is the one part that has to be true. */
static bool table_declares_the_code(void)
{
	const uint32_t *range = (const uint32_t *)(table + PACKED_AT_RANGES);

	return range[RANGE_AT_START / 4] == CODE_START && range[RANGE_AT_START / 4 + 1] == 0 &&
	       range[RANGE_AT_LENGTH / 4] == CODE_SIZE;
}

#endif
