// SPDX-License-Identifier: MIT
/* The console, power and tasks. */
#include "truth.h"

#define PORT_SERIAL 0x3f8 /* QEMU's is never busy */
#define PORT_EXIT   0xf4
#define PORT_RESET  0xcf9
#define FULL_RESET  0x06

static void out(uint16_t port, uint8_t value)
{
	__asm__ __volatile__("outb %0, %1" : : "a"(value), "Nd"(port) : "memory");
}

static NORETURN void out_and_wait(uint16_t port, uint8_t value)
{
	out(port, value);
	for (;;)
		__asm__ __volatile__("cli; hlt");
}

void board_write(const char *text, size_t size)
{
	while (size--)
		out(PORT_SERIAL, (uint8_t)*text++);
}

void board_exit(void)
{
	out_and_wait(PORT_EXIT, 0);
}

void board_reset(void)
{
	out_and_wait(PORT_RESET, FULL_RESET);
}

void board_task_init(struct board_task *task, struct unspool_range stack, void (*entry)(void))
{
	struct unspool_switch_frame *frame = (struct unspool_switch_frame *)stack.end - 1;

	*frame = (struct unspool_switch_frame){
		.BX = (uintptr_t)entry,
		.IP = (uintptr_t)pc_task_start,
	};
	task->sp = (uintptr_t)frame;
}

TRACED void board_switch(struct board_task *from, struct board_task *to)
{
	TRUTH;

	pc_switch(&from->sp, to->sp);
}

bool board_task_regs(const struct unspool_space *space, const struct board_task *task,
		     struct unspool_regs *regs)
{
	return unspool_regs_from_switch(regs, space, task->sp);
}
