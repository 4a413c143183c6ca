// SPDX-License-Identifier: MIT
#include "step.h"
#if CONFIG_UNSPOOL_PACKED
#include "../source/packed/table.h"
#endif

/* @first is in the module. A packed table may list several ranges, with gaps between them. */
static bool module_runs_to(const struct unspool_module *module, unspool_addr first,
			   unspool_addr last)
{
#if CONFIG_UNSPOOL_PACKED
	if (module->text.start == module->text.end)
		return packed_holds(module, last) &&
		       packed_position(module, last) - packed_position(module, first) ==
			       last - first;
#endif
	(void)first;
	return last < module->text.end;
}

static bool is_declared(const struct unspool_space *space, unspool_addr first, unspool_addr last)
{
	const struct unspool_module *module;
	struct unspool_stack scratch;
	const struct unspool_stack *stack = find_stack(space, first, &scratch);
	const struct unspool_range *range = stack ? &stack->range : find_readable(space, first);

	if (range)
		return last < range->end;
	if (!READS_CODE)
		return false;
	module = unspool_find_module(space, first);
	return module && !module->execute_only && module_runs_to(module, first, last);
}

UNSPOOL_API NOINLINE bool unspool_read(const struct unspool_space *space, unspool_addr address,
				       void *to, size_t size)
{
	unspool_addr last = address + (unspool_addr)size - 1;

	if ((unspool_addr)size != size || last < address || !size ||
	    !is_declared(space, address, last))
		return false;
	if (!can_load(space))
		return has_read_hook(space) && space->read(space->context, address, to, size);
	copy_bytes(to, (const void *)(uintptr_t)address, size);
	return true;
}
