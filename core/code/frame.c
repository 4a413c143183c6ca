// SPDX-License-Identifier: MIT
#include "frame.h"

/* x86 has one direct call, of five bytes. The others have one of four, and perhaps one of two. */
#define MAX_DIRECT_CALL (HAS_LINK_REGISTER ? 4 : 5)

INTERNAL bool could_return_to(const struct unspool_cursor *cursor, unspool_addr word)
{
	return arch_is_boundary(word) || is_return_address(cursor->space, word);
}

INTERNAL unspool_addr return_address_at(const struct unspool_cursor *cursor, unsigned n)
{
	unspool_addr slot = cursor->regs.value[COLUMN_SP] + n * WORD_SIZE, word;

	return gate_word(cursor, slot, &word) && could_return_to(cursor, word) ? word : 0;
}

INTERNAL int stub_words(const struct unspool_cursor *cursor, bool described)
{
	uint8_t code[2 * IDIOM_REACH];
	int words;

	read_around(cursor->space, cursor->regs.value[COLUMN_PC], code);
	words = arch_stub_words(code + IDIOM_REACH, described);
	return words >= 0 && return_address_at(cursor, (unsigned)words) ? words : -1;
}

INTERNAL bool is_compilers_rule(const struct rule *rule)
{
	unsigned column;

	if (rule->cfa_column >= UNSPOOL_GENERAL_REGS || rule->caller.interrupted ||
	    !((UNSPOOL_ARCH_FRAME_REGS | 1U << COLUMN_SP) >> rule->cfa_column & 1))
		return false;
	for_each_column(column, rule->caller.held) {
		enum how how = column_how(&rule->caller, column);

		if (column == COLUMN_SP ||
		    (how != HOW_OFFSET &&
		     (how != HOW_REGISTER || rule->caller.value[column] != column)))
			return false;
	}
	return true;
}

/* Takes down the frame of a path that has come to a call, as the table there says. */
static enum path_end leave_by_table(struct path *path, struct rule *rule)
{
	const struct unspool_space *space = path->cursor->space;
	const struct unspool_module *module = unspool_find_module(space, path->pc - 1);
	unspool_addr cfa;
	unsigned column;

	if (!module || source_rule(space, module, path->pc - 1, false, rule))
		return PATH_CALLS;
	if (!is_compilers_rule(rule) || !path_value(path, rule->cfa_column, &cfa))
		return PATH_LOST;
	cfa += rule->cfa_offset;
	if (column_how(&rule->caller, COLUMN_RETURN) == HOW_OFFSET &&
	    rule->cfa_column == COLUMN_SP && !rule->cfa_offset)
		return PATH_LOST;
	/* The call destroys the link register, but assembly may keep its value in another. */
	path->how[REG_RETURN] = HOW_LOST;
	if (HAS_LINK_REGISTER && rule->return_column < UNSPOOL_GENERAL_REGS)
		path_copy(path, REG_RETURN, rule->return_column);
	for_each_column(column, KEPT_REGS | column_bit(COLUMN_RETURN)) {
		unsigned reg = column == COLUMN_RETURN ? REG_RETURN : column;

		/* A function that never returns may change a register without saving it. */
		if (column_how(&rule->caller, column) == HOW_OFFSET)
			path_load(path, reg, cfa + rule->caller.value[column]);
		else if (reg != REG_RETURN && path->how[reg] != HOW_SAVED && !path_keeps(path, reg))
			path->how[reg] = HOW_LOST;
	}
	path->value[COLUMN_SP] = cfa;
	return path_has_return(path) ? PATH_RETURNS : PATH_LOST;
}

INTERNAL enum path_end finish_frame(struct path *path, struct rule *scratch)
{
	enum path_end end = path_follow(path, true);

	if (end == PATH_CALLS)
		end = path->how[COLUMN_SP] == HOW_VALUE ? PATH_TORN : leave_by_table(path, scratch);
	return end == PATH_RETURNS && (signed_addr)path_rise(path) < 0 ? PATH_LOST : end;
}

INTERNAL enum path_end read_ahead(struct path *path, const struct unspool_range *function,
				  struct rule *scratch)
{
	enum path_end outcome = PATH_LOST;

	for (unsigned attempt = 0; attempt < PATH_ATTEMPTS; attempt++) {
		path_start(path, 0);
		path->function.start = function->start;
		path->function.end = function->end;
		/* If no way on is found from a short callee, the table at its call has to do. */
		path->follows_outlined = attempt < PATH_ATTEMPTS / 2;
		outcome = finish_frame(path, scratch);
		if (outcome == PATH_RETURNS || outcome == PATH_CALLS)
			break;
	}
	return outcome;
}

INTERNAL void rule_from_return(const struct path *path, enum unspool_source source,
			       struct rule *rule)
{
	unsigned column;

	rule_init(rule, source);
	rule->cfa_offset = path_rise(path);
	for_each_column(column, KEPT_REGS | column_bit(COLUMN_RETURN)) {
		unsigned reg = column == COLUMN_RETURN ? REG_RETURN : column, how = path->how[reg];
		unspool_addr value = path->value[reg];

		if (how == HOW_SAVED)
			value -= path->value[COLUMN_SP];
		if (!path_keeps(path, reg))
			set_column(&rule->caller, column,
				   how == HOW_SAVED	 ? HOW_OFFSET
				   : how == HOW_REGISTER ? HOW_REGISTER
							 : HOW_LOST,
				   value);
	}
}

static unspool_addr call_target(struct path *path, unspool_addr back, unsigned link)
{
	const struct insn *insn = &path->insn;

	back = arch_code_address(path->cursor->space, back);
	for (unsigned size = MAX_DIRECT_CALL; size > 1; size -= HAS_LINK_REGISTER ? 2 : 4) {
		unspool_addr target;
		unsigned via;

		if (path_decode(path, back - size) != FLOW_CALL || insn->length != size ||
		    (UNSPOOL_ARCH_SECOND_LINK && insn->link != link))
			continue;
		target = insn->target;
		via = insn->via;
		if (via == REG_ZERO)
			return target;
		/* A far call has the upper part of its address in the instruction before. */
		if (UNSPOOL_ARCH_SECOND_LINK && path_decode(path, back - 2 * size) == FLOW_NEXT &&
		    insn->op_count == 1 && insn->ops->kind == OP_SET && insn->ops->reg == via &&
		    insn->ops->base == REG_ZERO && insn->ops->index == REG_ZERO)
			return target + (unspool_addr)insn->ops->imm;
	}
	return 0;
}

/* The call is in the instruction set of its return address, which need not be the path's. */
INTERNAL unspool_addr callee_before(struct path *path, unspool_addr back, unsigned link)
{
#if UNSPOOL_ARCH_STATUS_THUMB
	uint8_t own = path->variant;
	unspool_addr target;

	path->variant = variant_of(back);
	target = call_target(path, back, link);
	path->variant = own;
	return is_other_set(path, path->insn.interworks ? target : back)
		       ? 0
		       : arch_code_address(path->cursor->space, target);
#else
	return call_target(path, back, link);
#endif
}

INTERNAL bool reach_from(struct path *path, unspool_addr entry)
{
	path->has_prologue = false;
	for (unsigned attempt = 0; entry && attempt < 4 * PATH_ATTEMPTS; attempt++) {
		path_start(path, entry);
		if (path_follow(path, true) == PATH_ARRIVES)
			return true;
		if (!path->branched)
			break;
	}
	return false;
}

INTERNAL bool reach_from_callee(struct path *path, unsigned link)
{
	unspool_addr back;

	return gate_column(path->cursor, &path->cursor->regs, link, &back) &&
	       reach_from(path, callee_before(path, back, link));
}

INTERNAL void rule_from_entry(const struct path *path, unsigned link, struct rule *rule)
{
	unspool_addr depth = -path_rise(path);
	unsigned column;

	rule_at_entry(rule, UNSPOOL_SOURCE_CODE);
	rule->return_column = (uint8_t)link;
	/* A helper shares its caller's frame and registers, and may have taken that frame down. */
	if (path->how[COLUMN_SP] != HOW_STACK || (signed_addr)depth < 0) {
		rule->caller.unsure = true;
		return;
	}
	rule->cfa_offset += depth;
	for_each_column(column, link == COLUMN_RETURN ? KEPT_REGS : 0) {
		unsigned n = REG_COUNT;

		while (n - REG_COUNT < path->stores && !path_holds(path, n, column))
			n++;
		if (n - REG_COUNT < path->stores)
			set_column(&rule->caller, column, HOW_OFFSET,
				   path->slots[n - REG_COUNT] - path->value[COLUMN_SP] -
					   rule->cfa_offset);
		else if (!path_keeps(path, column))
			set_column(&rule->caller, column, HOW_LOST, 0);
	}
}
