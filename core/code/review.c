// SPDX-License-Identifier: MIT
/*
 * Tables are exact at calls. But .ARM.exidx describes nothing else, and compilers often describe a
 * prologue late and an epilogue not at all, so that a frame seems to last through the blocks that
 * lie after them. The rule for an interrupted PC is therefore worked out again from the code.
 */
#include "code.h"
#include "frame.h"

#define END_SEARCH_SIZE 512

static bool table_rule(const struct unspool_cursor *cursor, unspool_addr pc, struct rule *rule)
{
	return !source_rule(cursor->space, cursor->module, pc, true, rule);
}

/* Empty if the table does not say. */
static struct unspool_range function_of(const struct rule *rule)
{
#if UNSPOOL_ARCH_FUNCTION_RANGE
	return rule->function;
#else
	(void)rule;
	return (struct unspool_range){ 0, 0 };
#endif
}

static bool has_no_frame(const struct rule *rule)
{
	return rule->cfa_column == COLUMN_SP && !rule->cfa_offset;
}

/* The CFA that @rule gives for the cursor's registers, if SP were @depth higher. */
static unspool_addr stated_cfa(const struct unspool_cursor *cursor, const struct rule *rule,
			       unspool_addr depth)
{
	unspool_addr base = 0;

	gate_column(cursor, &cursor->regs, rule->cfa_column, &base);
	return base + rule->cfa_offset + (rule->cfa_column == COLUMN_SP ? depth : 0);
}

/*
 * Outlined code is called from anywhere, even from where the caller's table is false. Is the PC in
 * the straight run that ends such code, and is that table's CFA not the one that the caller uses?
 */
static bool is_caller_misdescribed(struct path *path, struct rule *scratch)
{
	const struct unspool_cursor *cursor = path->cursor;
	bool is_helper =
		UNSPOOL_ARCH_SECOND_LINK && reach_from_callee(path, UNSPOOL_ARCH_SECOND_LINK);
	unspool_addr depth = is_helper ? -path_rise(path) : 0, back, cfa;

	path_start(path, 0);
	if (path_follow(path, false) != PATH_RETURNS || path->how[REG_RETURN] != HOW_REGISTER ||
	    !path_value(path, REG_RETURN, &back) || is_other_set(path, back))
		return false;
	path->pc = arch_code_address(cursor->space, back);
	if (!table_rule(cursor, path->pc - 1, scratch) || !is_compilers_rule(scratch))
		return false;
	if (is_helper)
		cfa = stated_cfa(cursor, scratch, depth);
	else if (path_value(path, scratch->cfa_column, &cfa))
		cfa += scratch->cfa_offset;
	/* The call may be the last instruction, if it was not expected to return. */
	path->function.end = function_of(scratch).end;
	return path->function.end && path->pc != path->function.end &&
	       finish_frame(path, scratch) == PATH_RETURNS && path->value[COLUMN_SP] != cfa;
}

/*
 * For a table with no bounds: where its frame of @size stops. A packed table has none at the start
 * of the next function, and .ARM.exidx has that function's own.
 */
static unspool_addr find_end(const struct unspool_cursor *cursor, unspool_addr size,
			     struct rule *scratch)
{
	unspool_addr pc = cursor->regs.value[COLUMN_PC];

	for (unsigned offset = 2; offset <= END_SEARCH_SIZE; offset += 2)
		if (!table_rule(cursor, pc + offset, scratch) || has_no_frame(scratch) ||
		    (scratch->source == UNSPOOL_SOURCE_EXIDX && scratch->cfa_offset != size))
			return pc + offset;
	return 0;
}

/* Is the link register left over from a call that this function made to another? */
static bool has_own_link(struct path *path, const struct unspool_range *function)
{
	const struct unspool_cursor *cursor = path->cursor;
	unspool_addr pointer, link;

	if (!gate_column(cursor, &cursor->regs, COLUMN_RETURN, &pointer) ||
	    is_other_set(path, pointer))
		return false;
	link = arch_code_address(cursor->space, pointer);
	if (HAS_BOUNDS(function))
		return range_holds(function, link - 1) &&
		       callee_before(path, pointer, COLUMN_RETURN) != function->start;
	return could_return_to(cursor, link) && !reach_from_callee(path, COLUMN_RETURN) &&
	       reach_from(path, link) && !path_rise(path);
}

/*
 * Without the frame of @rule, the link register would be the return address. So it vouches for the
 * frame if it is no return address, or is the function's own, or is what the frame has saved.
 */
static bool link_vouches(struct path *path, const struct rule *rule)
{
	const struct unspool_cursor *cursor = path->cursor;
	struct unspool_range function = function_of(rule);
	unspool_addr link, saved;

	if (!gate_column(cursor, &cursor->regs, COLUMN_RETURN, &link) ||
	    column_how(&rule->caller, COLUMN_RETURN) != HOW_OFFSET)
		return !UNSPOOL_ARCH_FALSE_EPILOGUES;
	return !could_return_to(cursor, link) || has_own_link(path, &function) ||
	       (gate_word(cursor, stated_cfa(cursor, rule, 0) + rule->caller.value[COLUMN_RETURN],
			  &saved) &&
		arch_code_address(cursor->space, saved) == arch_code_address(cursor->space, link));
}

/* No path returns. @rule is the table's, and its frame is either whole or not there at all. */
static void weigh_frame(struct path *path, enum path_end end, struct rule *rule)
{
	struct unspool_range function = function_of(rule);
	bool in_body =
		end == PATH_STOPS && !path_rise(path) && range_holds(&function, path->pc - 1);
	bool reached = reach_from(path, function.start), has_prologue = path->has_prologue;

	if (reached || reach_from_callee(path, COLUMN_RETURN)) {
		/* If SP has been lost, or may have moved in a loop, the table counts from
		 * elsewhere. */
		if (rule->caller.unsure ||
		    (path->how[COLUMN_SP] == HOW_STACK &&
		     (rule->cfa_column == COLUMN_SP || path->how[rule->cfa_column] != HOW_STACK)))
			rule_from_entry(path, COLUMN_RETURN, rule);
	} else if (has_no_frame(rule)) {
		/* clang may move a prologue out of line, and lose the size of the frame with it. */
		rule->caller.unsure |= rule->return_column == COLUMN_RETURN &&
				       (column_how(&rule->caller, COLUMN_RETURN) == HOW_OFFSET ||
					has_own_link(path, &function));
	} else if ((in_body && has_prologue) || link_vouches(path, rule)) {
		if (end == PATH_STOPS)
			rule->caller.unsure = false;
		if (UNSPOOL_ARCH_FALSE_EPILOGUES && path->cursor->module->execute_only)
			rule->caller.unsure = true;
	} else {
		if (HAS_BOUNDS(&function) && end != PATH_STOPS)
			rule_at_entry(rule, UNSPOOL_SOURCE_LINK);
		rule->caller.unsure = true;
	}
}

/* Does @path return by the link register, and leave a frame that reaches up to @cfa standing? */
static bool skips_frame(const struct path *path, unspool_addr cfa)
{
	return path->how[REG_RETURN] == HOW_REGISTER && path->value[COLUMN_SP] < cfa;
}

/* A switch loads every kept register, so those that are not loaded on @path have been already. */
static void forget_loaded_registers(const struct path *path, struct rule *rule)
{
	unsigned column;

	for_each_column(column, KEPT_REGS & UNSPOOL_PRESERVED)
		if (path_keeps(path, column))
			set_column(&rule->caller, column, HOW_LOST, 0);
}

/* What the table said, before its rule was used for scratch. */
struct stated {
	struct unspool_range function;
	unspool_addr cfa, cfa_offset;
	enum unspool_source source;
};

static void replace_rule(struct path *path, const struct stated *stated, struct rule *rule)
{
	const struct unspool_cursor *cursor = path->cursor;
	const struct unspool_range *function = &stated->function;
	enum path_end end = read_ahead(path, function, rule);
	bool ran_off = false;

	/* The block may truly have no frame, or the path may have run off after unreachable code.
	 */
	if (end == PATH_RETURNS && skips_frame(path, stated->cfa) && !HAS_BOUNDS(function)) {
		struct unspool_range rest;

		rest.start = rest.end = find_end(cursor, stated->cfa_offset, rule);
		end = read_ahead(path, &rest, rule);
	}
	if (end == PATH_RETURNS) {
		rule_from_return(path, stated->source, rule);
		ran_off = skips_frame(path, stated->cfa) &&
			  !has_column(&rule->caller, COLUMN_RETURN) && has_own_link(path, function);
		if (!ran_off)
			return;
	}
	table_rule(cursor, cursor->regs.value[COLUMN_PC], rule);
	if (ran_off || (end == PATH_TORN && !has_column(&rule->caller, rule->return_column)))
		rule->caller.unsure = true;
	else if (end == PATH_SWITCHES && !rule->caller.held)
		forget_loaded_registers(path, rule);
	else if (end != PATH_TORN && end != PATH_SWITCHES)
		weigh_frame(path, end, rule);
}

static NOINLINE void review_by_paths(const struct unspool_cursor *cursor, struct rule *rule)
{
	const struct stated stated = { function_of(rule), stated_cfa(cursor, rule, 0),
				       rule->cfa_offset, (enum unspool_source)rule->source };
	struct path path;
	bool is_doubtful;

	path_init(&path, cursor);
	is_doubtful = is_caller_misdescribed(&path, rule);
	if (UNSPOOL_ARCH_SECOND_LINK && reach_from_callee(&path, UNSPOOL_ARCH_SECOND_LINK))
		rule_from_entry(&path, UNSPOOL_ARCH_SECOND_LINK, rule);
	else
		replace_rule(&path, &stated, rule);
	rule->caller.unsure |= is_doubtful;
}

INTERNAL NOINLINE void code_review_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	/* Where a call pushes its return address, compilers describe all but a few stubs. */
	if (!HAS_LINK_REGISTER && rule->cfa_column == COLUMN_SP && rule->cfa_offset == WORD_SIZE &&
	    stub_words(cursor, true) == 1)
		rule->cfa_offset += WORD_SIZE;
	if (HAS_LINK_REGISTER && is_compilers_rule(rule))
		review_by_paths(cursor, rule);
}
