// SPDX-License-Identifier: MIT
#include "step.h"

#ifdef UNSPOOL_FOREIGN
#define CAN_LOAD false
#else
#define CAN_LOAD true
#endif

static bool has_read_hook(const struct unspool_space *space)
{
	return (CONFIG_UNSPOOL_HOOKS || !CAN_LOAD) && space->read;
}

static bool is_declared(const struct unspool_space *space, unspool_addr first, unspool_addr last)
{
	const struct unspool_module *module;
	struct unspool_stack memory;

	if (last < first)
		return false;
	if (find_memory(space, first, &memory))
		return last < memory.range.end;
	module = unspool_find_module(space, first);
	return module && !module->execute_only && module_holds(module, last);
}

UNSPOOL_API bool unspool_read(const struct unspool_space *space, unspool_addr address, void *to,
			      size_t size)
{
	if (!size || (unspool_addr)size != size ||
	    !is_declared(space, address, address + (unspool_addr)size - 1))
		return false;
	if (has_read_hook(space))
		return space->read(space->context, address, to, size);
	if (CAN_LOAD)
		copy_bytes(to, (const void *)(uintptr_t)address, size);
	return CAN_LOAD;
}

INTERNAL bool gate_word(const struct unspool_cursor *cursor, unspool_addr address,
			unspool_addr *value)
{
	const struct unspool_space *space = cursor->space;

	if (!gate_admits(&cursor->stack.range, address))
		return !(address & (WORD_SIZE - 1)) &&
		       unspool_read(space, address, value, sizeof(*value));
	if (has_read_hook(space))
		return space->read(space->context, address, value, sizeof(*value));
	if (CAN_LOAD)
		*value = gate_load(address);
	return CAN_LOAD;
}

INTERNAL bool gate_column(const struct unspool_cursor *cursor, const struct unspool_regs *regs,
			  unsigned column, unspool_addr *value)
{
	enum how how = column_how(regs, column);

	if (how == HOW_SAVED)
		return gate_word(cursor, regs->value[column], value);
	if (how == HOW_VALUE)
		*value = regs->value[column];
	return how == HOW_VALUE;
}
