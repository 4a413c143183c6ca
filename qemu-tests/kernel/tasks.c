// SPDX-License-Identifier: MIT
/* Tasks that take turns, each with a truth of its own. */
#include "kernel.h"

static char stacks[TASK_COUNT - 1][BOARD_TASK_STACK_SIZE] __attribute__((__aligned__(16)));
static struct truth truths[TASK_COUNT - 1];

static const struct unspool_stack_array stack_array = {
	.first = UNSPOOL_STACK(stacks[0], "task"),
	.stride = sizeof(stacks[0]),
	.count = TASK_COUNT - 1,
};

struct task tasks[TASK_COUNT] = { { .name = "main" } };
static struct task *running = &tasks[0];
static size_t created;

static TRACED void task_entry(void)
{
	current_truth[board_cpu()] = running->truth;
	TRUTH;

	running->run();
}

struct task *task_create(const char *name, void (*run)(void), struct unspool_range stack)
{
	struct task *task = &tasks[created + 1];

	if (!stack.end) {
		stack.start = (uintptr_t)stacks[created];
		stack.end = stack.start + sizeof(stacks[0]);
	}
	task->name = name;
	task->run = run;
	task->truth = &truths[created++];
	board_task_init(&task->board, stack, task_entry);
	kernel_port.space.stack_arrays = &stack_array;
	kernel_port.space.stack_array_count = 1;
	return task;
}

TRACED void task_switch(struct task *to)
{
	TRUTH;
	struct task *from = running;

	from->truth = current_truth[board_cpu()];
	running = to;
	board_switch(&from->board, &to->board);
	current_truth[board_cpu()] = from->truth;
}

bool task_describe(const struct unspool_space *space, size_t n, struct unspool_task *task)
{
	if (n >= created)
		return false;
	if (&tasks[n] >= running)
		n++;
	task->name = tasks[n].name;
	return board_task_regs(space, &tasks[n].board, &task->regs);
}
