// SPDX-License-Identifier: MIT
/*
 * Running call frame instructions, with one row of memory.
 *
 * remember_state needs no stack. A bracket that closes before the PC has no effect, so it is read
 * and not obeyed. If the PC turns out to lie inside it, it never closes: go back and obey it.
 *
 * restore needs no copy of the CIE's row. It drops the column, and at the end the CIE's program
 * runs again for any of its columns that are missing.
 */
#include "dwarf.h"

/* Bytes decoded for one row, those read twice included. Real functions need under a tenth. */
#define MAX_PROGRAM_BYTES (256L << 10)

/* In each so many bytes of a program, the instructions that end in a window feed the watchdog. */
#define FEED_INTERVAL 64
#define FEED_WINDOW   4

/* In a mask of what a program may change. */
#define THE_CFA	   column_bit(COLUMN_NONE)
#define EVERYTHING (ALL_COLUMNS | THE_CFA)

/* A return address kept under a number that is not a tracked register is the PC. */
static APART unsigned cfa_column_of(const struct fde *fde, unspool_addr reg)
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

static void change_column(const struct fde *fde, const struct cfa_instruction *insn,
			  unspool_mask writable, struct rule *rule)
{
	unsigned column = cfa_column_of(fde, insn->reg);
	enum how how = (enum how)(insn->action - CFA_COLUMN);

	if (RARELY(column == COLUMN_NONE || !(column_bit(column) & writable)))
		return;
	if (insn->action == CFA_RESTORE) {
		drop_column(&rule->caller, column);
		return;
	}
	if (how != HOW_OFFSET)
		rule->flags &= (uint8_t)~RULE_PLAIN_HINT;
	set_column(&rule->caller, column, how,
		   how == HOW_REGISTER ? column_of(insn->operand) : insn->operand);
	/* clang gives .debug_frame one plain CIE, so on Arm a saved status is what marks a trap. */
	if (UNSPOOL_ARCH_STATUS_THUMB && column == COLUMN_STATUS) {
		rule->caller.interrupted = true;
		rule->return_column = COLUMN_PC;
	}
}

/* Decodes an instruction, and obeys it if it moves the location. Damage fails the reader. */
static void next_instruction(const struct fde *fde, struct reader *r, unspool_addr *location,
			     struct cfa_instruction *insn)
{
	cfa_decode(fde, r, insn);
	if (RARELY(reader_left(r) % FEED_INTERVAL < FEED_WINDOW))
		feed_watchdog(fde->space);
	if (insn->action == CFA_ADVANCE) {
		*location += insn->operand;
		if (RARELY(*location < insn->operand))
			reader_fail(r);
	} else if (insn->action == CFA_LOCATE && insn->operand >= *location) {
		*location = insn->operand;
	} else if (insn->action == CFA_LOCATE || insn->action == CFA_INVALID) {
		reader_fail(r);
	}
}

/* Skips to the end of a bracket if it closes before @pc. If not, returns the bytes read in vain. */
static size_t skip_bracket(const struct fde *fde, struct reader *r, struct cfa_state *state,
			   unspool_addr pc)
{
	const uint8_t *first = r->at;
	unspool_addr location = state->location;
	struct cfa_instruction insn;
	size_t wasted;

	for (unsigned depth = 1; location <= pc && reader_left(r);) {
		next_instruction(fde, r, &location, &insn);
		depth += insn.action == CFA_REMEMBER_STATE;
		if (insn.action == CFA_RESTORE_STATE && !--depth) {
			state->location = location;
			return 0;
		}
	}
	if (!reader_ok(r))
		return 0;
	wasted = (size_t)(r->at - first);
	r->at = first;
	state->remembering = true;
	return wasted;
}

static stop_t run_program(const struct fde *fde, struct reader *r, struct cfa_state *state,
			  unspool_addr pc, unspool_mask writable, struct rule *rule)
{
	size_t spent = reader_left(r);

	if (spent > MAX_PROGRAM_BYTES)
		return UNSPOOL_STOP_TABLE_LIMIT;
	while (state->location <= pc && reader_left(r)) {
		struct cfa_instruction insn;

		next_instruction(fde, r, &state->location, &insn);
		if (insn.action >= CFA_RESTORE) {
			change_column(fde, &insn, writable, rule);
		} else if (insn.action >= CFA_DEFINE && writable & THE_CFA) {
			change_cfa(state, &insn, rule);
		} else if (insn.action == CFA_REMEMBER_STATE) {
			spent += skip_bracket(fde, r, state, pc);
			if (spent > MAX_PROGRAM_BYTES)
				return UNSPOOL_STOP_TABLE_LIMIT;
		} else if (insn.action == CFA_RESTORE_STATE) {
			reader_fail(r);
		}
	}
	return reader_ok(r) ? 0 : UNSPOOL_STOP_BAD_TABLE;
}

static SLOW_PATH FLATTEN stop_t run_cie(const struct fde *fde, unspool_mask writable,
					struct rule *rule)
{
	struct reader r = { fde->cie.program.at, fde->cie.program.end };
	struct cfa_state state;

	state.location = state.offset = 0;
	return run_program(fde, &r, &state, (unspool_addr)-1, writable, rule);
}

INTERNAL stop_t cfa_begin(const struct fde *fde, struct cfa_state *state, struct rule *rule)
{
	enum unspool_source source = is_debug_frame(&fde->section) ? UNSPOOL_SOURCE_DEBUG_FRAME
								   : UNSPOOL_SOURCE_EH_FRAME;
	stop_t stop = 0;

	if (HAS_FAST && USUALLY(is_usual_program(&fde->cie))) {
		rule_at_entry(rule, source);
		rule->flags = RULE_PLAIN_HINT;
	} else {
		rule_init(rule, source);
		rule->flags = RULE_PLAIN_HINT;
		rule->cfa_column = COLUMN_NONE;
		stop = run_cie(fde, EVERYTHING, rule);
	}
	rule->return_column = (uint8_t)cfa_column_of(fde, fde->cie.return_register);
	rule->table = fde->section.bytes;
	rule_bound(rule, fde->start, fde->start + fde->size);
	rule->caller.interrupted = fde->cie.trap;

	state->location = fde->start;
	state->offset = rule->cfa_offset;
	state->initial = rule->caller.held;
	state->remembering = false;
	return stop;
}

INTERNAL stop_t cfa_run_to(struct fde *fde, struct cfa_state *state, unspool_addr pc,
			   struct rule *rule)
{
	struct reader copy, *r = HAS_FAST ? &copy : &fde->program;
	unspool_mask restored;
	stop_t stop;

	reader_copy(r, &fde->program);
	if (HAS_FAST && reader_left(r) <= MAX_PROGRAM_BYTES)
		run_usual_instructions(&fde->cie, r, state, pc, rule);
	stop = run_program(fde, r, state, pc, EVERYTHING, rule);
	reader_copy(&fde->program, r);
	restored = state->initial & ~rule->caller.held;
	return !stop && RARELY(restored) ? run_cie(fde, restored, rule) : stop;
}
