/* SPDX-License-Identifier: MIT */
/* The gate: every read of target memory, other than a table, is checked here. */
#ifndef UNSPOOL_WALK_GATE_H
#define UNSPOOL_WALK_GATE_H

#include "../base/rule.h"

/* Does a whole, aligned word at @address lie in @range? */
INLINE bool gate_admits(const struct unspool_range *range, unspool_addr address)
{
	return !(address & (WORD_SIZE - 1)) && range_holds(range, address) &&
	       range->end - address >= WORD_SIZE;
}

/* Loads a word that the gate has admitted, from a space with no read hook. */
ALWAYS_INLINE unspool_addr gate_load_at(unspool_addr base, unspool_addr offset)
{
	typedef unspool_addr __attribute__((__may_alias__)) any_word;
	const void *word = (const char *)(uintptr_t)base + offset;

	return *(const volatile any_word *)word;
}

INLINE unspool_addr gate_load(unspool_addr address)
{
	return gate_load_at(address, 0);
}

#ifdef UNSPOOL_FOREIGN
#define CAN_LOAD false
#else
#define CAN_LOAD true
#endif

INLINE bool can_load(const struct unspool_space *space)
{
	return CAN_LOAD && !space->read;
}

INLINE bool has_read_hook(const struct unspool_space *space)
{
	return CAN_LOAD ? CONFIG_UNSPOOL_HOOKS && space->read : space->read != NULL;
}

/* An aligned word, most likely on the cursor's stack. For instructions, see unspool_read(). */
INLINE bool gate_word(const struct unspool_cursor *cursor, unspool_addr address,
		      unspool_addr *value)
{
	if (CONFIG_UNSPOOL_FAST && USUALLY(can_load(cursor->space)) &&
	    USUALLY(gate_admits(&cursor->stack.range, address))) {
		*value = gate_load(address);
		return true;
	}
	if (address & (WORD_SIZE - 1))
		return false;
	return unspool_read(cursor->space, address, value, sizeof(*value));
}

/* The value of a column of @regs, read through the gate if it is saved in memory. */
INLINE bool gate_column(const struct unspool_cursor *cursor, const struct unspool_regs *regs,
			unsigned column, unspool_addr *value)
{
	enum how how = column_how(regs, column);

	if (how == HOW_SAVED)
		return gate_word(cursor, regs->value[column], value);
	if (how == HOW_VALUE)
		*value = regs->value[column];
	return how == HOW_VALUE;
}

#endif
