// SPDX-License-Identifier: MIT
/* Thousands more addresses: many mixtures of frame features, and the library's own code. */
#include "kernel.h"
#include "workload.h"

#if BOARD_HAS_LONG_RUN
typedef uintptr_t word;
typedef word variant(word a, word depth);

#define VARIANTS 64U
static variant *const variants[VARIANTS];

/* Each bit of @kind adds a feature. It is a constant, so each copy compiles differently. */
UNSPOOL_INLINE word mix(unsigned kind, word a, word depth, volatile word *local)
{
	word (*next)(word, word) = variants[(a * 7 + kind) % VARIANTS];
	word b = kind & 1 ? opaque(a * 3) : 0, c = kind & 2 ? opaque(a ^ kind) : 0;
	word d = kind & 2 ? opaque(a >> 2) : 0, result;

	if (!depth)
		return a + kind;
	*local = a;
	result = next(a + 1, depth - 1);
	if (kind & 4 && result & 1)
		return next(result + b, 0);
	if (kind & 8 && __builtin_expect(result & 2, 0))
		result += next(result ^ c, 0) * d;
	return result + b + (c ^ d) + *local;
}

#define DEFINE(kind)                                                                    \
	static word variant_##kind(word a, word depth)                                  \
	{                                                                               \
		volatile word local[(kind) % 7 * 5 + 1]                                 \
			__attribute__((__aligned__((kind) & 16 ? 32 : sizeof(word))));  \
                                                                                        \
		return mix(kind, a, depth,                                              \
			   (kind) & 32 ? __builtin_alloca(8 + a % 32) : (void *)local); \
	}
#define NAME(kind) variant_##kind,

/* The kinds are written in octal. */
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
/* clang-format off */
#define ALL(X) EIGHT(X, 00) EIGHT(X, 01) EIGHT(X, 02) EIGHT(X, 03) \
	       EIGHT(X, 04) EIGHT(X, 05) EIGHT(X, 06) EIGHT(X, 07)
/* clang-format on */

ALL(DEFINE)

static variant *const variants[VARIANTS] = { ALL(NAME) };

/* With a tail call, gcc keeps the CFA of a realigned frame in a callee-saved register. */
static TRACED word realigned_with_tail_call(word a)
{
	word (*many)(word, word, ...) = (word(*)(word, word, ...))opaque((word)variants[0]);

	if (a % 2) {
		volatile word line[4] __attribute__((__aligned__(256)));

		line[3] = a;
		a = many(line[3], 0, a, a, a, a, a, a, a, a);
	}
	return variants[a % VARIANTS](a, 0);
}

void workload_variants(word seed)
{
	opaque(realigned_with_tail_call(seed));
	for (word i = 0; i < VARIANTS; i++)
		opaque(variants[i](seed + i, 2));
}

static void discard(void *context, const char *text, size_t size)
{
	(void)context, (void)text, (void)size;
}

/* The checker then walks in the middle of a walk. */
void workload_unwinder(void)
{
	static const struct unspool_writer nowhere = { .write = discard };
	static const struct unspool_options options = { .max_frames = 3 };
	struct unspool_self self;
	struct unspool_regs regs;
	unspool_addr pcs[3];

	unspool_capture(&regs);
	unspool_print_regs(&nowhere, &regs);
	unspool_print(&nowhere, unspool_self(&self), &regs, &options);
	CHECK(unspool_backtrace(unspool_self(&self), pcs, 3, NULL, NULL) == 3);
}
#endif
