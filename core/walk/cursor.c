// SPDX-License-Identifier: MIT
/* The cursor: which of the frames that steps find are shown, and how. */
#include "step.h"

#define MAX_INSERTED_FRAMES 0xffff

static bool has_filters(const struct unspool_options *options)
{
	return options->max_frames || options->skip || options->skip_module_count ||
	       options->stop_module_count || options->exclude.end || options->call_sites;
}

static bool has_hooks(const struct unspool_space *space)
{
	return space->find_module || space->find_stack || space->insert_frame ||
	       space->stack_array_count || (CAN_LOAD && space->read);
}

INTERNAL bool lacks_feature(const struct unspool_space *space,
			    const struct unspool_options *options)
{
	space = THE_SPACE(space);
	if (options && ((!CONFIG_UNSPOOL_FILTERS && has_filters(options)) ||
			(!CONFIG_UNSPOOL_SCAN && options->scan)))
		return true;
	return (!CONFIG_UNSPOOL_HOOKS && has_hooks(space)) ||
	       (!CONFIG_UNSPOOL_STUBS && space->stub_count) ||
	       (!CONFIG_UNSPOOL_ENTRIES && (space->entry_count || space->sentinel_count));
}

/* An adapter that could not read a task's saved registers leaves only the SP that they lie at. */
static SLOW_PATH stop_t why_no_start(struct unspool_cursor *cursor, const struct unspool_regs *regs)
{
	if (!HAS_TASKS || !regs || !has_column(regs, COLUMN_SP))
		return stop_at(cursor, UNSPOOL_STOP_NO_REGISTERS, 0);
	enter_stack(cursor, regs->value[COLUMN_SP]);
	if (cursor->stack.range.end)
		return UNSPOOL_STOP_NO_REGISTERS;
	return stop_at(cursor, UNSPOOL_STOP_BAD_STACK, regs->value[COLUMN_SP]);
}

UNSPOOL_API SLOW_PATH void unspool_start(struct unspool_cursor *cursor,
					 const struct unspool_space *space,
					 const struct unspool_regs *regs,
					 const struct unspool_options *options)
{
	struct unspool_regs *own = &cursor->regs;

	reset_cursor(cursor, space, options);
	if (HAS_OPTIONS && options && options->regs)
		regs = options->regs;
	if (HAS_USERS_REGS && (!regs || !has_pc_and_sp(regs))) {
		cursor->why = (uint8_t)why_no_start(cursor, regs);
		return;
	}
	if (lacks_feature(space, options)) {
		cursor->why = (uint8_t)stop_at(cursor, UNSPOOL_STOP_CONFIGURED_OUT, 0);
		return;
	}
	copy_regs(own, regs);
	cursor->overflowed = own->held & REGS_OVERFLOWED;
	own->value[COLUMN_PC] = arch_code_address(space, cursor_pc(cursor));
	cursor->module = unspool_find_module(space, call_site(own));
	enter_stack(cursor, cursor_sp(cursor));
}

static void describe(const struct unspool_cursor *cursor, struct unspool_frame *frame)
{
	const struct unspool_module *module = cursor->module;

	frame->pc = cursor_pc(cursor);
	frame->call_site = call_site(&cursor->regs);
	if (HAS_FILTERS && cursor->options && cursor->options->call_sites)
		frame->pc = frame->call_site;
	frame->module = module;
	frame->stack = HAS_STACKS ? cursor->stack.name : NULL;
	frame->number = cursor->number;
	frame->source = cursor->source;
	frame->interrupted = cursor->regs.interrupted;
	frame->sure = !cursor->regs.unsure;
	/* The rest is of use only to the program's own code, and to modules that it lists. */
	if (ONE_IMAGE)
		return;
	frame->sp = cursor_sp(cursor);
	frame->module_pc = module ? frame->pc - module->bias : frame->pc;
	frame->label = NULL;
}

/* Asks the interpreter for another frame to go before the cursor's. */
static bool insert_frame(struct unspool_cursor *cursor, struct unspool_frame *frame)
{
	const struct unspool_space *space = cursor->space;

	if (!HAS_INSERTS || USUALLY(!space->insert_frame) ||
	    cursor->inserted == MAX_INSERTED_FRAMES)
		return false;
	describe(cursor, frame);
	frame->source = UNSPOOL_SOURCE_INSERTED;
	frame->interrupted = false;
	return space->insert_frame(space->context, cursor, cursor->inserted++, frame);
}

static bool is_listed(const struct unspool_module *module, const struct unspool_module *const *list,
		      size_t count)
{
	while (count--)
		if (*list++ == module)
			return true;
	return false;
}

static bool is_hidden(struct unspool_cursor *cursor, const struct unspool_options *options)
{
	if (range_holds(&options->exclude, call_site(&cursor->regs)))
		return true;
	if (!cursor->number && !cursor->skipped &&
	    is_listed(cursor->module, options->skip_modules, options->skip_module_count))
		return true;
	if (cursor->skipped == options->skip)
		return false;
	cursor->skipped++;
	return true;
}

/* Moves to the next frame that is real and has not been shown. */
static stop_t advance(struct unspool_cursor *cursor)
{
	while (cursor->shown || at_boundary(cursor)) {
		stop_t stop = step(cursor);

		if (RARELY(stop))
			stop = search_stack(cursor, stop);
		if (stop)
			return stop;
		cursor->shown = false;
		if (HAS_INSERTS)
			cursor->inserted = 0;
	}
	return 0;
}

INTERNAL stop_t offer_frame(struct unspool_cursor *cursor, struct unspool_frame *frame)
{
	const struct unspool_options *options = options_of(cursor);
	bool filtered = HAS_FILTERS && options;
	stop_t stop = advance(cursor);

	if (stop)
		return stop;
	if (filtered &&
	    is_listed(cursor->module, options->stop_modules, options->stop_module_count))
		return stop_at(cursor, UNSPOOL_STOP_AT_MODULE, cursor_pc(cursor));
	cursor->shown = !insert_frame(cursor, frame);
	if (filtered && is_hidden(cursor, options))
		return FRAME_HIDDEN;
	if (filtered && options->max_frames && cursor->number == options->max_frames)
		return stop_at(cursor, UNSPOOL_STOP_MAX_FRAMES, cursor_pc(cursor));

	if (cursor->shown)
		describe(cursor, frame);
	cursor->number++;
	return 0;
}

UNSPOOL_API SLOW_PATH FLATTEN bool unspool_next(struct unspool_cursor *cursor,
						struct unspool_frame *frame)
{
	stop_t stop = cursor->why;

	if (stop)
		return false;
	do
		stop = offer_frame(cursor, frame);
	while (HAS_FILTERS && stop == FRAME_HIDDEN);
	cursor->why = (uint8_t)stop;
	return !stop;
}

UNSPOOL_API struct unspool_end unspool_why(const struct unspool_cursor *cursor)
{
	return end_of(cursor->why, cursor->where);
}

UNSPOOL_API enum unspool_reg_state unspool_reg(const struct unspool_cursor *cursor,
					       unsigned dwarf_number, unspool_addr *value)
{
	unsigned column = column_of(dwarf_number);
	enum how how = column_how(&cursor->regs, column);
	unspool_addr found;

	if (how == HOW_LOST)
		return UNSPOOL_REG_LOST;
	if (how == HOW_UNDEFINED)
		return UNSPOOL_REG_UNDEFINED;
	if (!gate_column(cursor, &cursor->regs, column, &found))
		return UNSPOOL_REG_FAILED;
	*value = found;
	return UNSPOOL_REG_KNOWN;
}

UNSPOOL_API bool unspool_reg_address(const struct unspool_cursor *cursor, unsigned dwarf_number,
				     unspool_addr *address)
{
	unsigned column = column_of(dwarf_number);

	if (column_how(&cursor->regs, column) != HOW_SAVED)
		return false;
	*address = cursor->regs.value[column];
	return true;
}
