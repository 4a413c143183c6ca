// SPDX-License-Identifier: MIT
/* Rules for code that no table covers: assembly, linkers' stubs, and code with frame pointers. */
#include "code.h"
#include "frame.h"

/* A function pushes no more than its kept registers before it builds a frame record. */
#define MAX_KEPT_PUSHES	 5
#define MIN_REALIGNMENT	 (4 * WORD_SIZE)
#define MAX_VARIADIC_GAP (8 * WORD_SIZE)

/*
 * May a module declare frame pointers? Where calls push their return address, tables are exact and
 * stubs have idioms, so only such a module is worth the size of a decoder.
 */
#define READS_RECORDS \
	(HAS_FRAME_POINTERS && (SETS(frame_pointers) || WALKS_ANY_SPACE || HAS_OTHER_MODULES))

/* With no table to say so, these bytes may not be code at all, so the return address is checked. */
static bool rule_if_returned(const struct path *path, struct rule *rule)
{
	unspool_addr back;

	rule_from_return(path, UNSPOOL_SOURCE_CODE, rule);
	return path_value(path, REG_RETURN, &back) && could_return_to(path->cursor, back);
}

/*
 * Without a link register: is one of the first few words on the stack the return address of a call
 * that leads to the PC? Sets @seen if any could be a return address.
 */
static bool reach_from_stack(struct path *path, bool *seen)
{
	const struct unspool_cursor *cursor = path->cursor;
	unspool_addr fp = 0;

	gate_column(cursor, &cursor->regs, COLUMN_FP, &fp);
	for (unsigned n = 0;
	     n <= MAX_KEPT_PUSHES && cursor->regs.value[COLUMN_SP] + n * WORD_SIZE != fp; n++) {
		unspool_addr back = return_address_at(cursor, n);

		*seen |= back != 0;
		if (back && reach_from(path, callee_before(path, back, 0)) &&
		    path_rise(path) == -(n * WORD_SIZE))
			return true;
	}
	return false;
}

static bool record_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	rule_init(rule, UNSPOOL_SOURCE_FRAME_POINTER);
	rule->cfa_column = COLUMN_FP;
	rule->flags = RULE_PARTIAL | (UNSPOOL_ARCH_FLOATING_RECORD ? RULE_SP_FLOOR : 0);
	return arch_record_rule(cursor, rule);
}

/*
 * Where gcc realigns the stack, the record has a copy of the return address, and until it is whole
 * another frame register has the CFA.
 */
static void find_original_return(struct path *path, unspool_addr record)
{
	const struct unspool_cursor *cursor = path->cursor;
	unspool_addr aligned = record + 2 * WORD_SIZE, alignment = aligned & -aligned;
	unspool_addr cfa, copy, original;
	unsigned column;

	for_each_column(column, UNSPOOL_ARCH_FRAME_REGS & ~(1U << COLUMN_FP))
		if (alignment >= MIN_REALIGNMENT &&
		    gate_column(cursor, &cursor->regs, column, &cfa) &&
		    cfa - WORD_SIZE - aligned <= alignment &&
		    gate_word(cursor, cfa - WORD_SIZE, &original) &&
		    path_value(path, REG_RETURN, &copy) && copy == original)
			path->value[COLUMN_SP] = cfa;
}

/* Without a link register, a frame record is the return address and the word pushed after it. */
static bool rule_from_new_record(struct path *path, struct rule *rule)
{
	unspool_addr record = path->value[COLUMN_FP];

	path_load(path, COLUMN_FP, record);
	path_load(path, REG_RETURN, record + WORD_SIZE);
	path->value[COLUMN_SP] = path->value[REG_RETURN] + WORD_SIZE;
	if (path->how[REG_RETURN] != HOW_SAVED)
		return false;
	find_original_return(path, record);
	if (!rule_if_returned(path, rule))
		return false;
	rule->flags = RULE_PARTIAL;
	if (path_keeps(path, COLUMN_FP))
		set_column(&rule->caller, COLUMN_FP, HOW_REGISTER, COLUMN_FP);
	return true;
}

static bool rule_at_interrupt(struct path *path, struct rule *rule)
{
	const struct unspool_cursor *cursor = path->cursor;
	static const struct unspool_range no_bounds;
	bool has_records = READS_RECORDS && cursor->module->frame_pointers;
	bool keeps_fp, is_steady, seen = false;
	enum path_end end;

	if (UNSPOOL_ARCH_SECOND_LINK && reach_from_callee(path, UNSPOOL_ARCH_SECOND_LINK)) {
		rule_from_entry(path, UNSPOOL_ARCH_SECOND_LINK, rule);
		return true;
	}
	/* This comes first, since assembly may pop its return address and return further out. */
	if (!HAS_LINK_REGISTER && reach_from_stack(path, &seen)) {
		rule_from_entry(path, COLUMN_RETURN, rule);
		return true;
	}
	end = read_ahead(path, &no_bounds, rule);
	if (end == PATH_RETURNS) {
		bool is_checked = rule_if_returned(path, rule);

		rule->caller.unsure = !is_checked;
		return HAS_LINK_REGISTER || is_checked;
	}
	keeps_fp = path_keeps(path, COLUMN_FP);
	is_steady = end == PATH_STOPS && keeps_fp && !path_rise(path);

	/* A frame record is whole by the time of a call. */
	if (has_records && end == PATH_CALLS && keeps_fp)
		return record_rule(cursor, rule);
	if (!HAS_LINK_REGISTER && has_records && end == PATH_CALLS &&
	    path->how[COLUMN_FP] == HOW_STACK && rule_from_new_record(path, rule))
		return true;
	if (HAS_LINK_REGISTER && end < PATH_SWITCHES && reach_from_callee(path, COLUMN_RETURN)) {
		rule_from_entry(path, COLUMN_RETURN, rule);
		return true;
	}
	if (!has_records || !record_rule(cursor, rule))
		return false;
	/* A leaf's record may lack the return address. A guess from the link alone would keep it.
	 */
	if (column_how(&rule->caller, COLUMN_RETURN) != HOW_OFFSET) {
		rule->caller.unsure = true;
		return true;
	}
	/* A function with no record would have its return address near SP. */
	return is_steady && !seen && !HAS_LINK_REGISTER;
}

static NOINLINE bool rule_by_paths(const struct unspool_cursor *cursor, struct rule *rule)
{
	struct path path;

	path_init(&path, cursor);
	if (cursor->regs.interrupted && rule_at_interrupt(&path, rule))
		return true;
	for (unsigned attempt = 0; UNSPOOL_ARCH_READS_CALLERS && attempt < PATH_ATTEMPTS;
	     attempt++) {
		path_start(&path, 0);
		if (path_follow_past_calls(&path) == PATH_RETURNS &&
		    (signed_addr)path_rise(&path) >= 0 && rule_if_returned(&path, rule)) {
			rule->caller.unsure = true;
			return true;
		}
	}
	return false;
}

INTERNAL NOINLINE bool code_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	unspool_addr status;
	int words;

	/* A branch that lost these status bits faulted on arrival, so the code there has not run.
	 */
	if (UNSPOOL_ARCH_STATUS_RUNS &&
	    gate_column(cursor, &cursor->regs, COLUMN_STATUS, &status) &&
	    !(status & UNSPOOL_ARCH_STATUS_RUNS))
		return false;
	if (!has_column(&cursor->regs, COLUMN_SP))
		return false;
	words = HAS_LINK_REGISTER ? -1 : stub_words(cursor, false);
	if (words >= 0) {
		rule_at_entry(rule, UNSPOOL_SOURCE_CODE);
		rule->cfa_offset += (unsigned)words * WORD_SIZE;
		return true;
	}
	return (HAS_LINK_REGISTER || READS_RECORDS) && rule_by_paths(cursor, rule);
}

/* The epilogue shows the gap; or for a function that never returns, the prologue. */
INTERNAL bool code_record_gap(const struct unspool_cursor *cursor, unspool_addr fp,
			      unspool_addr back, unspool_addr *gap)
{
	struct path path;

	path_init(&path, cursor);
	for (unsigned attempt = 0; attempt < PATH_ATTEMPTS; attempt++) {
		path_start(&path, 0);
		if (path_follow_past_calls(&path) == PATH_RETURNS &&
		    path.how[REG_RETURN] == HOW_SAVED && path.value[REG_RETURN] == fp - WORD_SIZE) {
			*gap = path.value[COLUMN_SP] - fp;
			return true;
		}
	}
	back = callee_before(&path, back, COLUMN_RETURN);
	if (!back)
		return false;
	path_start(&path, back);
	path_follow(&path, false);
	*gap = cursor->regs.value[COLUMN_SP] - path.value[COLUMN_FP];
	return path.how[COLUMN_FP] == HOW_STACK && *gap <= MAX_VARIADIC_GAP;
}
