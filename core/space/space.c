// SPDX-License-Identifier: MIT
#include "../base/arith.h"
#include "space.h"

static bool is_long(size_t count)
{
	return HAS_FAST && RARELY(count > 16);
}

/*
 * Which of @count structs of @size bytes would hold @address, if they were sorted by the range at
 * @offset in each. They need not be: this is a guess that spares most long lists a scan.
 */
static SLOW_PATH const void *likely_entry(const void *list, size_t count, size_t size,
					  size_t offset, unspool_addr address)
{
	const char *low = list;

	for (; count > 1; count -= count / 2) {
		const char *middle = low + multiply((unspool_addr)(count / 2), (unspool_addr)size);
		const struct unspool_range *range = (const void *)(middle + offset);

		low = range->start <= address ? middle : low;
	}
	return low;
}

INTERNAL const void *find_range(const void *list, size_t count, size_t size, unspool_addr address)
{
	const char *each = list;

	if (HAS_FAST && !count)
		return NULL;
	if (is_long(count)) {
		const void *likely = likely_entry(list, count, size, 0, address);

		if (range_holds(likely, address))
			return likely;
	}
	for (; count--; each += size)
		if (range_holds((const void *)each, address))
			return each;
	return NULL;
}

#if ONE_IMAGE
UNSPOOL_API const struct unspool_module *unspool_find_module(const struct unspool_space *space,
							     unspool_addr address)
{
	(void)space;
	return module_holds(OWN_MODULE, address) ? OWN_MODULE : NULL;
}
#else
UNSPOOL_API NOINLINE const struct unspool_module *
unspool_find_module(const struct unspool_space *space, unspool_addr address)
{
	const struct unspool_module *module = space->modules;
	size_t count = space->module_count;

	if (is_long(count)) {
		const struct unspool_module *likely =
			likely_entry(module, count, sizeof(*module),
				     offsetof(struct unspool_module, text), address);

		if (module_holds(likely, address))
			return likely;
	}
	for (; count--; module++)
		if (module_holds(module, address))
			return module;
	if (HAS_FIND_MODULE && space->find_module) {
		module = space->find_module(space->context, address);
		if (module && module_holds(module, address))
			return module;
	}
	return NULL;
}
#endif

static bool find_in_array(const struct unspool_stack_array *array, unspool_addr address,
			  struct unspool_stack *stack)
{
	const struct unspool_range *first = &array->first.range;
	unspool_addr offset = address - first->start;

	if (address < first->start || !array->stride ||
	    divide(&offset, array->stride) >= array->count ||
	    !range_holds(first, first->start + offset))
		return false;
	stack->range.start = address - offset;
	stack->range.end = stack->range.start + (first->end - first->start);
	stack->name = array->first.name;
	return true;
}

static SLOW_PATH bool find_unlisted_stack(const struct unspool_space *space, unspool_addr address,
					  struct unspool_stack *stack)
{
	const struct unspool_stack_array *array = THE_SPACE(space)->stack_arrays;
	size_t count = HAS_STACK_ARRAYS ? SPACE_NUMBER(space, stack_array_count) : 0;

	for (; count--; array++)
		if (find_in_array(array, address, stack))
			return true;
	stack->name = NULL;
	return HAS_FIND_STACK && THE_SPACE(space)->find_stack &&
	       THE_SPACE(space)->find_stack(THE_SPACE(space)->context, address, stack) &&
	       range_holds(&stack->range, address);
}

INTERNAL APART enum memory_kind find_memory(const struct unspool_space *space, unspool_addr address,
					    struct unspool_stack *found)
{
	const struct unspool_stack *stack =
		HAS_STACK_LIST ? FIND_RANGE(space, stacks, stack_count, address) : NULL;
	const struct unspool_range *range;

	if (stack) {
		found->range.start = stack->range.start;
		found->range.end = stack->range.end;
		found->name = stack->name;
		return MEMORY_STACK;
	}
	if ((HAS_STACK_ARRAYS || HAS_FIND_STACK) && find_unlisted_stack(space, address, found))
		return MEMORY_STACK;
	range = HAS_READABLE ? FIND_RANGE(space, readable, readable_count, address) : NULL;
	found->range.start = range ? range->start : 0;
	found->range.end = range ? range->end : 0;
	found->name = NULL;
	return range ? MEMORY_READABLE : MEMORY_NONE;
}

/* Hooks can only be asked about one address at a time, so this tries one in each smallest stack. */
INTERNAL enum memory_kind find_memory_above(const struct unspool_space *space, unspool_addr address,
					    unspool_addr reach, struct unspool_stack *found)
{
	enum {
		STRIDE = 16 * UNSPOOL_ADDR_SIZE
	};
	enum memory_kind kind;

	while (!(kind = find_memory(space, address, found)) && reach >= STRIDE) {
		feed_watchdog(space);
		address += STRIDE;
		reach -= STRIDE;
	}
	return kind;
}

UNSPOOL_API bool unspool_find_stack(const struct unspool_space *space, unspool_addr address,
				    struct unspool_stack *stack)
{
	return find_memory(space, address, stack) == MEMORY_STACK;
}
