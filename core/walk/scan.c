// SPDX-License-Identifier: MIT
/*
 * Searching the stack for a caller, once a step has failed. Whatever is found is a guess.
 *
 * After an overflow the innermost frames are lost or damaged, but the rest are as they were. Stale
 * return addresses lie among them, so a word is taken only if the tables lead on from it to the
 * top of the stack. The scan that a walk may ask for takes any word that follows a call.
 */
#include "step.h"

#define MAX_GUESS_BYTES	   (4096 * WORD_SIZE)
#define MAX_RECOVERY_BYTES (4 * OVERFLOW_MAX_BYTES)

/* So many frames are no accident, wherever they end. Fewer will do before unreadable memory. */
#define LONG_CHAIN  32
#define SHORT_CHAIN 3

/* How far above a return address its caller's frame may begin. */
#define MAX_GAP (UNSPOOL_ARCH_RETURN_ON_TOP ? 0 : 64 * WORD_SIZE)

/* Supposes that @slot holds a return address, into a frame that begins at @sp. */
static APART bool resume_at(struct unspool_cursor *cursor, unspool_addr slot, unspool_addr sp)
{
	struct unspool_regs *regs = &cursor->regs;
	unspool_addr pc;

	if (!gate_word(cursor, slot, &pc) || !is_return_address(cursor->space, pc))
		return false;
	regs->held &= UNSPOOL_GLOBAL;
	regs->interrupted = false;
	regs->unsure = true;
	set_column(regs, COLUMN_PC, HOW_VALUE, arch_code_address(cursor->space, pc));
	set_column(regs, COLUMN_SP, HOW_VALUE, sp);
	set_column(regs, COLUMN_FP, HOW_SAVED, slot - WORD_SIZE);
	cursor->module = unspool_find_module(cursor->space, call_site(regs));
	cursor->source = UNSPOOL_SOURCE_SCAN;
	if (HAS_RICH_RULES)
		cursor->scratch = 0;
	enter_stack(cursor, sp);
	return true;
}

static bool leads_on(struct unspool_cursor *cursor)
{
	uint8_t switches = cursor->switches;
	unsigned frames = 0;
	stop_t stop;

	while (!(stop = step(cursor)) && ++frames < LONG_CHAIN)
		continue;
	cursor->switches = switches;
	return !stop || stop == UNSPOOL_STOP_COMPLETE ||
	       (stop == UNSPOOL_STOP_BAD_READ && frames >= SHORT_CHAIN);
}

static bool search_from(struct unspool_cursor *cursor, bool recovering)
{
	unspool_addr slot = cursor_sp(cursor) & -WORD_SIZE;
	unspool_addr left = recovering ? MAX_RECOVERY_BYTES : MAX_GUESS_BYTES;
	struct unspool_range avoid = PANIC_STACK(cursor->space);
	struct unspool_stack memory;

	/* SP may be below its stack. The search ends with the first memory that it comes to. */
	find_memory_above(cursor->space, slot, OVERFLOW_MAX_BYTES, &memory);
	for (; left && slot < memory.range.end; slot += WORD_SIZE, left -= WORD_SIZE) {
		unspool_addr sp = slot + WORD_SIZE, word;

		feed_watchdog(cursor->space);
		if (HAS_ENTRIES && gate_word(cursor, slot, &word) &&
		    is_sentinel(cursor->space, word))
			break;
		if (range_holds(&avoid, slot))
			continue;
		for (; sp - slot <= WORD_SIZE + MAX_GAP && resume_at(cursor, slot, sp);
		     sp += WORD_SIZE)
			if (!recovering || (leads_on(cursor) && resume_at(cursor, slot, sp)))
				return true;
	}
	return false;
}

/* An overflow damages the low end of a stack. What stops a walk further up is another matter. */
static bool is_overflow_damage(const struct unspool_cursor *cursor, stop_t stop)
{
	return cursor->overflowed && is_missing_caller(stop) &&
	       (stop == UNSPOOL_STOP_BAD_READ || !cursor->regs.unsure || cursor->number == 1);
}

static bool is_worth_a_scan(const struct unspool_cursor *cursor, stop_t stop)
{
	return HAS_SCAN && cursor->options && cursor->options->scan && !is_normal_end(stop) &&
	       !is_setup_mistake(stop) && stop != UNSPOOL_STOP_UNSURE &&
	       stop != UNSPOOL_STOP_STACK_SWITCHES;
}

INTERNAL SLOW_PATH stop_t search_stack(struct unspool_cursor *cursor, stop_t stop)
{
	bool recovering = is_overflow_damage(cursor, stop);
	unspool_addr where = cursor->where, sp = cursor_sp(cursor);

	if (!recovering && !is_worth_a_scan(cursor, stop))
		return stop;
	if (search_from(cursor, recovering || !HAS_SCAN))
		return 0;
	cursor->regs.value[COLUMN_SP] = sp;
	return stop_at(cursor, stop, where);
}
