// SPDX-License-Identifier: MIT
/*
 * Runs code on paper, from an interrupted PC to where its frame is plain to see. A function's
 * stack is the same whichever way it reaches an instruction, so any path will do, even one that
 * the program would never take.
 */
#include "../../core/walk/gate.h"
#include "code.h"

#define PATH_TRIES 4
#define PATH_STEPS 96

#define PATH_KEPT (UNSPOOL_PRESERVED | 1U << UNSPOOL_REG_RA)

INTERNAL bool rv_path_start(struct rv_path *path, const struct unspool_cursor *cursor,
			    unspool_addr pc)
{
	path->cursor = cursor;
	path->written.held = 0;
	path->pc = pc;
	path->saves = false;
	if (!rv_path_value(path, COLUMN_SP, &path->start_sp))
		return false;
	path->highest_sp = path->start_sp;
	set_column(&path->written, COLUMN_SP, HOW_VALUE, path->start_sp);
	return true;
}

INTERNAL bool rv_path_value(const struct rv_path *path, unsigned reg, unspool_addr *value)
{
	*value = 0;
	if (!reg)
		return true;
	if (!has_column(&path->written, reg))
		return gate_column(path->cursor, &path->cursor->regs, reg, value);
	*value = path->written.value[reg];
	return path->written.how[reg] == HOW_VALUE;
}

/* Is ra as it was at the start, or just as it was saved? */
static bool path_has_return(const struct rv_path *path)
{
	return !has_column(&path->written, UNSPOOL_REG_RA) ||
	       path->written.how[UNSPOOL_REG_RA] == HOW_SAVED;
}

static enum rv_end path_frameless(const struct rv_path *path)
{
	return path_has_return(path) ? RV_FRAMELESS : RV_LOST;
}

/* A jump that can only leave the function, which must have given back all of its stack. */
static enum rv_end path_leave(const struct rv_path *path)
{
	return path->written.value[COLUMN_SP] == path->highest_sp ? path_frameless(path) : RV_LOST;
}

static enum rv_end path_jump(struct rv_path *path, const struct rv_insn *insn)
{
	bool is_plt = insn->rd == UNSPOOL_REG_T1 && insn->rs1 == UNSPOOL_REG_T3;
	bool is_direct = !insn->rs1 || column_how(&path->written, insn->rs1) == HOW_VALUE;

	if (insn->rd == UNSPOOL_REG_RA)
		return RV_CALLS;
	if (is_plt || (!insn->rd && insn->rs1 == UNSPOOL_REG_RA))
		return path_leave(path);
	if (is_direct) {
		unspool_addr next = path->pc;

		rv_path_value(path, insn->rs1, &path->pc);
		path->pc += insn->imm;
		set_column(&path->written, insn->rd, HOW_VALUE, next);
		return RV_GOES_ON;
	}
	/* It is a switch or a tail call, and only the latter comes after an epilogue. */
	return path->highest_sp != path->start_sp ? path_leave(path) : RV_LOST;
}

static enum rv_end path_store(struct rv_path *path, const struct rv_insn *insn)
{
	unspool_addr slot = path->written.value[COLUMN_SP] + insn->imm;

	if (insn->rs1 != COLUMN_SP || !(PATH_KEPT >> insn->rs2 & 1))
		return RV_GOES_ON;
	/* A prologue saves ra in the first stack space that it takes. */
	if (insn->rs2 == UNSPOOL_REG_RA && slot < path->highest_sp && path_has_return(path))
		return RV_FRAMELESS;
	if (slot >= path->highest_sp && !has_column(&path->written, insn->rs2))
		path->saves = true;
	return RV_GOES_ON;
}

INTERNAL enum rv_end rv_path_step(struct rv_path *path, bool take_branch)
{
	enum how how = HOW_LOST;
	struct rv_insn insn;
	unspool_addr a = 0, b = 0;

	rv_decode(path->cursor->space, path->pc, &insn);
	path->pc += insn.size;
	switch (insn.kind) {
	case RV_UNKNOWN:
		return RV_LOST;
	case RV_JUMP:
		return path_jump(path, &insn);
	case RV_STORE:
		return path_store(path, &insn);
	case RV_BRANCH:
		if (take_branch)
			path->pc = insn.imm;
		break;
	case RV_LOAD:
		if (insn.rs1 == COLUMN_SP && rv_path_value(path, COLUMN_SP, &a))
			how = HOW_SAVED;
		break;
	case RV_ADD:
	case RV_SUB:
		if (rv_path_value(path, insn.rs1, &a) && rv_path_value(path, insn.rs2, &b))
			how = HOW_VALUE;
		break;
	}
	a += insn.imm + (insn.kind == RV_SUB ? -b : b);
	set_column(&path->written, insn.rd, how, a);
	if (insn.rd == COLUMN_SP && how != HOW_VALUE)
		return RV_LOST;
	if (insn.rd == COLUMN_SP && a > path->highest_sp)
		path->highest_sp = a;
	return RV_GOES_ON;
}

/* Branches are taken by the bits of a xorshift generator, which soon gets out of any loop. */
INTERNAL enum rv_end rv_path_find(struct rv_path *path, const struct unspool_cursor *cursor)
{
	uint32_t choices = 1;

	for (unsigned tries = 0; tries < PATH_TRIES; tries++) {
		enum rv_end end = RV_GOES_ON;

		if (!rv_path_start(path, cursor, cursor->regs.value[COLUMN_PC]))
			break;
		for (unsigned steps = 0; steps < PATH_STEPS && end == RV_GOES_ON; steps++) {
			choices ^= choices << 13;
			choices ^= choices >> 17;
			choices ^= choices << 5;
			end = rv_path_step(path, choices & 1);
		}
		if (end == RV_FRAMELESS || end == RV_CALLS)
			return end;
	}
	return RV_LOST;
}
