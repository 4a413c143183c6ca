/* SPDX-License-Identifier: MIT */
/*
 * What the core asks of an architecture. The answers are portable C in arch/<name>/, and are
 * inlined into the core, so one that has nothing to say costs nothing.
 *
 * Its <unspool/arch.h> gives the constants:
 *
 *	UNSPOOL_ARCH_NAME, UNSPOOL_ELF_MACHINE, UNSPOOL_ADDR_SIZE
 *	UNSPOOL_REG_PC, _SP, _FP, _STATUS	DWARF numbers, and _LR if there is a link register
 *	UNSPOOL_GENERAL_REGS			numbers below this are their own columns
 *	UNSPOOL_COLUMNS				those, any of its own, the status and the PC
 *	UNSPOOL_PRESERVED			mask of the columns that a callee preserves, SP
 *aside
 *
 * and any of the traits in arch-defaults.h.
 */
#ifndef UNSPOOL_BASE_ARCH_H
#define UNSPOOL_BASE_ARCH_H

#include "rule.h"

/* registers.c */

/* The DWARF number of a column at or above UNSPOOL_GENERAL_REGS. */
#if UNSPOOL_COLUMNS > UNSPOOL_GENERAL_REGS + 2
INTERNAL unsigned arch_dwarf_number(unsigned column);
#else /* the architecture adds no column of its own */
INLINE unsigned arch_dwarf_number(unsigned column)
{
	return column == COLUMN_PC ? UNSPOOL_REG_PC : UNSPOOL_REG_STATUS;
}
#endif

/* The names of the PC and then of the other columns, each terminated and at least three wide. */
INTERNAL const char *arch_column_names(void);

/* @count registers from @first, called @name then a number from @base; one alone has no number. */
struct register_names {
	uint16_t first;
	uint8_t count, base;
	char name[8];
};

/* The registers that have no column. The last entry has a count of zero. */
INTERNAL const struct register_names *arch_register_names(void);

/* cause.c */

/*
 * Does @cause show that the stack at the SP of @regs could not be used? If so, returns how far
 * below declared memory an overflow may have taken that SP, and otherwise 0.
 */
INTERNAL unspool_addr arch_overflow_reach(const struct unspool_cause *cause,
					  const struct unspool_regs *regs);

#define OVERFLOW_MAX_BYTES 0x10000

/* A fault at @address was one of the stack: of a push, or of a store into the frame just made. */
INLINE unspool_addr reach_if_on_stack(unspool_addr address, const struct unspool_regs *regs)
{
	enum {
		MAX_PUSH = 512,
		MAX_FRAME = 4096
	};

	return address + MAX_PUSH - regs->value[COLUMN_SP] < MAX_PUSH + MAX_FRAME
		       ? OVERFLOW_MAX_BYTES
		       : 0;
}

/* frames.c */

/* A saved PC without the bits that are not address: a Thumb bit or a signature. */
INTERNAL unspool_addr arch_code_address(const struct unspool_space *space, unspool_addr pc);

/*
 * Is @pc a magic value, such as EXC_RETURN? Such a frame is never shown, and is left by the rule
 * that arch_boundary_rule() makes from an initialised one, unless that names a reason to stop.
 */
#if UNSPOOL_ARCH_BOUNDARIES
INTERNAL bool arch_is_boundary(unspool_addr pc);
INTERNAL stop_t arch_boundary_rule(unspool_addr pc, struct rule *rule);
#else
INLINE bool arch_is_boundary(unspool_addr pc)
{
	(void)pc;
	return false;
}

INLINE stop_t arch_boundary_rule(unspool_addr pc, struct rule *rule)
{
	(void)pc, (void)rule;
	return UNSPOOL_STOP_BAD_TRAP_FRAME;
}
#endif

/*
 * Called for a trap frame whose rule has a status column, with its value. May correct the
 * interrupted @sp, and returns a reason to stop, such as UNSPOOL_STOP_USER_MODE.
 */
INTERNAL stop_t arch_cross_trap(unspool_addr status, unspool_addr *sp);

/* Called before that, if the rule has no column for SP. Reads what it left out around @sp. */
#if UNSPOOL_ARCH_SHORT_TRAPS
INTERNAL void arch_finish_trap(const struct unspool_cursor *cursor, unspool_addr *status,
			       unspool_addr *sp);
#else
#define arch_finish_trap(cursor, status, sp) ((void)0)
#endif

#if UNSPOOL_ARCH_CLEANS_CACHE && !defined(UNSPOOL_FOREIGN)
INTERNAL void arch_clean_cache(const void *line);
#else
#define arch_clean_cache(line) ((void)(line))
#endif

/* frame-pointer.c, which may read the stack through the gate. */

/*
 * Adds the CFA and columns of a frame record to an initialised rule, or returns false if this
 * module keeps none that can be followed. The CFA counts from the frame pointer.
 */
INTERNAL bool arch_record_rule(const struct unspool_cursor *cursor, struct rule *rule);

/* That register on this processor, or zero if to read it might trap. */
#if UNSPOOL_ARCH_VECTOR_LENGTH && !defined(UNSPOOL_FOREIGN)
INTERNAL unspool_addr arch_vector_length(void);
#else
#define arch_vector_length() 0
#endif

/* Between DWARF numbers and columns. */

INLINE unsigned column_of(unspool_addr dwarf_number)
{
	unsigned column = UNSPOOL_GENERAL_REGS;

	if (USUALLY(dwarf_number < UNSPOOL_GENERAL_REGS))
		return (unsigned)dwarf_number;
	while (column < UNSPOOL_COLUMNS && arch_dwarf_number(column) != dwarf_number)
		column++;
	return column;
}

INLINE unsigned dwarf_number_of(unsigned column)
{
	return column < UNSPOOL_GENERAL_REGS ? column : arch_dwarf_number(column);
}

#endif
