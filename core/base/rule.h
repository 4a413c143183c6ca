/* SPDX-License-Identifier: MIT */
/*
 * A rule says how to get from one frame to its caller. Every source of unwind data yields one.
 *
 * It has a column for each register that a walk tracks: the general registers under their DWARF
 * numbers, then any that the architecture adds, then the status register and the PC. Only the
 * columns in a mask are ever looked at, so nothing needs clearing. A register with no column
 * keeps its value if the ABI preserves it, and is lost otherwise; SP becomes the CFA.
 */
#ifndef UNSPOOL_BASE_RULE_H
#define UNSPOOL_BASE_RULE_H

#include "own.h"

#define COLUMN_SP     UNSPOOL_REG_SP
#define COLUMN_FP     UNSPOOL_REG_FP
#define COLUMN_STATUS (UNSPOOL_COLUMNS - 2)
#define COLUMN_PC     (UNSPOOL_COLUMNS - 1)
#define COLUMN_NONE   UNSPOOL_COLUMNS /* a register that is not tracked */

#define ALL_COLUMNS (((unspool_mask)1 << UNSPOOL_COLUMNS) - 1)

/* Not a column, but kept among them in the registers that a walk starts from. */
#define REGS_OVERFLOWED ((unspool_mask)1 << COLUMN_NONE)

/* Where a call leaves its return address. */
#ifdef UNSPOOL_REG_LR
#define COLUMN_RETURN UNSPOOL_REG_LR
#else
#define COLUMN_RETURN COLUMN_PC
#endif
#define HAS_LINK_REGISTER (COLUMN_RETURN != COLUMN_PC)

/* How to read the value of a column. */
enum how {
	/* What a frame's registers hold. */
	HOW_VALUE,     /* it is the register's value */
	HOW_SAVED,     /* it is the address where the register is saved */
	HOW_UNDEFINED, /* DW_CFA_undefined */
	HOW_FAILED,
	HOW_LOST,

	/* What a rule may also hold, until it is applied. */
	HOW_OFFSET,	    /* saved at the CFA plus the value */
	HOW_VAL_OFFSET,	    /* the CFA plus the value */
	HOW_REGISTER,	    /* the same as this column in the callee; its own for same_value */
	HOW_EXPRESSION,	    /* saved at the result of the expression at this offset */
	HOW_VAL_EXPRESSION, /* the result of the expression at this offset */
};

/* In place of a column: cfa_offset is the offset of an expression. */
#define CFA_BY_EXPRESSION (COLUMN_NONE + 1)

enum rule_flag {
	RULE_PARTIAL = 1 << 0,	  /* registers with no column are lost, even preserved ones */
	RULE_SP_FLOOR = 1 << 1,	  /* the caller's SP is not the CFA, only at or above it */
	RULE_PROVEN = 1 << 2,	  /* known to match the code, so it needs no review */
	RULE_PLAIN = 1 << 3,	  /* a hint that every column is HOW_OFFSET */
	RULE_INTO_THUMB = 1 << 7, /* set as it is applied, where the caller might be A32 instead */
};

/* What a source starts with, if the hint is of any use. */
#define RULE_PLAIN_HINT (HAS_FAST ? RULE_PLAIN : 0)

struct rule {
	uint8_t cfa_column;
	uint8_t return_column;
	uint8_t flags;
	uint8_t source; /* enum unspool_source */
	unspool_addr cfa_offset;
	const struct unspool_bytes *table; /* holds the expressions, each after its ULEB128 size */
#if UNSPOOL_ARCH_FUNCTION_RANGE
	struct unspool_range function; /* empty if the source does not say */
#endif

	/* .interrupted makes it the rule of a trap frame, and .unsure makes it a guess. */
	struct unspool_regs caller;
};

INLINE uint32_t column_bit_32(unsigned column)
{
	return (uint32_t)1 << column;
}

INLINE unspool_mask column_bit(unsigned column)
{
	/* A variable 64-bit shift would be a call to libgcc on a 32-bit processor. */
	if (sizeof(unspool_mask) > sizeof(unspool_addr) && column >= 32)
		return (unspool_mask)((uint64_t)column_bit_32(column - 32) << 32);
	return sizeof(unspool_addr) == 8 ? (unspool_mask)((uint64_t)1 << column)
					 : column_bit_32(column);
}

/* The first column of @mask, which is not empty and has none below @from. */
INLINE unsigned first_column(unspool_mask mask, unsigned from)
{
#if UNSPOOL_ARCH_BIT_SCAN
	(void)from;
	return (unsigned)(sizeof(mask) > 4 ? __builtin_ctzll(mask) : __builtin_ctz((uint32_t)mask));
#else
	while (!(mask & column_bit(from)))
		from++;
	return from;
#endif
}

/* Visits the columns of @mask in order. @column is an unsigned variable. */
#if HAS_FAST
#define for_each_column(column, mask)                     \
	for (unspool_mask left_ = ((column) = 0, (mask)); \
	     left_ && ((column) = first_column(left_, column), true); left_ &= left_ - 1)
#else
#define for_each_column(column, mask)                                                 \
	for (unspool_mask left_ = ((column) = 0, (mask)); (column) < UNSPOOL_COLUMNS; \
	     (column)++, left_ >>= 1)                                                 \
		if (left_ & 1)
#endif

INLINE void clear_regs(struct unspool_regs *regs)
{
	regs->held = 0;
	regs->interrupted = false;
	regs->unsure = false;
}

INLINE bool has_column(const struct unspool_regs *regs, unsigned column)
{
	return (regs->held & column_bit(column)) != 0;
}

INLINE enum how column_how(const struct unspool_regs *regs, unsigned column)
{
	if (column >= COLUMN_NONE || !has_column(regs, column))
		return HOW_LOST;
	return (enum how)regs->how[column];
}

/* For the registers that a walk starts from. Only a copy of a cursor's has any as addresses. */
ALWAYS_INLINE bool has_value(const struct unspool_regs *regs, unsigned column)
{
	return has_column(regs, column) && (!HAS_USERS_REGS || regs->how[column] == HOW_VALUE);
}

INLINE_UNLESS_SMALL void set_column(struct unspool_regs *regs, unsigned column, enum how how,
				    unspool_addr value)
{
	regs->held |= column_bit(column);
	regs->how[column] = (uint8_t)how;
	regs->value[column] = value;
}

INLINE void drop_column(struct unspool_regs *regs, unsigned column)
{
	regs->held &= ~column_bit(column);
}

INLINE_UNLESS_SMALL void copy_regs(struct unspool_regs *to, const struct unspool_regs *from)
{
	unsigned column;

	if (!HAS_FAST) {
		copy_bytes(to, from, sizeof(*to));
		return;
	}
	for_each_column(column, from->held & ALL_COLUMNS) {
		to->value[column] = from->value[column];
		to->how[column] = from->how[column];
	}
	to->held = from->held;
	to->interrupted = from->interrupted;
	to->unsure = from->unsure;
}

/* An address inside the call, or inside the interrupted instruction. */
INLINE unspool_addr call_site(const struct unspool_regs *regs)
{
	return regs->value[COLUMN_PC] - !regs->interrupted;
}

INLINE void rule_bound(struct rule *rule, unspool_addr start, unspool_addr end)
{
#if UNSPOOL_ARCH_FUNCTION_RANGE
	rule->function.start = start;
	rule->function.end = end;
#else
	(void)rule, (void)start, (void)end;
#endif
}

/* A rule with no columns, whose CFA is SP. */
INLINE void rule_init(struct rule *rule, enum unspool_source source)
{
	rule->cfa_offset = 0;
	rule->cfa_column = COLUMN_SP;
	rule->return_column = COLUMN_RETURN;
	rule->flags = 0;
	rule->source = (uint8_t)source;
	rule_bound(rule, 0, 0);
	clear_regs(&rule->caller);
}

/* Does the rule make an interrupt handler return through the interrupted code's link register? */
INLINE bool is_handlers_rule(const struct rule *rule)
{
	return !rule->caller.interrupted && rule->caller.held & UNSPOOL_ARCH_HANDLER_COLUMNS;
}

INLINE bool is_outermost_rule(const struct rule *rule)
{
	return column_how(&rule->caller, rule->return_column) == HOW_UNDEFINED;
}

/* Was the frame made by a call, with its return address in a slot and the caller's SP at the CFA?
 */
INLINE bool is_call_rule(const struct rule *rule)
{
	const struct unspool_regs *caller = &rule->caller;

	return !caller->interrupted && rule->return_column == COLUMN_RETURN &&
	       column_how(caller, COLUMN_RETURN) == HOW_OFFSET && !has_column(caller, COLUMN_SP) &&
	       !(rule->flags & RULE_SP_FLOOR);
}

/* Says that a register is saved at @offset from the CFA. */
INLINE void rule_save(struct rule *rule, unsigned column, signed_addr offset)
{
	set_column(&rule->caller, column, HOW_OFFSET, (unspool_addr)offset);
}

/* The rule at a function's first instruction. */
INLINE void rule_at_entry(struct rule *rule, enum unspool_source source)
{
	rule_init(rule, source);
	if (!HAS_LINK_REGISTER) {
		rule->cfa_offset = WORD_SIZE;
		rule_save(rule, COLUMN_PC, -UNSPOOL_ADDR_SIZE);
	}
}

#endif
