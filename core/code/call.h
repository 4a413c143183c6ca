/* SPDX-License-Identifier: MIT */
/* What the instruction before a return address says about it. */
#ifndef UNSPOOL_CODE_CALL_H
#define UNSPOOL_CODE_CALL_H

#include "../base/call.h"
#include "../space/gate.h"

enum call_check {
	CALL_ABSENT,
	CALL_UNREADABLE, /* the code cannot be read, so nothing is known */
	CALL_PRESENT,
};

/* Does a call end at @pc? */
INTERNAL enum call_check check_call(const struct unspool_space *space, unspool_addr pc);

/* The same for a @pc that is known to return into @module, which is quicker. */
ALWAYS_INLINE enum call_check check_call_direct(const struct unspool_space *space,
						const struct unspool_module *module,
						unspool_addr pc)
{
	unspool_addr start = pc - sizeof(call_bytes);

	if (USUALLY(can_load(space)) && USUALLY(!THE_MODULE(module).execute_only) &&
	    USUALLY(start >= THE_MODULE(module).text.start) &&
	    USUALLY(start < THE_MODULE(module).text.end))
		return arch_is_call(gate_load_call(start)) ? CALL_PRESENT : CALL_ABSENT;
	return check_call(space, pc);
}

/* The quicker way, unless size matters more. */
ALWAYS_INLINE enum call_check check_call_in(const struct unspool_space *space,
					    const struct unspool_module *module, unspool_addr pc)
{
	return HAS_FAST ? check_call_direct(space, module, pc) : check_call(space, pc);
}

/* Could @word, as it lies on a stack or in a register, be a return address? */
INTERNAL bool is_return_address(const struct unspool_space *space, unspool_addr word);

/* Did the call that ends at @link go, with the cursor's registers, to the cursor's PC? */
INTERNAL bool call_leads_here(const struct unspool_cursor *cursor, unspool_addr link);

#endif
