/* SPDX-License-Identifier: MIT */
/*
 * A model of the processor that follows one path through some code, to see what it does to the
 * frame. Compiled code has the same frame at an instruction whichever way it got there, so any path
 * will do, even one that the program would never take, and branches are decided at random.
 *
 * For each register, the model knows one of these:
 *
 *	HOW_REGISTER	it has what this register had at the start of the path
 *	HOW_SAVED	it has what this stack slot had at the start
 *	HOW_VALUE	it has this number
 *	HOW_STACK	it has this address, which was worked out from SP or a frame pointer
 *	HOW_LOST	nothing is known
 */
#ifndef UNSPOOL_CODE_PATH_H
#define UNSPOOL_CODE_PATH_H

#include "../base/arch.h"
#include "../base/idiom.h"
#include "../source/source.h"
#include "call.h"

#define HOW_STACK HOW_VAL_OFFSET

/* The registers that a function gives back as it got them. */
#define KEPT_REGS                                                                      \
	((uint32_t)(UNSPOOL_PRESERVED & ~UNSPOOL_GLOBAL) | (uint32_t)HAS_LINK_REGISTER \
								   << COLUMN_RETURN % 32)

/* Enough for the kept registers and a few others. */
#define PATH_STORES (HAS_LINK_REGISTER ? 16 : 8)

/* Holds the return address once a path has returned. */
#define REG_RETURN (HAS_LINK_REGISTER ? COLUMN_RETURN : REG_TEMP)

struct path {
	const struct unspool_cursor *cursor;
	unspool_addr pc;
	unspool_addr goal;	       /* the path ends before this instruction; or 0 */
	struct unspool_range function; /* unreachable code may run off its end; or empty */
	unspool_addr lowered_at;       /* the last instruction that lowered SP */
	unspool_addr status;
	uint32_t random;
	bool live;	       /* it began at the cursor's PC, so the cursor's registers apply */
	bool branched;	       /* it has made a choice that the program might not */
	bool has_prologue;     /* it lowered SP before that */
	bool follows_outlined; /* it goes through a call to outlined code */
	bool has_called;       /* it has done so, or gone through a helper */
	uint8_t variant;       /* the instruction set at the cursor, which no path leaves */
	unsigned stores;

	/* The registers, and after them the words that the path has stored in @slots. */
	uint8_t how[REG_COUNT + PATH_STORES];
	struct insn insn;
	unspool_addr value[REG_COUNT + PATH_STORES];
	unspool_addr slots[PATH_STORES];
};

enum path_end {
	PATH_RETURNS, /* or leaves by a tail call: SP is the CFA */
	PATH_ARRIVES, /* at its goal */
	PATH_CALLS,
	PATH_STOPS,    /* in the body of a function: a trap, a switch or an endless loop */
	PATH_LOST,     /* perhaps in an epilogue */
	PATH_SWITCHES, /* it returns with both SP and the address from another context */
	PATH_TORN,     /* the same with only one of them, so the other may be from there already */
	PATH_GOES_ON,
};

INLINE void path_init(struct path *path, const struct unspool_cursor *cursor)
{
	path->cursor = cursor;
	path->random = 0x9e3779b9;
#if UNSPOOL_ARCH_STATUS_THUMB
	path->variant = VARIANT_UNKNOWN;
	if (gate_column(cursor, &cursor->regs, COLUMN_STATUS, &path->status))
		path->variant =
			path->status & UNSPOOL_ARCH_STATUS_THUMB ? VARIANT_THUMB : VARIANT_A32;
#endif
}

INLINE uint8_t variant_of(unspool_addr pointer)
{
	return pointer & 1 ? VARIANT_THUMB : VARIANT_A32;
}

/* Does @pointer lead to code in the other instruction set, and so to another function? */
INLINE bool is_other_set(const struct path *path, unspool_addr pointer)
{
	return UNSPOOL_ARCH_STATUS_THUMB && variant_of(pointer) != path->variant;
}

/* The same, for the destination of the instruction that was last decoded. */
INLINE bool changes_set(const struct path *path, unspool_addr to)
{
	return is_other_set(path, to) && path->insn.interworks;
}

/* Begins at the cursor's PC, or at @entry with nothing known. Each start gives another path. */
INTERNAL void path_start(struct path *path, unspool_addr entry);
INTERNAL enum path_end path_follow(struct path *path, bool past_branches);

/* After PATH_CALLS, goes on as if each call returned. One that does not is followed by anything. */
INTERNAL enum path_end path_follow_past_calls(struct path *path);

INTERNAL bool path_value(const struct path *path, unsigned reg, unspool_addr *value);
INTERNAL void path_set(struct path *path, unsigned reg, unsigned how, unspool_addr value);
INTERNAL void path_load(struct path *path, unsigned reg, unspool_addr slot);

INTERNAL void path_copy(struct path *path, unsigned to, unsigned from);

/* Does @place, a register or a stored word, have what @reg had at the start? */
INLINE bool path_holds(const struct path *path, unsigned place, unsigned reg)
{
	return path->how[place] == HOW_REGISTER && path->value[place] == reg;
}

INLINE bool path_keeps(const struct path *path, unsigned reg)
{
	return path_holds(path, reg, reg);
}

INLINE bool path_has_return(const struct path *path)
{
	return path->how[REG_RETURN] == HOW_REGISTER || path->how[REG_RETURN] == HOW_SAVED;
}

/* How far SP has risen. */
INLINE unspool_addr path_rise(const struct path *path)
{
	return path->value[COLUMN_SP] - path->cursor->regs.value[COLUMN_SP];
}

/* Decodes the instruction at @pc into path->insn, and returns its flow. */
INTERNAL enum flow path_decode(struct path *path, unspool_addr pc);

/* Fills @code with the IDIOM_REACH bytes on each side of @pc. */
INTERNAL void read_around(const struct unspool_space *space, unspool_addr pc, uint8_t *code);

#endif
