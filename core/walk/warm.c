// SPDX-License-Identifier: MIT
/*
 * Warming a table. A walk cannot look up one return address until it has the one before, so it
 * would wait for memory once a frame. But the stack already holds them all: asking for the entry of
 * every word that points into the module lets those waits overlap. No result depends on this.
 */
#include "trail.h"

#define CACHE_LINE 64

/* The tables of less code than this are mostly in the processor's cache, or quickly read whole. */
#define SMALL_TEXT (256U << 10)

#define MAX_CANDIDATES 64
#define MAX_WARM_BYTES (16U << 10) /* of stack to look at */

/* Lists the words of @stack that lie in @text, as offsets into it. Some of them are padding. */
__attribute__((__no_sanitize_address__, __unused__)) static size_t
list_candidates(const struct unspool_range *stack, const struct unspool_range *text,
		uint32_t *offsets)
{
	unspool_addr start = text->start, size = text->end - start;
	unspool_addr bytes = stack->end - stack->start;
	const volatile unspool_addr *words = (const volatile unspool_addr *)(uintptr_t)stack->start;
	size_t count = 0,
	       end = (size_t)((bytes < MAX_WARM_BYTES ? bytes : MAX_WARM_BYTES) / WORD_SIZE);

	/* Frames are pairs of words, and a return address is the second of a pair. */
	for (size_t n = !(stack->start & WORD_SIZE); n < end && count < MAX_CANDIDATES; n += 2) {
		unspool_addr offset = words[n] - start;

		offsets[count] = (uint32_t)offset;
		count += offset < size;
	}
	return count;
}

#if CONFIG_UNSPOOL_PACKED
INTERNAL NOINLINE void warm_map(const struct head_map *map, const struct unspool_range *stack)
{
	struct unspool_range text = { map->first, map->first + map->length };
	uint32_t offsets[MAX_CANDIDATES];
	size_t whole = (size_t)(map->buckets - map->heads);

	if (map->length < SMALL_TEXT)
		whole += (size_t)(map->length >> map->shift);
	else
		for (size_t n = list_candidates(stack, &text, offsets); n--;)
			__builtin_prefetch(map->buckets + (offsets[n] >> map->shift));
	for (size_t n = 0; n < whole; n += CACHE_LINE)
		__builtin_prefetch(map->heads + n);
}
#endif

INTERNAL NOINLINE void warm_index(const struct unspool_module *module,
				  const struct unspool_range *stack)
{
#if CONFIG_UNSPOOL_DWARF
	uint32_t offsets[MAX_CANDIDATES];

	if (module->index.start && module->text.end - module->text.start >= SMALL_TEXT)
		dwarf_warm(module, offsets, list_candidates(stack, &module->text, offsets));
#else
	(void)module, (void)stack;
#endif
}
