// SPDX-License-Identifier: MIT
#include <stdarg.h>

#include "kernel.h"
#include "workload.h"

typedef uintptr_t word;

/* Hides a function from the optimiser, which would otherwise fit its callers to it. */
#define HIDDEN(function) ((__typeof__(&(function)))opaque((word)(function)))

static TRACED word leaf(word a)
{
	return (a << 3) ^ (a >> 5) ^ 0x5a;
}

static TRACED word leaf_with_array(word a)
{
	volatile uint8_t bytes[24];

	for (unsigned i = 0; i < 6; i++)
		bytes[i * 4] = (uint8_t)(a + i);
	return bytes[(a & 3) * 4];
}

static TRACED word many_live_values(word a, word b, word c)
{
	word (*f)(word) = HIDDEN(leaf);
	word d = f(a), e = f(b), g = f(c), h = f(d + e), i = f(e + g), j = f(h ^ i), k = f(j + a);

	return f(a + b) + (c ^ d) + (e & g) + (h | i) + (j - k) + a * b;
}

static TRACED word stack_arguments(word a, word b, word c, word d, word e, word f, word g, word h,
				   word i, word j)
{
	return HIDDEN(leaf)(a + b + c + d + e) + f + g + h + i + j;
}

static TRACED word variadic(unsigned count, ...)
{
	va_list args;
	word sum = 0;

	va_start(args, count);
	while (count--)
		sum += HIDDEN(leaf)(va_arg(args, word));
	va_end(args);
	return sum;
}

struct triple {
	word values[6];
};

static TRACED struct triple by_value(word first, struct triple in)
{
	in.values[first & 3] = HIDDEN(leaf)(in.values[5]);
	return in;
}

static TRACED word early_exits(word a, word b)
{
	word c;

	if (a % 4 == 0)
		return b;
	c = HIDDEN(leaf)(a);
	if (a % 4 == 1)
		return c + b;
	if (a % 4 == 2)
		return HIDDEN(leaf_with_array)(c + b);
	return HIDDEN(leaf)(c) + a + b + c;
}

static TRACED word dynamic_frame(word a)
{
	volatile uint8_t *bytes = __builtin_alloca(8 + (a & 31));

	bytes[3] = (uint8_t)a;
	return HIDDEN(leaf)(bytes[3]) + bytes[3];
}

static TRACED word aligned_frame(word a)
{
	volatile word line[4] __attribute__((__aligned__(64)));

	line[1] = opaque((word)line) ? a : 0;
	return HIDDEN(leaf)(line[1]) + line[1];
}

static TRACED word aligned_dynamic_frame(word a)
{
	volatile word line[4] __attribute__((__aligned__(64)));
	volatile uint8_t *bytes = __builtin_alloca(8 + (a & 15));

	line[2] = opaque((word)line) ? a : 0;
	bytes[1] = (uint8_t)a;
	return HIDDEN(dynamic_frame)(line[2]) + bytes[1] + a;
}

/* A stale rule for the frame pointer shows only if the caller has one. */
static TRACED word aligned_under_dynamic(word a)
{
	volatile uint8_t *bytes = __builtin_alloca(8 + (a & 7));

	bytes[0] = (uint8_t)a;
	return HIDDEN(aligned_dynamic_frame)(a) + bytes[0];
}

/* Too large for one adjustment of SP on Thumb-1, or where there is room, on any processor. */
static TRACED word large_frame(word a)
{
	volatile uint8_t bytes[BOARD_TASK_STACK_SIZE >= 0x4000 ? 5000 : 700];

	bytes[0] = bytes[sizeof(bytes) - 1] = (uint8_t)a;
	return HIDDEN(leaf)(bytes[0]) + bytes[sizeof(bytes) - 1];
}

static TRACED __attribute__((__cold__)) word seldom(word a)
{
	return HIDDEN(leaf)(a) + 1;
}

static TRACED word with_cold_part(word a)
{
	word sum = HIDDEN(leaf)(a);

	if (__builtin_expect(a % 2 == 0, 0))
		sum = seldom(sum) * seldom(a + sum);
	return sum + HIDDEN(leaf)(sum + a);
}

static TRACED word recursive(word depth) /* NOLINT(misc-no-recursion) */
{
	return depth < 2 ? depth : opaque(recursive(depth - 1)) ^ opaque(recursive(depth - 2));
}

static TRACED word dispatch(word which, word a)
{
	switch (which) {
	case 0:
		return HIDDEN(many_live_values)(a, a + 1, a + 2);
	case 1:
		return HIDDEN(stack_arguments)(a, 1, 2, 3, 4, 5, 6, 7, 8, a) + 1;
	case 2:
		return HIDDEN(variadic)(4, a, a + 1, a + 2, a + 3) + 2;
	case 3:
		return HIDDEN(by_value)(a, (struct triple){ { a, a, a, a, a, a } }).values[1];
	case 4:
		return dynamic_frame(a);
	case 5:
		return HIDDEN(aligned_frame)(a) + a;
	case 6:
		return aligned_under_dynamic(a);
	case 7:
		return HIDDEN(large_frame)(a) ^ a;
	case 8:
		return with_cold_part(a);
	case 9:
		return recursive(2 + a % 4);
	default:
		return early_exits(a, which);
	}
}

#define SHAPES 11
#define ROUNDS 4 /* one for each exit of early_exits() */

void workload_shapes(word seed)
{
	for (word round = 0; round < ROUNDS; round++)
		for (word which = 0; which < SHAPES; which++)
			opaque(HIDDEN(dispatch)(which, seed + round));
}
