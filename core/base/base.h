/* SPDX-License-Identifier: MIT */
/* What every file of the core starts from. */
#ifndef UNSPOOL_BASE_BASE_H
#define UNSPOOL_BASE_BASE_H

#include <unspool/unspool.h>

#include "config.h"

/*
 * The core is built as one translation unit (core.c), in which nothing but the public API is
 * visible to the linker. Each file also compiles alone, for editors and linters.
 */
#ifdef UNSPOOL_ONE_UNIT
#define INTERNAL static __attribute__((__unused__))
#else
#define INTERNAL
#endif

#define INLINE	      static __inline__ __attribute__((__unused__))
#define ALWAYS_INLINE INLINE __attribute__((__always_inline__))
#define NOINLINE      __attribute__((__noinline__))

/* Where speed is wanted, all that a function calls becomes part of it, but for slow paths. */
#if HAS_FAST && !defined(__OPTIMIZE_SIZE__)
#define FLATTEN	  __attribute__((__flatten__))
#define SLOW_PATH NOINLINE
#else
#define FLATTEN
#define SLOW_PATH
#endif

/* FLATTEN whatever the options, for code that only a program which wants speed is linked with. */
#define ALWAYS_FLATTEN __attribute__((__flatten__))

/* Where size is wanted, gcc makes more code of this function inlined than called. */
#ifdef __OPTIMIZE_SIZE__
#define APART NOINLINE
#else
#define APART
#endif

#define INLINE_UNLESS_SMALL static __attribute__((__unused__)) APART

#define RARELY(condition)  __builtin_expect(!!(condition), 0)
#define USUALLY(condition) __builtin_expect(!!(condition), 1)

/* The most that is printed or recorded of a text that the program gives. */
#define MAX_MESSAGE 200

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define WORD_SIZE	((unspool_addr)UNSPOOL_ADDR_SIZE)
#define WORD_BITS	(8 * UNSPOOL_ADDR_SIZE)

#if UNSPOOL_ADDR_SIZE == 8
typedef int64_t signed_addr;
#else
typedef int32_t signed_addr;
#endif

/* An enum unspool_stop. Zero means that all is well. */
typedef unsigned stop_t;

_Static_assert(sizeof(unspool_addr) == UNSPOOL_ADDR_SIZE, "<unspool/arch.h> is for another CPU");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "only little-endian is supported");

INLINE struct unspool_end end_of(stop_t why, unspool_addr where)
{
	struct unspool_end end;

	end.where = where;
	end.why = (uint8_t)why;
	return end;
}

INLINE bool range_holds(const struct unspool_range *range, unspool_addr address)
{
	return address >= range->start && address < range->end;
}

INLINE size_t bytes_size(const struct unspool_bytes *bytes)
{
	uintptr_t start = (uintptr_t)bytes->start, end = (uintptr_t)bytes->end;

	return end > start ? end - start : 0;
}

/* The run-time target address of a byte in a table. */
INLINE unspool_addr bytes_address(const struct unspool_bytes *bytes, const void *at)
{
	return (unspool_addr)(uintptr_t)at + bytes->shift;
}

/* A struct assignment, or this loop without volatile, would become a call to memcpy. */
INLINE void copy_bytes(void *to, const void *from, size_t size)
{
	volatile uint8_t *out = to;
	const uint8_t *in = from;

	while (size--)
		*out++ = *in++;
}

#endif
