// SPDX-License-Identifier: MIT
/*
 * Runs code on paper, from an interrupted PC to where its frame is plain to see. A function's
 * stack is the same whichever way it reaches an instruction, so any path will do, even one that
 * the program would never take.
 */
#include "../../core/walk/step.h"
#include "code.h"

#define PATH_TRIES 4
#define PATH_STEPS 96

#define PATH_KEPT (UNSPOOL_PRESERVED | 1U << UNSPOOL_REG_RA)

INTERNAL void rv_path_start(struct rv_path *path, const struct unspool_cursor *cursor,
			    unspool_addr pc)
{
	path->cursor = cursor;
	path->written.held = 0;
	path->pc = pc;
	path->end = path->first_jump = 0;
	path->saves = path->branched = false;
	path->start_sp = path->highest_sp = cursor_sp(cursor);
	set_column(&path->written, COLUMN_SP, HOW_VALUE, path->start_sp);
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

static enum rv_end path_jump(struct rv_path *path, const struct rv_insn *insn)
{
	bool is_plt = insn->rd == UNSPOOL_REG_T1 && insn->rs1 == UNSPOOL_REG_T3;
	bool returns = !insn->rd && insn->rs1 == UNSPOOL_REG_RA && !insn->imm;
	unspool_addr target;

	if (insn->rd == UNSPOOL_REG_RA) {
		for (unsigned reg = 0; reg < UNSPOOL_GENERAL_REGS; reg++)
			if (reg != COLUMN_SP && !(UNSPOOL_PRESERVED >> reg & 1))
				set_column(&path->written, reg, HOW_LOST, 0);
		return RV_CALLS;
	}
	if (is_plt || returns)
		return path_has_return(path) && path->written.value[COLUMN_SP] == path->highest_sp
			       ? RV_FRAMELESS
			       : RV_LOST;
	if (!path->branched && !path->first_jump)
		path->first_jump = insn->rs1 ? RV_ANYWHERE : insn->imm;
	if (!rv_path_value(path, insn->rs1, &target))
		return RV_LOST;
	set_column(&path->written, insn->rd, HOW_VALUE, path->pc);
	path->pc = target + insn->imm;
	return RV_GOES_ON;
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
	path->pc = insn.kind == RV_BRANCH && take_branch ? insn.imm : path->pc + insn.size;
	if (path->pc == path->end && insn.kind != RV_JUMP)
		return RV_LOST;
	switch (insn.kind) {
	case RV_UNKNOWN:
		return RV_LOST;
	case RV_JUMP:
		return path_jump(path, &insn);
	case RV_STORE:
		return path_store(path, &insn);
	case RV_BRANCH:
		path->branched = true;
		break;
	case RV_LOAD:
		if (insn.rs1 == COLUMN_SP && rv_path_value(path, COLUMN_SP, &a))
			how = HOW_SAVED;
		break;
	case RV_ADD:
	case RV_SUB:
	case RV_SHIFT:
		if (rv_path_value(path, insn.rs1, &a) && rv_path_value(path, insn.rs2, &b))
			how = HOW_VALUE;
		break;
	}
	a = insn.kind == RV_SHIFT ? a << insn.imm : a + insn.imm + (insn.kind == RV_SUB ? -b : b);
	set_column(&path->written, insn.rd, how, a);
	/* From any other register, it may be another task's. */
	if (insn.rd == COLUMN_SP &&
	    (how != HOW_VALUE || !(is_frame_base(insn.rs1) || is_frame_base(insn.rs2))))
		return RV_MOVES_SP;
	/* Subtracting is alloca, whose size may be nonsense on this path. */
	if (insn.rd == COLUMN_SP && insn.kind == RV_ADD && a > path->highest_sp)
		path->highest_sp = a;
	return RV_GOES_ON;
}

/* Branches are taken by the bits of a xorshift generator, which soon gets out of any loop. */
INTERNAL enum rv_end rv_path_find(struct rv_path *path, const struct unspool_cursor *cursor,
				  unspool_addr function_end, bool through_calls)
{
	uint32_t choices = 1;

	for (unsigned tries = 0; tries < PATH_TRIES; tries++) {
		enum rv_end end = RV_GOES_ON;

		rv_path_start(path, cursor, cursor_pc(cursor));
		path->end = function_end;
		for (unsigned steps = 0; steps < PATH_STEPS && end == RV_GOES_ON; steps++) {
			choices ^= choices << 13;
			choices ^= choices >> 17;
			choices ^= choices << 5;
			end = rv_path_step(path, choices & 1);
			if (end == RV_CALLS && through_calls)
				end = RV_GOES_ON;
		}
		if (end != RV_GOES_ON && end != RV_LOST)
			return end;
	}
	return RV_LOST;
}
