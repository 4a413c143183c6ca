// SPDX-License-Identifier: MIT
#include "truth.h"

const struct unspool_stack board_stacks[] = {
	UNSPOOL_STACK(main_stack, "main"),
	UNSPOOL_STACK(trap_stack, "trap"),
	UNSPOOL_STACK(guarded_stack, "guarded"),
	UNSPOOL_STACK(second_stack, "second"),
};

void (*exception_handler)(struct unspool_trap_frame *frame);
__attribute__((__used__)) void (*volatile second_entry)(void);

struct unspool_range board_guarded_stack(void)
{
	return board_stacks[2].range;
}

void board_write(const char *text, size_t size)
{
	while (size--)
		UART_DATA = (uint8_t)*text++;
}

void stop_this_cpu(const struct unspool_trap_frame *frame)
{
	struct unspool_regs regs;

	unspool_regs_from_trap(&regs, frame);
	unspool_stopped(&regs);
}

/* Only the test kernel steps. */
__attribute__((__weak__, __used__)) void on_step(struct unspool_trap_frame *frame)
{
	unspool_panic_trap(frame);
}

void board_task_init(struct board_task *task, struct unspool_range stack, void (*entry)(void))
{
	task->sp = stack.end - SWITCH_SIZE;
	*(struct unspool_switch_frame *)task->sp = (struct unspool_switch_frame){
		.sp = stack.end,
		NEW_TASK((uintptr_t)task_start, (uintptr_t)entry),
	};
}

TRACED void board_switch(struct board_task *from, struct board_task *to)
{
	TRUTH;

	switch_stacks(&from->sp, to->sp);
}

bool board_task_regs(const struct unspool_space *space, const struct board_task *task,
		     struct unspool_regs *regs)
{
	struct unspool_switch_frame frame;

	if (!unspool_read(space, task->sp, &frame, sizeof(frame)))
		return false;
	unspool_regs_from_switch(regs, &frame);
	return true;
}
