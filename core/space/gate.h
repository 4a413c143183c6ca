/* SPDX-License-Identifier: MIT */
/* The gate: every read of target memory, other than a table, is checked here. */
#ifndef UNSPOOL_SPACE_GATE_H
#define UNSPOOL_SPACE_GATE_H

#include "../base/arch.h"
#include "../base/call.h"
#include "../base/reader.h"
#include "space.h"

INLINE unspool_addr cursor_pc(const struct unspool_cursor *cursor)
{
	return cursor->regs.value[COLUMN_PC];
}

/* Where the SP column is not held, this is still a lower bound. */
INLINE unspool_addr cursor_sp(const struct unspool_cursor *cursor)
{
	return cursor->regs.value[COLUMN_SP];
}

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

/* Loads code that lies in a module's text, which need not be aligned. */
ALWAYS_INLINE call_bytes gate_load_call(unspool_addr address)
{
	const uint8_t *code = (const uint8_t *)(uintptr_t)address;

	return (call_bytes)(sizeof(call_bytes) == 8 ? load_u64(code) : load_u32(code));
}

#ifdef UNSPOOL_FOREIGN
#define CAN_LOAD false
#else
#define CAN_LOAD true
#endif

INLINE bool can_load(const struct unspool_space *space)
{
	return CAN_LOAD && !(GATE_USES(space_read) && THE_SPACE(space)->read);
}

INLINE bool has_read_hook(const struct unspool_space *space)
{
	return (HAS_READ_HOOK || !CAN_LOAD) && THE_SPACE(space)->read;
}

/* An aligned word, most likely on the cursor's stack. For instructions, see unspool_read(). */
INLINE bool gate_word(const struct unspool_cursor *cursor, unspool_addr address,
		      unspool_addr *value)
{
	if (HAS_FAST && USUALLY(can_load(cursor->space)) &&
	    USUALLY(gate_admits(&cursor->stack.range, address))) {
		*value = gate_load(address);
		return true;
	}
	return !(address & (WORD_SIZE - 1)) &&
	       unspool_read(cursor->space, address, value, sizeof(*value));
}

/* An aligned word of @range, which is known to be safe to load from. */
INLINE bool gate_word_direct(const struct unspool_range *range, unspool_addr address,
			     unspool_addr *value)
{
	if (!gate_admits(range, address))
		return false;
	*value = gate_load(address);
	return true;
}

/* An aligned word of @range, which find_memory() has given. */
INLINE bool gate_word_of(const struct unspool_space *space, const struct unspool_range *range,
			 unspool_addr address, unspool_addr *value)
{
	if (can_load(space))
		return gate_word_direct(range, address, value);
	return !(address & (WORD_SIZE - 1)) && unspool_read(space, address, value, sizeof(*value));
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

/* Zero if it is not known. Another machine's vectors need not be as long as this one's. */
INLINE unspool_addr vector_length(const struct unspool_space *space)
{
	unspool_addr length = SPACE_NUMBER(space, vector_length);

	return length || !can_load(space) ? length : arch_vector_length();
}

#endif
