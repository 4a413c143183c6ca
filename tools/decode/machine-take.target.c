// SPDX-License-Identifier: MIT
#include TARGET_CORE

#include "machine-take.h"

void take_registers(struct crash_task *task, const struct unspool_cursor *cursor)
{
	g_array_set_size(task->registers, 0);
	for (unsigned n = 0; n < UNSPOOL_COLUMNS; n++) {
		struct crash_register reg = { dwarf_number_of(n ? n - 1 : COLUMN_PC), 0 };
		unspool_addr value;

		if (unspool_reg(cursor, reg.number, &value) != UNSPOOL_REG_KNOWN)
			continue;
		reg.value = value;
		g_array_append_val(task->registers, reg);
	}
	task->interrupted = cursor->regs.interrupted;
	task->unsure = cursor->regs.unsure;
	task->overflowed = cursor->overflowed || cursor->regs.held & REGS_OVERFLOWED;
}

struct crash_frame *take_frame_into(struct crash_task *task, const struct unspool_frame *frame)
{
	struct crash_frame copy = {
		.pc = frame->pc,
		.number = frame->number,
		.interrupted = frame->interrupted,
		.sure = frame->sure,
		.stack = frame->stack,
		.label = frame->label,
		.target_only = frame->source == UNSPOOL_SOURCE_STUB ||
			       frame->source == UNSPOOL_SOURCE_INSERTED,
	};

	g_array_append_val(task->frames, copy);
	return last_frame(task->frames);
}

void take_cycle(struct crash_task *task, uint32_t period, uint32_t hidden)
{
	struct crash_frame *last = last_frame(task->frames);

	if (last) {
		last->period = MAX(last->period, MIN(period, task->frames->len));
		last->hidden += hidden;
	}
}

void take_end(struct crash_task *task, unsigned why, unspool_addr where)
{
	task->end = unspool_stop_name(why);
	task->where = where;
	task->has_where = why > UNSPOOL_STOP_COMPLETE;
}
