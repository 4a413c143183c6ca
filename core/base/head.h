/* SPDX-License-Identifier: MIT */
/*
 * The head of a rule: all that it says about the CFA, the return address and the frame pointer.
 * A walk that wants only PCs needs no more, and this is what caches and lookup maps hold.
 */
#ifndef UNSPOOL_BASE_HEAD_H
#define UNSPOOL_BASE_HEAD_H

#include "rule.h"

enum head_kind {
	HEAD_NONE,	/* the rule is not this simple, or is not known */
	HEAD_OUTERMOST, /* the return address is undefined */
	HEAD_FROM_SP,
	HEAD_FROM_FP,
};

/* Offsets in bytes from SP or the frame pointer. All are whole words. */
struct head {
	int16_t cfa;
	int16_t ra;
	int16_t fp; /* the same as @ra if the frame pointer is not saved */
	uint16_t kind;
};

INLINE void copy_head(struct head *to, const struct head *from)
{
	to->cfa = from->cfa;
	to->ra = from->ra;
	to->fp = from->fp;
	to->kind = from->kind;
}

/* Makes the offset of a saved word count from the CFA's register. */
INLINE bool head_offset(const struct rule *rule, unspool_addr from_cfa, int16_t *offset)
{
	unspool_addr from_base = rule->cfa_offset + from_cfa;

	*offset = (int16_t)from_base;
	return (unspool_addr)*offset == from_base && !(from_base & (WORD_SIZE - 1));
}

INLINE bool head_slot(const struct rule *rule, unsigned column, int16_t *offset)
{
	return column_how(&rule->caller, column) == HOW_OFFSET &&
	       (signed_addr)rule->caller.value[column] < 0 &&
	       head_offset(rule, rule->caller.value[column], offset);
}

INLINE enum head_kind head_fill(const struct rule *rule, struct head *head)
{
	const struct unspool_regs *caller = &rule->caller;

	if (caller->unsure || is_handlers_rule(rule))
		return HEAD_NONE;
	if (column_how(caller, rule->return_column) == HOW_UNDEFINED)
		return HEAD_OUTERMOST;
	if (caller->interrupted || has_column(caller, COLUMN_SP) || rule->flags & RULE_SP_FLOOR ||
	    rule->return_column != COLUMN_RETURN || !head_offset(rule, 0, &head->cfa) ||
	    !head_slot(rule, COLUMN_RETURN, &head->ra))
		return HEAD_NONE;

	head->fp = head->ra;
	if (has_column(caller, COLUMN_FP) || rule->flags & RULE_PARTIAL)
		if (!head_slot(rule, COLUMN_FP, &head->fp) || head->fp == head->ra)
			return HEAD_NONE;
	if (rule->cfa_column == COLUMN_FP)
		return HEAD_FROM_FP;
	if (rule->cfa_column == COLUMN_SP && head->ra >= 0 && head->fp >= 0)
		return HEAD_FROM_SP;
	return HEAD_NONE;
}

/* The head of a rule for a return address. Heads that mean the same are the same bytes. */
INLINE void head_of(const struct rule *rule, struct head *head)
{
	head->kind = (uint16_t)head_fill(rule, head);
	if (head->kind < HEAD_FROM_SP)
		head->cfa = head->ra = head->fp = 0;
}

#endif
