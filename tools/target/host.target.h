/* SPDX-License-Identifier: MIT */
/* What every arch/NAME/host.c starts from, before it includes its call.c and its decoder. */
#ifndef TOOLS_TARGET_HOST_TARGET_H
#define TOOLS_TARGET_HOST_TARGET_H

/* The core's headers then declare all of its functions as static, and few are defined here. */
#define UNSPOOL_ONE_UNIT
#pragma GCC diagnostic ignored "-Wunused-function"

#include "host.h"
#include "isa.h"
#include "../../core/base/call.h"

static inline bool ends_in_call(uint64_t code)
{
	return arch_is_call((call_bytes)(code >> (64 - 8 * sizeof(call_bytes))));
}

/* A struct code_pattern for @size bytes, given as a little-endian number. */
#define LAST_BYTES(size, bytes) \
	{ UINT64_MAX << (64 - 8 * (size)), (uint64_t)(bytes) << (64 - 8 * (size)) }

#define EIGHT_FROM(n) (n), (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7

#define CORE_REGISTERS(numbers, words)                                             \
	.core_registers = (numbers), .core_register_count = G_N_ELEMENTS(numbers), \
	.core_words = (words)

#endif
