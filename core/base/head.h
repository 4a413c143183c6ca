/* SPDX-License-Identifier: MIT */
/*
 * The head of a rule: all that it says about the CFA, the return address and the frame pointer.
 * A walk that wants only PCs needs no more, and this is what caches and lookup maps hold.
 *
 *	base + ra + 1 + above	the CFA
 *	base + ra		the return address
 *	base + ra - fp		the caller's frame pointer, unless fp is 0
 *	base			SP, or the frame pointer less drop
 *
 * The fields count words, but for ra, which is in bytes and needs no shift.
 */
#ifndef UNSPOOL_BASE_HEAD_H
#define UNSPOOL_BASE_HEAD_H

#include "rule.h"

typedef uint32_t head_t;

#define HEAD_FROM_SP 1U
#define HEAD_FROM_FP 2U

/* These have no base. */
#define HEAD_NONE      0U /* the rule is not this simple, or is not known */
#define HEAD_OUTERMOST 4U /* the return address is undefined */

/* Where each field is, and the mask of the bytes that it can stand for. */
#define HEAD_RA_BYTES	 (0xffffU & -WORD_SIZE)
#define HEAD_DROP_SHIFT	 16
#define HEAD_DROP_BYTES	 (3 * WORD_SIZE)
#define HEAD_ABOVE_SHIFT 18
#define HEAD_ABOVE_BYTES (HAS_LINK_REGISTER ? 1023 * WORD_SIZE : 0) /* none above a call's push */
#define HEAD_FP_SHIFT	 28
#define HEAD_FP_BYTES	 (15 * WORD_SIZE)

/* No CFA is further than this from its base. */
#define HEAD_REACH (HEAD_RA_BYTES + WORD_SIZE + HEAD_ABOVE_BYTES)

/* A field of words, such as FP, as bytes and from bytes. */
#define HEAD_GET(head, field)  (((head) >> HEAD_##field##_SHIFT) * WORD_SIZE & HEAD_##field##_BYTES)
#define HEAD_PUT(bytes, field) ((head_t)((bytes) / WORD_SIZE) << HEAD_##field##_SHIFT)

/* From the CFA's rule, and the offsets from it of two slots. @fp is @ra if it has no slot. */
INLINE head_t head_from(unsigned cfa_column, unspool_addr cfa, unspool_addr ra, unspool_addr fp)
{
	unspool_addr above = -ra - WORD_SIZE, below = ra - fp;
	head_t head = HEAD_FROM_SP;

	if (RARELY(cfa_column != COLUMN_SP)) {
		unspool_addr drop = (signed_addr)(cfa + fp) < 0 ? -(cfa + fp) : 0;

		if (cfa_column != COLUMN_FP || drop & ~HEAD_DROP_BYTES)
			return HEAD_NONE;
		head = HEAD_FROM_FP | HEAD_PUT(drop, DROP);
		cfa += drop;
	}
	if (RARELY((cfa + ra) & ~HEAD_RA_BYTES || above & ~HEAD_ABOVE_BYTES ||
		   below & ~HEAD_FP_BYTES))
		return HEAD_NONE;
	return head | (head_t)(cfa + ra) | HEAD_PUT(above, ABOVE) | HEAD_PUT(below, FP);
}

/* The head of a rule for a return address. */
INLINE head_t head_of(const struct rule *rule)
{
	const struct unspool_regs *caller = &rule->caller;
	unspool_addr ra, fp;

	if (caller->unsure || is_handlers_rule(rule))
		return HEAD_NONE;
	if (RARELY(!is_call_rule(rule) || caller->held & UNSPOOL_GLOBAL))
		return is_outermost_rule(rule) ? HEAD_OUTERMOST : HEAD_NONE;

	/* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): a call's rule has the column */
	fp = ra = caller->value[COLUMN_RETURN];
	if (has_column(caller, COLUMN_FP) || rule->flags & RULE_PARTIAL) {
		if (column_how(caller, COLUMN_FP) != HOW_OFFSET || caller->value[COLUMN_FP] == ra)
			return HEAD_NONE;
		fp = caller->value[COLUMN_FP];
	}
	return head_from(rule->cfa_column, rule->cfa_offset, ra, fp);
}

#endif
