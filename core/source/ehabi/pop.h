/* SPDX-License-Identifier: MIT */
/*
 * Building a rule as Arm describes frames: by what would be popped, from the lowest address up.
 * Until pop_finish(), the CFA offset is how far that has come, and columns count from its start.
 */
#ifndef UNSPOOL_SOURCE_EHABI_POP_H
#define UNSPOOL_SOURCE_EHABI_POP_H

#include "../../base/rule.h"

INLINE void pop_columns(struct rule *rule, unspool_mask mask)
{
	unsigned column;

	rule->caller.held |= mask;
	for_each_column(column, mask) {
		rule->caller.how[column] = HOW_OFFSET;
		rule->caller.value[column] = rule->cfa_offset;
		rule->cfa_offset += WORD_SIZE;
	}
}

INLINE void pop_finish(struct rule *rule)
{
	unsigned column;

	for_each_column(column, rule->caller.held)
		rule->caller.value[column] -= rule->cfa_offset;
	if (has_column(&rule->caller, COLUMN_PC))
		rule->return_column = COLUMN_PC;
}

#endif
