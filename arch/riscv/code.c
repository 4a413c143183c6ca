// SPDX-License-Identifier: MIT
/* Rules from RISC-V instructions, for what tables leave out or get wrong. */
#include "../../core/source/source.h"
#include "../../core/walk/step.h"
#include "code.h"

/* Enough for the longest __riscv_save routine and a large frame after it. */
#define PROLOGUE_STEPS 28

#define END_SEARCH_SIZE 512

#define MAX_VARIADIC_GAP (8 * WORD_SIZE) /* a0 to a7 */

/* Decodes the jump that ends at @pc, if there is one that links to @link. */
static bool find_call(const struct unspool_space *space, unspool_addr pc, unsigned link,
		      struct rv_insn *insn)
{
	for (unsigned size = 2; size <= 4; size += 2) {
		rv_decode(space, pc - size, insn);
		if (insn->kind == RV_JUMP && insn->size == size && insn->rd == link)
			return true;
	}
	return false;
}

INTERNAL bool arch_follows_call(const struct unspool_space *space, unspool_addr pc)
{
	struct rv_insn insn;

	return find_call(space, pc, UNSPOOL_REG_RA, &insn) ||
	       find_call(space, pc, UNSPOOL_REG_T0, &insn);
}

/* Starts @path at the call that returns to @back, or at the AUIPC that is its first half. */
static bool start_at_call(struct rv_path *path, const struct unspool_cursor *cursor,
			  unspool_addr back, unsigned link)
{
	struct rv_insn call, upper;

	if (!find_call(cursor->space, back, link, &call))
		return false;
	if (call.rs1) {
		rv_decode(cursor->space, back - call.size - 4, &upper);
		if (upper.kind != RV_ADD || upper.size != 4 || upper.rd != call.rs1 || upper.rs1 ||
		    upper.rs2)
			return false;
		call.imm += upper.imm;
	}
	rv_path_start(path, cursor, call.imm);
	set_column(&path->written, link, HOW_VALUE, back);
	return true;
}

/*
 * -msave-restore's prologues and outlined code are called through t0, and leave ra alone. They
 * have no branches, so the way from the call to the PC shows how far SP has moved. With @beyond
 * that way may go on into the caller, where clang is late to describe it.
 */
static bool millicode_rule(struct rv_path *path, const struct unspool_cursor *cursor, bool beyond,
			   struct rule *rule)
{
	unsigned link = UNSPOOL_REG_T0;
	unspool_addr back;

	if (!gate_column(cursor, &cursor->regs, link, &back) ||
	    !start_at_call(path, cursor, back, link))
		return false;
	for (unsigned n = 0; n < PROLOGUE_STEPS && !path->branched; n++) {
		enum rv_end end;

		if (path->pc == back)
			link = UNSPOOL_REG_RA;
		if (link == UNSPOOL_REG_RA && !beyond)
			break;
		if (path->pc == cursor_pc(cursor)) {
			rule_init(rule, UNSPOOL_SOURCE_CODE);
			rule->cfa_offset = path->start_sp - path->written.value[COLUMN_SP];
			rule->return_column = (uint8_t)link;
			return true;
		}
		end = rv_path_step(path, false);
		if (end > RV_FRAMELESS)
			break;
	}
	return false;
}

/* The epilogue shows it; or for a function that never returns, the prologue. */
INTERNAL bool rv_record_gap(const struct unspool_cursor *cursor, unspool_addr fp, unspool_addr back,
			    unspool_addr *gap)
{
	struct rv_path path;

	if (rv_path_find(&path, cursor, 0, true) == RV_FRAMELESS &&
	    column_how(&path.written, COLUMN_RETURN) == HOW_SAVED &&
	    path.written.value[COLUMN_RETURN] == fp - WORD_SIZE) {
		*gap = path.highest_sp - fp;
		return true;
	}
	if (!start_at_call(&path, cursor, back, UNSPOOL_REG_RA))
		return false;
	for (unsigned n = 0; n < PROLOGUE_STEPS && !path.branched; n++) {
		if (rv_path_step(&path, false) >= RV_MOVES_SP)
			break;
		if (column_how(&path.written, COLUMN_FP) == HOW_VALUE) {
			*gap = path.start_sp - path.written.value[COLUMN_FP];
			return *gap <= MAX_VARIADIC_GAP;
		}
	}
	return false;
}

/* The rule that undoes what is left of the frame, just as the path did. */
static void path_rule(const struct rv_path *path, struct rule *rule)
{
	unsigned reg;

	rule_init(rule, UNSPOOL_SOURCE_CODE);
	rule->cfa_offset = path->highest_sp - path->start_sp;
	for_each_column(reg, path->written.held & (UNSPOOL_PRESERVED | column_bit(COLUMN_RETURN))) {
		unspool_addr slot = path->written.value[reg];

		/* What is loaded from below the first SP was also saved on the way. */
		if (path->written.how[reg] != HOW_SAVED)
			set_column(&rule->caller, reg, HOW_LOST, 0);
		else if (slot >= path->start_sp)
			rule_save(rule, reg, (signed_addr)(slot - path->highest_sp));
	}
}

INTERNAL bool arch_code_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	struct rv_path path;
	enum rv_end end;

	if (millicode_rule(&path, cursor, false, rule))
		return true;
	end = rv_path_find(&path, cursor, 0, false);
	if (end == RV_FRAMELESS && !path.saves) {
		path_rule(&path, rule);
		return true;
	}
	if (!cursor->module->frame_pointers || !frame_record_rule(cursor, rule))
		return false;
	/* A guess from ra alone would leave a leaf's s0 in place. */
	if (column_how(&rule->caller, COLUMN_RETURN) != HOW_OFFSET)
		return true;
	if (end != RV_CALLS || has_column(&path.written, COLUMN_FP))
		return false;

	/* The record is whole by the time of a call, and this path has no prologue left. */
	rule->caller.unsure = false;
	return arch_record_rule(cursor, rule);
}

/* Is the frame built before the first branch, and so on every path? */
static bool opens_with_prologue(struct rv_path *path, const struct unspool_range *function)
{
	if (!function->end)
		return false;
	rv_path_start(path, path->cursor, function->start);
	for (unsigned n = 0; n < PROLOGUE_STEPS && !path->branched; n++) {
		if (rv_path_step(path, false) != RV_GOES_ON)
			break;
		if (path->written.value[COLUMN_SP] != path->start_sp)
			return true;
	}
	return false;
}

/*
 * No path tells whether the table's frame is really there, as at a trap or in an endless loop.
 * Without that frame ra would be the return address, so any other value in ra vouches for it.
 */
static void weigh_frame(struct rv_path *path, unspool_addr cfa, struct rule *rule)
{
	const struct unspool_cursor *cursor = path->cursor;
	bool in_tail = path->first_jump && !range_holds(&rule->function, path->first_jump);
	unspool_addr ra, saved;

	if (!in_tail && opens_with_prologue(path, &rule->function))
		return;
	if (column_how(&rule->caller, COLUMN_RETURN) != HOW_OFFSET ||
	    !gate_column(cursor, &cursor->regs, COLUMN_RETURN, &ra)) {
		rule->caller.unsure = true;
	} else if (range_holds(&rule->function, ra - 1)) {
		rule->caller.unsure = start_at_call(path, cursor, ra, UNSPOOL_REG_RA) &&
				      path->pc == rule->function.start;
	} else if (!(gate_word(cursor, cfa + rule->caller.value[COLUMN_RETURN], &saved) &&
		     saved == ra) &&
		   (cursor->module->execute_only || arch_follows_call(cursor->space, ra))) {
		if (rule->function.end)
			rule_at_entry(rule, UNSPOOL_SOURCE_LINK);
		rule->caller.unsure = true;
	}
}

/* Assembly that does more than a compiler would was described on purpose. */
static bool is_compiled(const struct rule *rule)
{
	return is_frame_base(rule->cfa_column) && !has_column(&rule->caller, COLUMN_SP) &&
	       !rule->caller.unsure &&
	       (!has_column(&rule->caller, COLUMN_RETURN) ||
		rule->caller.how[COLUMN_RETURN] == HOW_OFFSET);
}

/*
 * For a table with no bounds: where its frame stops, as it does at the start of the next function.
 * Uses @rule for scratch, and puts it back.
 */
static unspool_addr find_end(const struct unspool_cursor *cursor, struct rule *rule)
{
	unspool_addr pc = cursor_pc(cursor), offset = 2;

	while (offset <= END_SEARCH_SIZE &&
	       !source_rule(cursor->space, cursor->module, pc + offset, true, rule) &&
	       (rule->cfa_column != COLUMN_SP || rule->cfa_offset))
		offset += 2;
	source_rule(cursor->space, cursor->module, pc, true, rule);
	return offset <= END_SEARCH_SIZE ? pc + offset : 0;
}

/* Is ra left over from this function's call to another? Then it is no way out. */
static bool has_stale_link(struct rv_path *path, const struct unspool_cursor *cursor,
			   const struct unspool_range *function)
{
	unspool_addr ra;

	return gate_column(cursor, &cursor->regs, COLUMN_RETURN, &ra) &&
	       range_holds(function, ra - 1) && start_at_call(path, cursor, ra, UNSPOOL_REG_RA) &&
	       path->pc != function->start;
}

/* A path that leaves without freeing any stack may have run off after unreachable code. */
static bool may_have_run_off(const struct rv_path *path, enum rv_end end, unspool_addr cfa)
{
	return end == RV_FRAMELESS && path->highest_sp == path->start_sp && cfa != path->start_sp;
}

/*
 * clang 19 describes a prologue and nothing else, so its frame seems to last through each
 * epilogue, and through blocks that run before the prologue but lie after it. With -msave-restore
 * gcc and libgcc are wrong around the helpers too.
 */
INTERNAL void arch_review_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	bool frameless = rule->cfa_column == COLUMN_SP && !rule->cfa_offset;
	struct rv_path path;
	unspool_addr cfa = 0;
	enum rv_end end;
	bool is_stale;

	if (!is_compiled(rule) || millicode_rule(&path, cursor, frameless, rule))
		return;
	if (rule->return_column != COLUMN_RETURN) {
		rule->caller.unsure = rule->return_column == UNSPOOL_REG_T0;
		return;
	}
	gate_column(cursor, &cursor->regs, rule->cfa_column, &cfa);
	cfa += rule->cfa_offset;

	is_stale = has_stale_link(&path, cursor, &rule->function);
	end = rv_path_find(&path, cursor, rule->function.end, false);
	if (!rule->function.end && may_have_run_off(&path, end, cfa))
		end = rv_path_find(&path, cursor, find_end(cursor, rule), false);

	switch (end) {
	case RV_FRAMELESS:
		if (is_stale && may_have_run_off(&path, end, cfa)) {
			rule->caller.unsure = true;
		} else if (cfa != path.highest_sp) {
			path_rule(&path, rule);
			rule->caller.unsure = path.saves;
		}
		break;
	case RV_CALLS:
		/* Only the outermost function calls with no frame. */
		rule->caller.unsure = frameless && !is_outermost(cursor, cfa);
		break;
	case RV_MOVES_SP:
		break;
	default:
		if (!frameless)
			weigh_frame(&path, cfa, rule);
	}
}
