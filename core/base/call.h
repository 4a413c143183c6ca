/* SPDX-License-Identifier: MIT */
/*
 * Recognising the call that ends at a return address. Every frame of every walk is held to this,
 * so each architecture's call.c answers from a fixed number of bytes, without a full decoder.
 */
#ifndef UNSPOOL_BASE_CALL_H
#define UNSPOOL_BASE_CALL_H

#include "arith.h"
#include "rule.h"

/* The bytes that end at a return address, as a little-endian number. */
#if UNSPOOL_CALL_SIZE == 8
typedef uint64_t call_bytes;
#else
typedef uint32_t call_bytes;
#endif

/* A call goes to base + (index << shift) + offset, or to the address that is stored there. */
struct call_operand {
	unspool_addr offset;
	uint8_t base, index; /* columns, or COLUMN_NONE */
	uint8_t shift;
	bool indirect;
};

INTERNAL bool arch_is_call(call_bytes code);

/* With two instruction sets that takes a call of either, and this a call of one. */
#if UNSPOOL_ARCH_STATUS_THUMB
INTERNAL bool arch_is_call_in_set(call_bytes code, bool thumb);
#endif

/*
 * Completes @operand, which arrives as zero with no registers, for the call that ends at @pc.
 * Returns false if there is none, or if it cannot be a call through a pointer.
 */
INTERNAL bool arch_call_operand(call_bytes code, unspool_addr pc, struct call_operand *operand);

#endif
