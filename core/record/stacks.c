// SPDX-License-Identifier: MIT
/*
 * Chooses and saves stack bytes. The host follows a stack from SP upwards, so each piece starts at
 * its innermost frame, and what does not fit is the outer end.
 *
 * A record must not leak the variables that lie above a stack. So nothing above the outermost
 * frame is saved. Where it is not known how far a stack goes, only the words that a walk could
 * need are saved, and the others are zeroed.
 */
#include "../walk/step.h"
#include "save.h"

#define RED_ZONE_BYTES	  128
#define TRAP_FRAME_BYTES  (64 * WORD_SIZE) /* room for one, and for the stub around it */
#define LINK_SEARCH_BYTES (128 * WORD_SIZE)
#define MAX_STACKS	  4

/* What the items for a piece take besides its bytes, and one for the other end of an overflow. */
#define PIECE_OVERHEAD (2 * (4 + NUMBER_MAX_BYTES))

#if PORT_IS_KNOWN && !HAS_READABLE && !HAS_STACK_ARRAYS && !HAS_FIND_STACK
#define HAS_SEVERAL_STACKS (UNSPOOL_SETS_space_stack_count > 1)
#else
#define HAS_SEVERAL_STACKS 1
#endif

#define TO_THE_TOP ((unspool_addr) - 1)

struct stack_saver {
	struct recorder *recorder;
	size_t floor;	   /* the room to leave in the store */
	size_t skip, done; /* bytes that an earlier call saved; those, and the ones saved since */
};

/* A part of one stack. Up to @framed it is known to hold frames. */
struct piece {
	unspool_addr start, framed, end;
};

static bool points_into_code(const struct unspool_space *space, unspool_addr word)
{
	return arch_is_boundary(word) || unspool_find_module(space, arch_code_address(space, word));
}

/* Is @word a return address, or a pointer to the stack above @address? */
static unspool_addr filter_word(const struct unspool_space *space,
				const struct unspool_range *memory, unspool_addr address,
				unspool_addr word, bool *follows_pc)
{
	unspool_addr kept = *follows_pc ? word & UNSPOOL_ARCH_STATUS_BITS : 0;

	*follows_pc = points_into_code(space, word);
	return *follows_pc || (word >= address && word <= memory->end) ? word : kept;
}

/* The host may find frames that the target could not, and needs the modules that they are in. */
static void note_modules(struct recorder *recorder, const struct unspool_range *memory,
			 unspool_addr address, size_t size)
{
	const struct unspool_space *space = RECORDER_SPACE(recorder);
	unspool_addr word;

	for (; size && gate_word_of(space, memory, address, &word); size -= WORD_SIZE) {
		const struct unspool_module *module =
			unspool_find_module(space, arch_code_address(space, word));

		feed_watchdog(space);
		if (module)
			item_module(recorder, module);
		address += WORD_SIZE;
	}
}

static void save_words(struct recorder *recorder, const struct unspool_range *memory,
		       unspool_addr address, size_t size, unspool_addr framed)
{
	const struct unspool_space *space = RECORDER_SPACE(recorder);
	struct unspool_range avoid = PANIC_STACK(space);
	unspool_addr start = address, word;
	bool follows_pc = false;

	if (!item_begin(recorder, ITEM_HEAD(ITEM_MEMORY, 1), &start, size))
		return;
	for (; size; size -= WORD_SIZE, address += WORD_SIZE) {
		/* A zero can end a trace, but not add a frame. */
		if (!gate_word_of(space, memory, address, &word))
			word = 0;
		if (HAS_READABLE && address >= framed)
			word = range_holds(&avoid, address)
				       ? 0
				       : filter_word(space, memory, address, word, &follows_pc);
		sink_put(&recorder->sink, &word, sizeof(word));
	}
}

/* How many of @size bytes from @address a read hook gives. */
static size_t readable_size(const struct unspool_space *space, const struct unspool_range *memory,
			    unspool_addr address, size_t size)
{
	unspool_addr word;
	size_t done = 0;

	while (done < size && gate_word_of(space, memory, address + (unspool_addr)done, &word))
		done += WORD_SIZE;
	return done;
}

static size_t stack_room(const struct stack_saver *saver, size_t floor)
{
	size_t room = sink_room(&saver->recorder->sink);

	return room > floor + PIECE_OVERHEAD ? (room - floor - PIECE_OVERHEAD) & -WORD_SIZE : 0;
}

/* With @both_ends, a piece that does not fit keeps its outer end too: it shows how it began. */
static APART void save_piece(struct stack_saver *saver, const struct piece *piece, size_t floor,
			     bool both_ends)
{
	struct recorder *recorder = saver->recorder;
	const struct unspool_space *space = RECORDER_SPACE(recorder);
	unspool_addr start = piece->start, end = piece->end, framed = piece->framed;
	struct unspool_stack memory;
	size_t size;

	if (is_stack(find_memory_above(space, start, end == TO_THE_TOP ? OVERFLOW_MAX_BYTES : 0,
				       &memory))) {
		unspool_addr bounds[2] = { memory.range.start,
					   memory.range.end - memory.range.start };

		framed = TO_THE_TOP;
		if (!HAS_CONTINUATION || !saver->skip)
			item_write(recorder, ITEM_HEAD(ITEM_STACK, 2), bounds, memory.name,
				   NAME_MAX_BYTES);
	}
	start = (start < memory.range.start ? memory.range.start + WORD_SIZE - 1 : start) &
		-WORD_SIZE;
	end = (end > memory.range.end ? memory.range.end : end) & -WORD_SIZE;
	if (HAS_CONTINUATION && start < end) {
		size = saver->skip < end - start ? saver->skip : (size_t)(end - start);
		saver->skip -= size;
		start += (unspool_addr)size;
	}
	if (start >= end)
		return;

	size = stack_room(saver, floor);
	if (HAS_OTHER_MODULES && piece->end == TO_THE_TOP) {
		note_modules(recorder, &memory.range, start, size);
		size = stack_room(saver, floor);
	}
	if (size >= end - start) {
		size = (size_t)(end - start);
	} else if (both_ends) {
		size = size / 2 & -WORD_SIZE;
		save_words(recorder, &memory.range, end - (unspool_addr)size, size, framed);
	}
	if (!can_load(space))
		size = readable_size(space, &memory.range, start, size);
	if (size)
		save_words(recorder, &memory.range, start, size, framed);
	if (HAS_CONTINUATION)
		saver->done += size;
}

/* Stacks that the walk did not reach, each from the likeliest SP to its top. */
struct other_stacks {
	struct unspool_range ranges[MAX_STACKS];
	unsigned count;
	size_t reach;
};

/*
 * Live pointers into a stack are at or above its SP, so the lowest is best. A stale one may be far
 * below, so one from which the store can reach the top is better still.
 */
static void consider_link(struct other_stacks *found, const struct unspool_space *space,
			  unspool_addr pointer)
{
	struct unspool_range *range = found->ranges;
	struct unspool_stack stack;
	bool fits;

	feed_watchdog(space);
	if (pointer % WORD_SIZE || !unspool_find_stack(space, pointer, &stack))
		return;
	while (range != found->ranges + found->count && range->end != stack.range.end)
		range++;
	if (range == found->ranges || range == found->ranges + MAX_STACKS)
		return;
	fits = stack.range.end - pointer <= found->reach;
	if (range == found->ranges + found->count)
		found->ranges[found->count++].end = stack.range.end;
	else if (fits == (range->end - range->start <= found->reach) ? pointer > range->start
								     : !fits)
		return;
	range->start = pointer;
}

/* An entry stub keeps the interrupted SP near the top of its own stack, or in a register. */
static NOINLINE void find_linked_stacks(struct other_stacks *found,
					const struct unspool_space *space,
					const struct unspool_regs *regs)
{
	unspool_addr word;

	for (unsigned column = 0; column < UNSPOOL_GENERAL_REGS; column++)
		if (column_how(regs, column) == HOW_VALUE)
			consider_link(found, space, regs->value[column]);
	for (unsigned n = 0; n < found->count; n++) {
		const struct unspool_range *from = &found->ranges[n];
		unspool_addr top = from->end & -WORD_SIZE, at = top - WORD_SIZE;

		for (; top - at <= LINK_SEARCH_BYTES && gate_word_of(space, from, at, &word) &&
		       at >= from->start;
		     at -= WORD_SIZE)
			consider_link(found, space, word);
	}
}

/* The walk ended early, or there are no tables. So saves all that the host might get further with.
 */
static void save_unwalked(struct stack_saver *saver, struct piece *piece,
			  const struct unspool_regs *regs)
{
	const struct unspool_space *space = RECORDER_SPACE(saver->recorder);
	struct other_stacks found;
	struct unspool_stack memory;

	found.count = 1;
	/* The column that an architecture adds is the stack pointer that was not in use. */
	if (UNSPOOL_COLUMNS > UNSPOOL_GENERAL_REGS + 2 && HAS_SEVERAL_STACKS &&
	    has_column(regs, UNSPOOL_GENERAL_REGS)) {
		unspool_addr banked = regs->value[UNSPOOL_GENERAL_REGS];

		if (banked - piece->start + TRAP_FRAME_BYTES > 2 * TRAP_FRAME_BYTES &&
		    find_memory(space, banked, &memory)) {
			found.ranges[1].start = banked;
			found.ranges[found.count++].end = memory.range.end;
		}
	}
	if (HAS_STACKS && HAS_SEVERAL_STACKS && unspool_find_stack(space, piece->start, &memory)) {
		found.ranges[0].start = piece->start;
		found.ranges[0].end = memory.range.end;
		found.reach = sink_room(&saver->recorder->sink) / 2;
		find_linked_stacks(&found, space, regs);
	}

	piece->end = TO_THE_TOP;
	for (unsigned n = 1;; n++) {
		/* Each leaves half of its room to those that follow. */
		size_t spare = n < found.count ? stack_room(saver, saver->floor) / 2 : 0;

		save_piece(saver, piece, saver->floor + spare, regs->held & REGS_OVERFLOWED);
		if (n == found.count)
			return;
		piece->start = piece->framed = found.ranges[n].start;
	}
}

/* Where the frame at hand begins, with whatever a trap has saved for it just below. */
static unspool_addr frame_start(const struct unspool_cursor *cursor)
{
	unspool_addr start = cursor_sp(cursor);
	unsigned column;

	if (cursor->regs.interrupted && cursor->module && THE_MODULE(cursor->module).red_zone)
		start -= RED_ZONE_BYTES;
	for_each_column(column, cursor->regs.held & ALL_COLUMNS)
		if (cursor->regs.how[column] == HOW_SAVED &&
		    start - cursor->regs.value[column] < TRAP_FRAME_BYTES)
			start = cursor->regs.value[column];
	return start;
}

/* Saves each stack that the walk leaves, and sets @piece to the last. True if it is complete. */
static NOINLINE bool save_walked(struct stack_saver *saver, struct piece *piece,
				 const struct unspool_regs *regs)
{
	struct unspool_cursor cursor;
	struct unspool_frame frame;
	unspool_addr top = 0;

	unspool_start(&cursor, RECORDER_SPACE(saver->recorder), regs, NULL);
	while (unspool_next(&cursor, &frame) && (frame.sure || cursor.overflowed)) {
		unspool_addr sp = cursor_sp(&cursor);

		if (cursor.stack.range.end != top ||
		    (HAS_READABLE && frame.interrupted && sp - piece->framed > TRAP_FRAME_BYTES) ||
		    sp < piece->framed) {
			/* The frame that was left last is of unknown size. */
			piece->end = piece->framed + TRAP_FRAME_BYTES;
			if (top)
				save_piece(saver, piece, saver->floor, false);
			top = cursor.stack.range.end;
			piece->start = frame_start(&cursor);
		}
		piece->framed = sp;
	}
	piece->end = cursor_sp(&cursor);
	if (cursor.why != UNSPOOL_STOP_COMPLETE)
		return false;
	piece->framed = piece->end;
	return true;
}

INTERNAL size_t save_stacks(struct recorder *recorder, const struct unspool_regs *regs,
			    size_t budget, size_t done, bool may_walk)
{
	struct stack_saver saver;
	struct piece piece;

	saver.recorder = recorder;
	saver.floor = sink_room(&recorder->sink) - budget;
	saver.skip = saver.done = done;
	piece.start = piece.framed = regs->value[COLUMN_SP];
	if (HAS_WALK && may_walk && save_walked(&saver, &piece, regs))
		save_piece(&saver, &piece, saver.floor, false);
	else
		save_unwalked(&saver, &piece, regs);
	return saver.done;
}
