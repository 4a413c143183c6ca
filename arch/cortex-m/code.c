// SPDX-License-Identifier: MIT
/*
 * Rules from the code at an interrupted PC. Tables are exact at calls, but .ARM.exidx describes
 * nothing else, and DWARF from clang, or from gcc for Armv6-M, leaves out the epilogues. So the
 * model runs on to a return, which needs no table, or to a call, where the table can be believed.
 */
#include "../../core/source/source.h"
#include "model.h"
#include "thumb.h"

#define PATH_ATTEMPTS	  8
#define PATH_CALLS_PASSED 8
#define NO_GOAL		  THUMB_BIT
#define PATH_STEPS	  400
#define PROLOGUE_STEPS	  8
#define END_SEARCH_SIZE	  512

static uint32_t code_before(const struct unspool_space *space, unspool_addr pc)
{
	return (uint32_t)thumb_fetch(space, pc - 4) << 16 | thumb_fetch(space, pc - 2);
}

INTERNAL bool arch_follows_call(const struct unspool_space *space, unspool_addr pc)
{
	uint32_t op = code_before(space, pc);

	return IS(op, T_BLX) || IS(op, W_BL);
}

/* Follows one path, and stops before @goal if it comes to that. */
static enum outcome follow_path(struct model *m, unspool_addr goal)
{
	for (unsigned steps = 0; steps < PATH_STEPS; steps++) {
		unspool_addr sp = m->value[REG_SP];
		enum outcome outcome = thumb_step(m);

		if (outcome != PATH_GOES_ON || m->next == goal)
			return outcome;
		if (m->next == m->end && m->value[REG_SP] == sp)
			return PATH_ENDS;
	}
	return m->value[REG_SP] <= m->first_sp ? PATH_ENDS : PATH_LOST;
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

/* Does it say no more than a push would? Anything else was written by hand, with care. */
static bool is_plain_rule(const struct rule *rule)
{
	unsigned column;

	if (rule->cfa_column >= UNSPOOL_GENERAL_REGS || rule->caller.interrupted)
		return false;
	for_each_column(column, rule->caller.held) {
		enum how how = column_how(&rule->caller, column);

		if (how != HOW_OFFSET && how != HOW_REGISTER)
			return false;
	}
	return true;
}

static bool read_origin(const struct unspool_cursor *cursor, unspool_addr origin,
			unspool_addr *value)
{
	if (origin > ORIGIN_UNKNOWN)
		return gate_word(cursor, origin, value);
	return origin != ORIGIN_UNKNOWN && gate_column(cursor, &cursor->regs, origin, value);
}

/* Takes the model's frame down as the table says, using @rule for scratch. */
static bool leave_by_table(struct model *m, bool at_call, struct rule *rule)
{
	const struct unspool_space *space = m->cursor->space;
	const struct unspool_module *module = unspool_find_module(space, m->at);
	unspool_addr *value = rule->caller.value, cfa;
	unsigned column;

	if (!module || source_rule(space, module, m->at, !at_call, rule) || !is_plain_rule(rule))
		return false;
	if (at_call && !has_column(&rule->caller, rule->return_column))
		return false;
	cfa = m->value[rule->cfa_column] + rule->cfa_offset;
	for_each_column(column, rule->caller.held) {
		if (column_how(&rule->caller, column) == HOW_OFFSET)
			value[column] = model_slot_origin(m, cfa + value[column]);
		else
			value[column] =
				value[column] < REG_PC ? m->origin[value[column]] : ORIGIN_UNKNOWN;
	}
	for_each_column(column, rule->caller.held)
		if (column < REG_PC || column == rule->return_column)
			m->origin[column == rule->return_column ? REG_LR : column] = value[column];
	/* A function that realigns SP has put the old one somewhere. */
	if (has_column(&rule->caller, COLUMN_SP) && !read_origin(m->cursor, value[COLUMN_SP], &cfa))
		return false;
	model_set(m, REG_SP, cfa, 1U << rule->cfa_column);
	return true;
}

/* The rule for the interrupted PC, from a model whose frame has been taken down. */
static bool rule_from_model(const struct model *m, enum unspool_source source, struct rule *rule)
{
	unspool_addr cfa = m->value[REG_SP];

	if (!model_knows(m, REG_SP) || cfa < m->first_sp || m->origin[REG_LR] == ORIGIN_UNKNOWN)
		return false;
	rule_init(rule, source);
	rule->cfa_offset = cfa - m->first_sp;
	for (unsigned reg = UNSPOOL_REG_R4; reg <= REG_LR; reg++) {
		unspool_addr origin = m->origin[reg];

		if (origin == reg || reg == REG_IP || reg == REG_SP)
			continue;
		if (origin > ORIGIN_UNKNOWN)
			set_column(&rule->caller, reg, HOW_OFFSET, origin - cfa);
		else
			set_column(&rule->caller, reg,
				   origin == ORIGIN_UNKNOWN ? HOW_LOST : HOW_REGISTER, origin);
	}
	return true;
}

static bool holds_return_address(const struct unspool_cursor *cursor, unspool_addr origin)
{
	unspool_addr pc;

	if (!read_origin(cursor, origin, &pc))
		return false;
	return arch_is_boundary(pc) || arch_follows_call(cursor->space, pc & ~THUMB_BIT);
}

/* Goes on as if every call returned. One that does not may be followed by anything. */
static bool guess_ahead(struct model *m, const struct unspool_cursor *cursor, struct rule *rule)
{
	for (unsigned attempt = 0; attempt < PATH_ATTEMPTS; attempt++) {
		enum outcome outcome = PATH_CALLS;

		model_start(m, cursor, attempt);
		for (unsigned calls = 0; outcome == PATH_CALLS && calls < PATH_CALLS_PASSED;
		     calls++) {
			if (calls || !cursor->regs.interrupted) {
				m->known &= UNSPOOL_PRESERVED | 1U << REG_SP;
				m->origin[REG_LR] = ORIGIN_UNKNOWN;
			}
			outcome = follow_path(m, NO_GOAL);
		}
		if (outcome == PATH_RETURNS && rule_from_model(m, UNSPOOL_SOURCE_CODE, rule) &&
		    holds_return_address(cursor, m->origin[REG_LR]))
			return true;
	}
	return false;
}

/* Makes an exact @rule and returns PATH_RETURNS, or leaves @m at the end of the last path. */
static enum outcome read_ahead(struct model *m, const struct unspool_cursor *cursor,
			       enum unspool_source source, unspool_addr end, struct rule *rule)
{
	enum outcome outcome = PATH_LOST;

	for (unsigned attempt = 0; attempt < PATH_ATTEMPTS; attempt++) {
		model_start(m, cursor, attempt);
		m->end = end;
		outcome = follow_path(m, NO_GOAL);
		if (outcome == PATH_CALLS && leave_by_table(m, true, rule))
			outcome = PATH_RETURNS;
		if (outcome == PATH_RETURNS && rule_from_model(m, source, rule))
			return PATH_RETURNS;
	}
	return outcome == PATH_ENDS ? PATH_ENDS : PATH_LOST;
}

/* Does a path lead from @start to the interrupted PC, with no call and with SP as it was? */
static bool has_same_frame(struct model *m, const struct unspool_cursor *cursor, unspool_addr start)
{
	unspool_addr pc = cursor->regs.value[COLUMN_PC];

	for (unsigned attempt = 1; attempt <= 4 * PATH_ATTEMPTS; attempt++) {
		model_start(m, cursor, attempt);
		m->next = start;
		m->known = 1U << REG_SP;
		m->it = 0;
		if (start == pc || follow_path(m, pc) == PATH_GOES_ON)
			return model_knows(m, REG_SP) && m->value[REG_SP] == m->first_sp;
	}
	return false;
}

/*
 * A check at the top of a function may trap before any frame is built, in a block that is laid
 * out among those that have one. Then the call that LR follows leads straight there.
 */
static bool reached_without_frame(struct model *m, const struct unspool_cursor *cursor,
				  unspool_addr link)
{
	uint32_t call = code_before(cursor->space, link);

	return IS(call, W_BL) &&
	       has_same_frame(m, cursor, thumb_branch_target(link, call >> 16, call));
}

/* Is the frame built before the first branch, and so on every path? */
static bool opens_with_prologue(struct model *m, const struct unspool_cursor *cursor,
				unspool_addr entry)
{
	model_start(m, cursor, 0);
	m->next = entry;
	m->it = 0;
	for (unsigned steps = 0; steps < PROLOGUE_STEPS; steps++) {
		uint32_t op = code_before(cursor->space, m->next + 4), first = op >> 16;

		if (IS(first, T_B_IF) || IS(first, T_CBZ) || IS(first, T_IT) || IS(op, W_CONTROL) ||
		    IS(op, W_TABLE_BRANCH) || thumb_step(m) != PATH_GOES_ON)
			break;
		if (m->value[REG_SP] != m->first_sp)
			return true;
	}
	return false;
}

/*
 * Was the frame of @rule built at all? If not, LR is the return address. @entry is the start of
 * the function, or 0 if the table does not say.
 */
static void weigh_frame(struct model *m, unspool_addr entry, struct rule *rule)
{
	const struct unspool_cursor *cursor = m->cursor;
	unspool_addr lr, saved;
	bool has_lr = gate_column(cursor, &cursor->regs, REG_LR, &lr);
	bool is_saved = has_lr && m->origin[REG_LR] > ORIGIN_UNKNOWN &&
			gate_word(cursor, m->origin[REG_LR], &saved) && saved == lr;

	if (entry && opens_with_prologue(m, cursor, entry))
		return;
	if (entry && has_same_frame(m, cursor, entry)) {
		rule_at_entry(rule, UNSPOOL_SOURCE_CODE);
		return;
	}
	if (!has_lr) {
		rule->caller.unsure = true;
		return;
	}
	lr &= ~THUMB_BIT;
	if (reached_without_frame(m, cursor, lr)) {
		rule_at_entry(rule, UNSPOOL_SOURCE_CODE);
	} else if (is_saved ||
		   (arch_follows_call(cursor->space, lr) && has_same_frame(m, cursor, lr))) {
		/* The frame was whole at the prologue's end, or at this function's last call. */
		rule->caller.unsure = false;
	} else if (holds_return_address(cursor, REG_LR)) {
		rule->caller.unsure = true;
	}
}

/* With no path to a return or a call, the frame is either whole or was never built. */
static bool rule_at_dead_end(struct model *m, enum unspool_source source, struct rule *rule)
{
	unspool_addr entry;
	bool unsure;

	if (!leave_by_table(m, false, rule))
		return false;
	entry = function_of(rule).start;
	unsure = rule->caller.unsure;
	if (!rule_from_model(m, source, rule))
		return false;
	rule->caller.unsure = unsure;
	if (rule->cfa_offset)
		weigh_frame(m, entry, rule);
	return true;
}

/* A branch to an even address faults on arrival, so the code there has made no frame. */
static bool left_thumb_state(const struct unspool_cursor *cursor)
{
	unspool_addr xpsr;

	return gate_column(cursor, &cursor->regs, COLUMN_STATUS, &xpsr) && !(xpsr & XPSR_THUMB);
}

INTERNAL bool arch_code_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	struct model m;

	if (left_thumb_state(cursor))
		return false;
	if (cursor->regs.interrupted &&
	    read_ahead(&m, cursor, UNSPOOL_SOURCE_CODE, 0, rule) == PATH_RETURNS) {
		/* With no table to say so, these bytes may not be code at all. */
		rule->caller.unsure = !holds_return_address(cursor, m.origin[REG_LR]);
		return true;
	}
	if (!has_column(&cursor->regs, COLUMN_SP) || !guess_ahead(&m, cursor, rule))
		return false;
	rule->caller.unsure = true;
	return true;
}

static stop_t table_rule(const struct unspool_cursor *cursor, unspool_addr pc, struct rule *rule)
{
	return source_rule(cursor->space, cursor->module, pc, true, rule);
}

/*
 * For a table with no bounds: where its frame of @size stops. A packed table has none at the start
 * of the next function, and .ARM.exidx has that function's own. Uses @rule for scratch.
 */
static unspool_addr find_end(const struct unspool_cursor *cursor, unspool_addr size,
			     struct rule *rule)
{
	unspool_addr pc = cursor->regs.value[COLUMN_PC];

	for (unsigned offset = 2; offset <= END_SEARCH_SIZE; offset += 2)
		if (table_rule(cursor, pc + offset, rule) || !rule->cfa_offset ||
		    (rule->source == UNSPOOL_SOURCE_EXIDX && rule->cfa_offset != size))
			return pc + offset;
	return 0;
}

/* Is LR left over from a call that this function made? Then it is no way out. */
static bool has_stale_link(struct model *m, const struct unspool_cursor *cursor)
{
	unspool_addr lr;

	if (!gate_column(cursor, &cursor->regs, REG_LR, &lr))
		return false;
	lr &= ~THUMB_BIT;
	return arch_follows_call(cursor->space, lr) && has_same_frame(m, cursor, lr) &&
	       !reached_without_frame(m, cursor, lr);
}

INTERNAL void arch_review_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	enum unspool_source source = (enum unspool_source)rule->source;
	unspool_addr end = function_of(rule).end, size = rule->cfa_offset;
	bool saves_lr = has_column(&rule->caller, REG_LR);
	enum outcome outcome;
	struct model m;

	if (!is_plain_rule(rule) || (has_column(&rule->caller, COLUMN_SP) && !rule->caller.unsure))
		return;
	outcome = read_ahead(&m, cursor, source, end, rule);
	/* A path that leaves the table's frame standing may have run off after unreachable code. */
	if (outcome == PATH_RETURNS && !end && rule->cfa_offset < size &&
	    m.origin[REG_LR] == REG_LR)
		outcome = read_ahead(&m, cursor, source, find_end(cursor, size, rule), rule);
	if (outcome == PATH_RETURNS && saves_lr && m.origin[REG_LR] == REG_LR &&
	    rule->cfa_offset < size && has_stale_link(&m, cursor))
		outcome = PATH_LOST;
	if (outcome == PATH_RETURNS || (outcome == PATH_ENDS && rule_at_dead_end(&m, source, rule)))
		return;
	/* The search has used the rule for scratch. */
	table_rule(cursor, cursor->regs.value[COLUMN_PC], rule);
	/* With no frame, it does not matter whether a jump is a tail call. */
	rule->caller.unsure |=
		rule->cfa_offset || rule->caller.held || m.value[REG_SP] != m.first_sp;
}
