/* SPDX-License-Identifier: MIT */
/*
 * Chooses and saves stack bytes. The host can follow a stack only from SP upwards, so each piece
 * starts at its innermost frame, and what does not fit is the outer end.
 */
#include "../../walk/step.h"
#include "save.h"

#define RED_ZONE_BYTES	   128
#define TRAP_FRAME_BYTES   (64 * WORD_SIZE) /* room for one, and for the stub around it */
#define LINK_SEARCH_BYTES  (128 * WORD_SIZE)
#define OVERFLOW_MAX_BYTES 0x10000
#define MEMORY_ITEM_HEAD   (4 + NUMBER_MAX_BYTES)

static bool memory_word(const struct unspool_space *space, unspool_addr address, unspool_addr *word)
{
	return unspool_read(space, address, word, sizeof(*word));
}

/* The declared stack or else the readable range that holds @address, from there up. */
static bool find_piece(const struct unspool_space *space, unspool_addr address,
		       struct stack_piece *piece)
{
	struct unspool_stack scratch;
	const struct unspool_stack *stack = find_stack(space, address, &scratch);
	const struct unspool_range *range = stack ? &stack->range : find_readable(space, address);

	if (!range)
		return false;
	piece->declared = stack != NULL;
	piece->bottom = range->start;
	piece->left.start = address & ~(WORD_SIZE - 1);
	if (piece->left.start < piece->bottom)
		piece->left.start += WORD_SIZE;
	piece->left.end = range->end;
	piece->begun = false;
	return true;
}

/* After an overflow SP is below its stack. */
static bool find_piece_above(const struct unspool_space *space, unspool_addr sp,
			     struct stack_piece *piece)
{
	for (unspool_addr step = WORD_SIZE; step <= OVERFLOW_MAX_BYTES; step += 16 * WORD_SIZE)
		if (sp + step > sp && find_piece(space, sp + step, piece))
			return find_piece(space, piece->bottom, piece);
	return false;
}

static NOINLINE void plan_frame(struct stack_plan *plan, const struct unspool_space *space,
				const struct unspool_frame *frame)
{
	struct stack_piece *piece = &plan->pieces[plan->count];

	if (plan->count == MAX_PIECES)
		return;
	if (find_piece(space, frame->sp, piece)) {
		if (frame->interrupted && frame->module && frame->module->red_zone &&
		    piece->left.start - piece->bottom >= RED_ZONE_BYTES)
			piece->left.start -= RED_ZONE_BYTES;
	} else if (!find_piece_above(space, frame->sp, piece)) {
		return;
	}
	plan->count++;
}

/* Where only RAM is declared, a stack is taken to end a little above its last frame. */
static void close_piece(struct stack_piece *piece, unspool_addr last_sp)
{
	if (!piece->declared && range_holds(&piece->left, last_sp) &&
	    piece->left.end - last_sp > TRAP_FRAME_BYTES)
		piece->left.end = last_sp + TRAP_FRAME_BYTES;
}

static bool leaves_piece(const struct stack_piece *piece, const struct unspool_frame *frame,
			 unspool_addr last_sp)
{
	if (frame->sp < last_sp || frame->sp > piece->left.end)
		return true;
	return !piece->declared && frame->interrupted && frame->sp - last_sp > TRAP_FRAME_BYTES;
}

static bool piece_holds(const struct stack_piece *piece, unspool_addr address)
{
	return address >= (piece->declared ? piece->bottom : piece->left.start) &&
	       address < piece->left.end;
}

static bool plan_holds(const struct stack_plan *plan, unspool_addr address)
{
	for (unsigned i = 0; i < plan->count; i++)
		if (piece_holds(&plan->pieces[i], address))
			return true;
	return false;
}

/*
 * Live pointers into a stack are at or above its SP, so the lowest is best. A stale one may be far
 * below, so one from which the store can reach the top is better still.
 */
static bool is_likelier_sp(const struct stack_piece *piece, unspool_addr pointer, size_t reach)
{
	bool fits = piece->left.end - pointer <= reach;

	if (fits != (piece->left.end - piece->left.start <= reach))
		return fits;
	return pointer < piece->left.start;
}

static void consider_link(struct stack_plan *plan, const struct recorder *recorder,
			  unspool_addr pointer, bool *found)
{
	struct stack_piece *next = &plan->pieces[plan->count];

	if (pointer & (WORD_SIZE - 1) || plan_holds(plan, pointer))
		return;
	if (!*found)
		*found = find_piece(recorder->space, pointer, next) && next->declared;
	else if (piece_holds(next, pointer) &&
		 is_likelier_sp(next, pointer, sink_room(&recorder->sink) / 2))
		next->left.start = pointer;
}

/*
 * Adds one more stack that @from points into. An entry stub keeps the interrupted SP near the top
 * of its own stack, or in a register.
 */
static bool plan_linked_stack(struct stack_plan *plan, const struct recorder *recorder,
			      const struct stack_piece *from, const struct unspool_regs *regs)
{
	unspool_addr top = from->left.end & ~(WORD_SIZE - 1), word;
	bool found = false;

	if (!from->declared || plan->count == MAX_PIECES)
		return false;
	for (unspool_addr at = top; at > from->left.start && top - at < LINK_SEARCH_BYTES;) {
		at -= WORD_SIZE;
		if (memory_word(recorder->space, at, &word))
			consider_link(plan, recorder, word, &found);
	}
	for (unsigned column = 0; column < UNSPOOL_GENERAL_REGS; column++)
		if (column_how(regs, column) == HOW_VALUE)
			consider_link(plan, recorder, regs->value[column], &found);
	plan->count += found;
	return found;
}

static bool is_on_piece(const struct stack_piece *piece, unspool_addr sp)
{
	if (piece->declared)
		return piece_holds(piece, sp);
	return sp - piece->left.start + TRAP_FRAME_BYTES < 2 * TRAP_FRAME_BYTES;
}

/* Without tables the walk never reaches the stacks that were interrupted, so they are guessed. */
static NOINLINE void plan_unwalked(struct stack_plan *plan, const struct recorder *recorder,
				   const struct unspool_regs *regs)
{
	unspool_addr sp;

	/* The columns that an architecture adds are its banked stack pointers. */
	for (unsigned column = UNSPOOL_GENERAL_REGS; column < COLUMN_STATUS; column++) {
		if (plan->count == MAX_PIECES || column_how(regs, column) != HOW_VALUE)
			continue;
		sp = regs->value[column];
		if (!plan->count || !is_on_piece(&plan->pieces[plan->count - 1], sp))
			plan->count += find_piece(recorder->space, sp, &plan->pieces[plan->count]);
	}
	for (unsigned i = 0; i < plan->count; i++)
		while (plan_linked_stack(plan, recorder, &plan->pieces[i], regs))
			continue;
}

INTERNAL NOINLINE void plan_stacks(struct stack_plan *plan, const struct recorder *recorder,
				   const struct unspool_regs *regs)
{
	struct stack_piece *piece = NULL;
	struct unspool_cursor cursor;
	struct unspool_frame frame;
	unspool_addr last_sp = 0;

	plan->count = 0;
	unspool_start(&cursor, recorder->space, regs, NULL);
	while (unspool_next(&cursor, &frame) && (frame.sure || !frame.number)) {
		if (!piece || leaves_piece(piece, &frame, last_sp)) {
			if (piece)
				close_piece(piece, last_sp);
			plan_frame(plan, recorder->space, &frame);
			piece = plan->count ? &plan->pieces[plan->count - 1] : NULL;
		}
		last_sp = frame.sp;
	}
	plan->complete = unspool_why(&cursor).why == UNSPOOL_STOP_COMPLETE;
	if (!plan->complete)
		plan_unwalked(plan, recorder, regs);
	else if (piece)
		close_piece(piece, last_sp);
}

/*
 * Returns how many of @size bytes can be read. The host may find frames that the target could
 * not, so with @note_modules any module that they point into is recorded.
 */
static size_t survey_piece(struct recorder *recorder, const struct stack_piece *piece, size_t size,
			   bool note_modules)
{
	const struct unspool_space *space = recorder->space;
	const struct unspool_module *module;
	unspool_addr word;
	size_t done;

	for (done = 0; size - done >= WORD_SIZE; done += WORD_SIZE) {
		if (!memory_word(space, piece->left.start + (unspool_addr)done, &word))
			break;
		module = note_modules ? unspool_find_module(space, arch_code_address(space, word))
				      : NULL;
		if (module)
			item_module(recorder, module);
		if (sink_room(&recorder->sink) < done + WORD_SIZE + MEMORY_ITEM_HEAD)
			break;
	}
	while (done && sink_room(&recorder->sink) < done + MEMORY_ITEM_HEAD)
		done -= WORD_SIZE;
	return done;
}

static void save_piece(struct recorder *recorder, struct stack_piece *piece, size_t budget,
		       bool note_modules)
{
	unspool_addr bounds[2] = { piece->bottom, piece->left.end - piece->bottom }, word;
	struct unspool_stack stack;
	size_t size;

	if (piece->left.start >= piece->left.end || budget < WORD_SIZE)
		return;
	if (!piece->begun && unspool_find_stack(recorder->space, piece->bottom, &stack) &&
	    piece->declared &&
	    !item_write(recorder, ITEM_STACK, bounds, 2, stack.name, NAME_MAX_BYTES))
		return;
	piece->begun = true;

	if (budget > piece->left.end - piece->left.start)
		budget = (size_t)(piece->left.end - piece->left.start);
	size = survey_piece(recorder, piece, budget, note_modules);
	if (!size || !item_begin(recorder, ITEM_MEMORY, &piece->left.start, 1, size))
		return;
	for (; size; size -= WORD_SIZE, piece->left.start += WORD_SIZE) {
		/* It was readable a moment ago. A zero can end a trace, but not add a frame. */
		if (!memory_word(recorder->space, piece->left.start, &word))
			word = 0;
		sink_put(&recorder->sink, &word, sizeof(word));
	}
}

INTERNAL void save_stacks(struct recorder *recorder, struct stack_plan *plan, size_t budget)
{
	size_t room = sink_room(&recorder->sink), floor = room > budget ? room - budget : 0;

	for (unsigned i = 0; i < plan->count && sink_room(&recorder->sink) > floor; i++) {
		struct stack_piece *piece = &plan->pieces[i];

		/* A piece that is a guess, or runs to the end of RAM, must leave room for the next.
		 */
		budget = sink_room(&recorder->sink) - floor;
		if ((i || !piece->declared) && !plan->complete && i + 1 < plan->count)
			budget /= 2;
		save_piece(recorder, piece, budget, !plan->complete);
	}
}
