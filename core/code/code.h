/* SPDX-License-Identifier: MIT */
/* Rules that come from reading instructions. Each may use @rule for scratch before it fails. */
#ifndef UNSPOOL_CODE_CODE_H
#define UNSPOOL_CODE_CODE_H

#include "../base/rule.h"

#if HAS_CODE_CHECKS
/*
 * Makes a rule for a PC that no table covers. Unless the PC was interrupted, the rule is a guess,
 * and needs UNSPOOL_ARCH_READS_CALLERS.
 */
INTERNAL bool code_rule(const struct unspool_cursor *cursor, struct rule *rule);

/*
 * Holds a table's rule for an interrupted PC against the code. It may replace the rule or make it
 * unsure, or make an unsure one sure.
 */
INTERNAL void code_review_rule(const struct unspool_cursor *cursor, struct rule *rule);

/* How far above its frame pointer @fp the caller's SP is, for a function that returns to @back. */
INTERNAL bool code_record_gap(const struct unspool_cursor *cursor, unspool_addr fp,
			      unspool_addr back, unspool_addr *gap);
#else
#define code_rule(cursor, rule)		       false
#define code_review_rule(cursor, rule)	       ((void)(cursor))
#define code_record_gap(cursor, fp, back, gap) false
#endif

#endif
