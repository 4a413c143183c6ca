// SPDX-License-Identifier: MIT
/* What the Thumb instructions near a PC say about its frame. */
#include "../../core/base/arch.h"

INTERNAL bool arch_follows_call(const struct unspool_space *space, unspool_addr pc)
{
	uint16_t first, second;

	if (!unspool_read(space, pc - 2, &second, sizeof(second)))
		return false;
	if ((second & 0xff83) == 0x4780) /* blx, blxns */
		return true;
	return (second & 0xd000) == 0xd000 && unspool_read(space, pc - 4, &first, sizeof(first)) &&
	       (first & 0xf800) == 0xf000; /* bl */
}

INTERNAL bool arch_code_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	(void)cursor;
	(void)rule;
	return false;
}

INTERNAL void arch_review_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	(void)cursor;
	rule->caller.unsure = true;
}
