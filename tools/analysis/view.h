/* SPDX-License-Identifier: MIT */
/* Where a state has the caller's registers, and whether a rule says the same. */
#ifndef TOOLS_ANALYSIS_VIEW_H
#define TOOLS_ANALYSIS_VIEW_H

#include "trace.h"

enum truth {
	IS_FALSE,
	IS_TRUE,
	IS_BEYOND_US
};

/* A state, as the caller's frame would find it. */
struct view {
	const struct trace *trace;
	const struct program *program;
	const struct state *state;
	uint64_t lost;
	bool calling;
};

/* @stated may be NULL. */
struct view view_of(const struct trace *trace, const struct state *state, uint64_t lost,
		    const struct unwind_rule *stated);

const struct value *view_value(const struct view *view, uint64_t reg);
bool is_live(const struct view *view, unsigned column);

enum truth check_cfa(const struct view *view, const struct unwind_rule *rule);

/* Does @place, as the rule of column @own, give the entry value of @column? */
enum truth check_place(const struct view *view, const struct place *place, unsigned own,
		       unsigned column);

/* Sets @wrong to the columns that fail, with SP's for the CFA. False if the rule is beyond us. */
bool check_rule(const struct view *view, const struct unwind_rule *rule, uint64_t *wrong);

bool find_cfa(const struct view *view, struct unwind_rule *rule);
bool find_place(const struct view *view, unsigned column, struct place *place);

/* Such rules are written on purpose, and speak of more than a call. */
bool is_deliberate(const struct program *program, const struct unwind_rule *rule);

#endif
