/* SPDX-License-Identifier: MIT */
/* Which module, stack or readable range holds an address. */
#ifndef UNSPOOL_SPACE_SPACE_H
#define UNSPOOL_SPACE_SPACE_H

#include "../source/source.h"

INLINE bool module_holds(const struct unspool_module *module, unspool_addr address)
{
#if HAS_PACKED
	if (RARELY(THE_MODULE(module).text.start == THE_MODULE(module).text.end))
		return packed_holds(module, address);
#endif
	return address >= THE_MODULE(module).text.start && address < THE_MODULE(module).text.end;
}

/* The first of @count structs of @size bytes that begins with a range that holds @address. */
INTERNAL const void *find_range(const void *list, size_t count, size_t size, unspool_addr address);

#define FIND_RANGE(space, list, count, address)                                                \
	find_range(THE_SPACE(space)->list, SPACE_NUMBER(space, count), sizeof(*(space)->list), \
		   address)

enum memory_kind {
	MEMORY_NONE,
	MEMORY_READABLE,
	MEMORY_STACK,
};

ALWAYS_INLINE bool is_stack(enum memory_kind kind)
{
	return HAS_STACKS && (HAS_READABLE ? kind == MEMORY_STACK : kind != MEMORY_NONE);
}

/* Sets @found to the stack that holds @address, or else the readable range, or else to nothing. */
INTERNAL enum memory_kind find_memory(const struct unspool_space *space, unspool_addr address,
				      struct unspool_stack *found);

/* The same for the lowest address from @address up that is declared, within @reach bytes. */
INTERNAL enum memory_kind find_memory_above(const struct unspool_space *space, unspool_addr address,
					    unspool_addr reach, struct unspool_stack *found);

#endif
