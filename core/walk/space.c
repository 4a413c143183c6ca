// SPDX-License-Identifier: MIT
/* Which module or stack holds an address. */
#include "../base/arith.h"
#include "step.h"

static bool is_long(size_t count)
{
	return CONFIG_UNSPOOL_FAST && RARELY(count > 16);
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

	if (CONFIG_UNSPOOL_FAST && !count)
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
	if (CONFIG_UNSPOOL_HOOKS && space->find_module) {
		module = space->find_module(space->context, address);
		if (module && module_holds(module, address))
			return module;
	}
	return NULL;
}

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

INTERNAL SLOW_PATH bool find_unlisted_stack(const struct unspool_space *space, unspool_addr address,
					    struct unspool_stack *stack)
{
	const struct unspool_stack_array *array = space->stack_arrays;

	for (size_t count = space->stack_array_count; count--; array++)
		if (find_in_array(array, address, stack))
			return true;
	stack->name = NULL;
	return space->find_stack && space->find_stack(space->context, address, stack) &&
	       range_holds(&stack->range, address);
}

UNSPOOL_API bool unspool_find_stack(const struct unspool_space *space, unspool_addr address,
				    struct unspool_stack *stack)
{
	const struct unspool_stack *found = find_stack(space, address, stack);

	if (found)
		set_stack(stack, &found->range, found->name);
	return found != NULL;
}
