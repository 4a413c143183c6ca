// SPDX-License-Identifier: MIT
/* Which module or stack holds an address. */
#include "../base/arith.h"
#include "step.h"

/*
 * Where @address would be among @count structs of @size bytes, if they are sorted by the range at
 * @range in the first. They need not be: this is a guess that spares most long lists a scan.
 */
static size_t likely_index(const struct unspool_range *range, size_t size, size_t count,
			   unspool_addr address)
{
	size_t low = 0;

	for (; count > 1; count -= count / 2) {
		size_t middle = low + count / 2;
		const struct unspool_range *probe =
			(const void *)((const char *)range + middle * size);

		low = probe->start <= address ? middle : low;
	}
	return low;
}

static bool is_long(size_t count)
{
	return CONFIG_UNSPOOL_FAST && !UNSPOOL_ARCH_NO_MULTIPLY && count > 8;
}

UNSPOOL_API const struct unspool_module *unspool_find_module(const struct unspool_space *space,
							     unspool_addr address)
{
	const struct unspool_module *module = space->modules;
	size_t count = space->module_count;

	if (is_long(count)) {
		size_t n = likely_index(&module->text, sizeof(*module), count, address);

		if (module_holds(&module[n], address))
			return &module[n];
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
	set_stack(stack, first, array->first.name);
	stack->range.start = address - offset;
	stack->range.end += stack->range.start - first->start;
	return true;
}

UNSPOOL_API bool unspool_find_stack(const struct unspool_space *space, unspool_addr address,
				    struct unspool_stack *stack)
{
	const struct unspool_stack *each = space->stacks;
	const struct unspool_stack_array *array = space->stack_arrays;
	size_t count = space->stack_count;

	if (is_long(count)) {
		size_t n = likely_index(&each->range, sizeof(*each), count, address);

		if (range_holds(&each[n].range, address))
			each += n;
	}
	for (; count--; each++) {
		if (range_holds(&each->range, address)) {
			set_stack(stack, &each->range, each->name);
			return true;
		}
	}
	if (!CONFIG_UNSPOOL_HOOKS)
		return false;

	for (count = space->stack_array_count; count--; array++)
		if (find_in_array(array, address, stack))
			return true;
	stack->name = NULL;
	return space->find_stack && space->find_stack(space->context, address, stack) &&
	       range_holds(&stack->range, address);
}

INTERNAL enum memory find_memory(const struct unspool_space *space, unspool_addr address,
				 struct unspool_stack *stack)
{
	const struct unspool_range *range = space->readable;

	if (unspool_find_stack(space, address, stack))
		return MEMORY_STACK;
	for (size_t count = space->readable_count; count--; range++) {
		if (range_holds(range, address)) {
			set_stack(stack, range, NULL);
			return MEMORY_READABLE;
		}
	}
	stack->range.start = stack->range.end = 0;
	stack->name = NULL;
	return MEMORY_NONE;
}
