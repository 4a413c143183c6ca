// SPDX-License-Identifier: MIT
#include "gate.h"
#if HAS_PACKED
#include "../source/packed/table.h"
#endif

/* @first is in the module. A packed table may list several ranges, with gaps between them. */
static bool module_runs_to(const struct unspool_module *module, unspool_addr first,
			   unspool_addr last)
{
#if HAS_PACKED
	if (THE_MODULE(module).text.start == THE_MODULE(module).text.end)
		return packed_holds(module, last) &&
		       (ONE_RANGE ||
			packed_position(module, last) - packed_position(module, first) ==
				last - first);
#endif
	(void)first;
	return last < THE_MODULE(module).text.end;
}

static bool is_declared(const struct unspool_space *space, unspool_addr first, unspool_addr last)
{
	const struct unspool_module *module;
	struct unspool_stack memory;

	if (find_memory(space, first, &memory))
		return last < memory.range.end;
	if (ONE_IMAGE && !HAS_WALK)
		return false;
	module = unspool_find_module(space, first);
	return module && !THE_MODULE(module).execute_only && module_runs_to(module, first, last);
}

UNSPOOL_API NOINLINE bool unspool_read(const struct unspool_space *space, unspool_addr address,
				       void *to, size_t size)
{
	unspool_addr last = address + (unspool_addr)size - 1;

	if ((unspool_addr)size != size || last < address || !size ||
	    !is_declared(space, address, last))
		return false;
	if (!can_load(space))
		return has_read_hook(space) &&
		       THE_SPACE(space)->read(THE_SPACE(space)->context, address, to, size);
	copy_bytes(to, (const void *)(uintptr_t)address, size);
	return true;
}
