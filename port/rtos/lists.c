// SPDX-License-Identifier: MIT
/* Following a kernel's pointers, which may be wild, or half-way through a change. */
#include "../panic/port.h"

UNSPOOL_API NOINLINE const void *unspool_rtos_check(const void *object, size_t size)
{
	const struct unspool_space *space = &unspool_port.space;
	unspool_addr address = (unspool_addr)object;
	const struct unspool_range *range = FIND_RANGE(space, readable, readable_count, address);

	/* The hook that finds stacks is not asked, since it may be the caller. */
	if (HAS_STACK_LIST && !range)
		range = FIND_RANGE(space, stacks, stack_count, address);
	port_feed();
	if (!range || range->end - address < size || (size > 1 && address % sizeof(uint32_t)))
		return NULL;
	return object;
}

/* Pointer @n of those that lie @offset bytes into @node. */
static const char *link_of(const char *node, size_t offset, unsigned n)
{
	return (const char *)gate_load_at((unspool_addr)node, offset + n * WORD_SIZE);
}

static const void *links_of(const char *node, size_t offset)
{
	return (const void *)((unspool_addr)node + offset);
}

/* Each node must point back to the one before, so no cycle can avoid the head. */
UNSPOOL_API const void *unspool_rtos_ring(const void *head, size_t links, size_t *n)
{
	const char *stop = head;

	for (unsigned backwards = 0; backwards < 2; backwards++) {
		const char *last = head, *node;

		for (; (node = link_of(last, links, backwards)) != stop && node != head &&
		       unspool_rtos_check(links_of(node, links), 2 * WORD_SIZE) &&
		       link_of(node, links, !backwards) == last;
		     last = node)
			if (!(*n)--)
				return node;
		stop = last;
	}
	return NULL;
}

/* Is @node among the first @count from @first? Those have been checked. */
static bool is_among(const char *node, const char *first, size_t link, size_t count)
{
	for (; count && first != node; count--)
		first = link_of(first, link, 0);
	return count;
}

UNSPOOL_API const void *unspool_rtos_chain(const void *first, size_t link, size_t *n)
{
	const char *node = first;
	size_t count = 0;

	while (node && unspool_rtos_check(links_of(node, link), WORD_SIZE) &&
	       !is_among(node, first, link, count)) {
		if (count++ == *n)
			return node;
		node = link_of(node, link, 0);
	}
	*n -= count;
	return NULL;
}
