// SPDX-License-Identifier: MIT
/*
 * Running call frame instructions, with one row of memory.
 *
 * remember_state needs no stack. A bracket that closes before the PC has no effect, so it is read
 * and not obeyed. If the PC turns out to lie inside it, it never closes: go back and obey it.
 *
 * restore needs no copy of the CIE's row. The column is noted, and if it is still wanted at the
 * end, the CIE's program runs again for such columns alone.
 */
#include "dwarf.h"

/* Instructions for one row, those read twice included. Real functions need under a tenth. */
#define MAX_INSTRUCTIONS (1U << 18)

/* In a mask of what a program may change. */
#define THE_CFA	   column_bit(COLUMN_NONE)
#define EVERYTHING (ALL_COLUMNS | THE_CFA)

/* A return address kept under a number that is not a tracked register is the PC. */
static unsigned cfa_column_of(const struct fde *fde, unspool_addr reg)
{
	unsigned column = column_of(reg);

	return column == COLUMN_NONE && reg == fde->cie.return_register ? COLUMN_PC : column;
}

static void change_cfa(struct cfa_state *state, const struct cfa_instruction *insn,
		       struct rule *rule)
{
	if (insn->action == CFA_SET_EXPRESSION) {
		rule->cfa_column = CFA_BY_EXPRESSION;
		rule->cfa_offset = insn->operand;
		return;
	}
	if (insn->action != CFA_SET_OFFSET)
		rule->cfa_column = (uint8_t)column_of(insn->reg);
	if (insn->action != CFA_SET_REGISTER)
		state->offset = insn->operand;
	if (rule->cfa_column != CFA_BY_EXPRESSION)
		rule->cfa_offset = state->offset;
}

static void change_column(const struct fde *fde, struct cfa_state *state,
			  const struct cfa_instruction *insn, unspool_mask writable,
			  struct rule *rule)
{
	unsigned column = cfa_column_of(fde, insn->reg);
	unspool_mask bit = column_bit(column) & writable & ALL_COLUMNS;
	enum how how;

	if (!bit)
		return;
	if (insn->action == CFA_RESTORE) {
		drop_column(&rule->caller, column);
		state->restored |= bit & state->initial;
		return;
	}
	how = (enum how)(insn->action - CFA_COLUMN);
	state->restored &= ~bit;
	set_column(&rule->caller, column, how,
		   how == HOW_REGISTER ? column_of(insn->operand) : insn->operand);
}

static stop_t run_program(const struct fde *fde, struct reader *r, struct cfa_state *state,
			  unspool_addr pc, unspool_mask writable, struct rule *rule)
{
	const uint8_t *bracket = NULL;
	unspool_addr bracket_location = 0;
	unsigned depth = 0;

	for (unsigned budget = MAX_INSTRUCTIONS; budget; budget--) {
		struct cfa_instruction insn;

		if (state->location > pc || !reader_left(r)) {
			if (!reader_ok(r))
				return UNSPOOL_STOP_BAD_TABLE;
			if (!depth)
				return 0;
			r->at = bracket;
			state->location = bracket_location;
			state->remembering = true;
			depth = 0;
			continue;
		}

		cfa_decode(fde, r, &insn);
		switch (insn.action) {
		case CFA_INVALID:
			return UNSPOOL_STOP_BAD_TABLE;
		case CFA_NOTHING:
			break;
		case CFA_ADVANCE:
			insn.operand += state->location;
			/* fall through */
		case CFA_LOCATE:
			if (insn.operand < state->location)
				return UNSPOOL_STOP_BAD_TABLE;
			state->location = insn.operand;
			break;
		case CFA_REMEMBER_STATE:
			if (!depth++) {
				bracket = r->at;
				bracket_location = state->location;
			}
			break;
		case CFA_RESTORE_STATE:
			if (!depth--)
				return UNSPOOL_STOP_BAD_TABLE;
			break;
		default:
			if (depth)
				break;
			if (insn.action >= CFA_RESTORE)
				change_column(fde, state, &insn, writable, rule);
			else if (writable & THE_CFA)
				change_cfa(state, &insn, rule);
		}
	}
	return UNSPOOL_STOP_TABLE_LIMIT;
}

/* The CIE's program has no rows, so the location is the same after it. */
static stop_t run_cie(const struct fde *fde, struct cfa_state *state, unspool_mask writable,
		      struct rule *rule)
{
	struct reader r = { fde->cie.program.at, fde->cie.program.end };
	unspool_addr location = state->location;
	stop_t stop = run_program(fde, &r, state, (unspool_addr)-1, writable, rule);

	state->location = location;
	return stop;
}

INTERNAL stop_t cfa_begin(const struct fde *fde, struct cfa_state *state, struct rule *rule)
{
	const struct section *section = &fde->section;
	stop_t stop;

	rule_init(rule, section->bytes == &section->module->eh_frame ? UNSPOOL_SOURCE_EH_FRAME
								     : UNSPOOL_SOURCE_DEBUG_FRAME);
	rule->cfa_column = COLUMN_NONE;
	rule->return_column = (uint8_t)cfa_column_of(fde, fde->cie.return_register);
	rule->table = section->bytes;
	rule_bound(rule, fde->start, fde->start + fde->size);
	rule->caller.interrupted = fde->cie.trap;

	state->location = fde->start;
	state->offset = 0;
	state->initial = state->restored = 0;
	stop = run_cie(fde, state, EVERYTHING, rule);
	state->initial = rule->caller.held;
	state->remembering = false;
	return stop;
}

INTERNAL stop_t cfa_run_to(struct fde *fde, struct cfa_state *state, unspool_addr pc,
			   struct rule *rule)
{
	struct reader r = { fde->program.at, fde->program.end };
	stop_t stop = run_program(fde, &r, state, pc, EVERYTHING, rule);

	reader_copy(&fde->program, &r);
	return stop || !state->restored ? stop : run_cie(fde, state, state->restored, rule);
}
