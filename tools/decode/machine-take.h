/* SPDX-License-Identifier: MIT */
/*
 * Copies what one architecture's core has parsed or walked into a task. It is for *.target.c files,
 * after TARGET_CORE, so each name has the architecture appended.
 */
#ifndef TOOLS_DECODE_MACHINE_TAKE_H
#define TOOLS_DECODE_MACHINE_TAKE_H

#include "crash.h"

#define take_registers	TARGET_SYMBOL(take_registers)
#define take_frame_into TARGET_SYMBOL(take_frame_into)
#define take_cycle	TARGET_SYMBOL(take_cycle)
#define take_end	TARGET_SYMBOL(take_end)

void take_registers(struct crash_task *task, const struct unspool_cursor *cursor);
struct crash_frame *take_frame_into(struct crash_task *task, const struct unspool_frame *frame);
void take_cycle(struct crash_task *task, uint32_t period, uint32_t hidden);
void take_end(struct crash_task *task, unsigned why, unspool_addr where);

#endif
