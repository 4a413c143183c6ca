// SPDX-License-Identifier: MIT
#include "truth.h"

#define UART_DATA    DEVICE(0x10009000)
#define SYS_CFGCTRL  DEVICE(0x100000a4)
#define CFG_SHUTDOWN 0xc0800000
#define CFG_REBOOT   0xc0900000

#define GICC_CTLR      DEVICE(0x1e000100)
#define GICC_PMR       DEVICE(0x1e000104)
#define GICC_IAR       DEVICE(0x1e00010c)
#define GICC_EOIR      DEVICE(0x1e000110)
#define GICD_CTLR      DEVICE(0x1e001000)
#define GICD_ISENABLER DEVICE(0x1e001100)
#define GIC_ENABLE     1
#define GIC_AS_FIQ     8
#define IRQ_TIMER      29

#define TIMER_LOAD    DEVICE(0x1e000600)
#define TIMER_CONTROL DEVICE(0x1e000608)
#define TIMER_STATUS  DEVICE(0x1e00060c)
#define TIMER_ONCE    5 /* enabled, with its interrupt */

#define SECTION_BITS 20
#define SECTION	     0xc02 /* with full access */
#define NORMAL	     0x1000
#define SCTLR_MMU    1

/* The image has the first MiB of RAM. The second is not mapped, and guards a stack in the third. */
#define RAM	      0x60000000
#define GUARDED_STACK 0x60200000

__attribute__((__used__, __aligned__(8))) char mode_stacks[4][STACK_SIZE];
extern const char stubs[], stubs_end[];

const struct unspool_stack board_stacks[] = {
	UNSPOOL_STACK(mode_stacks[0], "abt"),
	UNSPOOL_STACK(mode_stacks[1], "fiq"),
	UNSPOOL_STACK(mode_stacks[2], "svc"),
	UNSPOOL_STACK(mode_stacks[3], "main"),
	{ { GUARDED_STACK, GUARDED_STACK + 0x10000 }, "guarded" },
};
const struct unspool_stub board_stubs[] = { UNSPOOL_ENTRY_STUB(stubs, stubs_end) };

uint32_t (*volatile step_handler)(const struct unspool_trap_frame *frame);
void (*volatile next_handler)(void);

__attribute__((__used__)) void set_up_machine(void)
{
	static const uint32_t mapped[] = { 0x10000000, 0x1e000000, RAM, GUARDED_STACK };
	static uint32_t table[1 << (32 - SECTION_BITS)] __attribute__((__aligned__(0x4000)));
	uint32_t control;

	for (size_t n = 0; n < sizeof(mapped) / sizeof(mapped[0]); n++)
		table[mapped[n] >> SECTION_BITS] =
			mapped[n] | SECTION | (mapped[n] >= RAM ? NORMAL : 0);
	__asm__ __volatile__(
		"mcr p15, 0, %1, c2, c0, 0; mcr p15, 0, %2, c3, c0, 0;"
		"mrc p15, 0, %0, c1, c0, 0; orr %0, %0, %3; mcr p15, 0, %0, c1, c0, 0; isb"
		: "=&r"(control)
		: "r"(table), "r"(1), "i"(SCTLR_MMU)
		: "memory");
	GICD_ISENABLER = 1 << IRQ_TIMER;
	GICD_CTLR = GIC_ENABLE;
	GICC_PMR = 0xff;
}

struct unspool_range board_guarded_stack(void)
{
	return board_stacks[4].range;
}

void board_write(const char *text, size_t size)
{
	while (size--)
		UART_DATA = (uint8_t)*text++;
}

static NORETURN void configure(uint32_t command)
{
	SYS_CFGCTRL = command;
	for (;;)
		__asm__ __volatile__("wfi");
}

void board_exit(void)
{
	configure(CFG_SHUTDOWN);
}

void board_reset(void)
{
	configure(CFG_REBOOT);
}

void start_timer(uint32_t ticks, bool as_fiq)
{
	GICC_CTLR = GIC_ENABLE | (as_fiq ? GIC_AS_FIQ : 0);
	TIMER_LOAD = ticks;
	TIMER_CONTROL = TIMER_ONCE;
}

void stop_timer(void)
{
	TIMER_CONTROL = 0;
	TIMER_STATUS = 1;
	GICC_EOIR = GICC_IAR;
}

void board_timer(void (*handler)(void))
{
	next_handler = handler;
	start_timer(300 * TICKS_PER_INSTRUCTION, false);
}

TRACED void board_interrupt(void (*handler)(void))
{
	TRUTH;

	next_handler = handler;
	__asm__ __volatile__("svc #0" : : : "lr", "memory");
}

__attribute__((__used__)) TRACED void board_trap(struct unspool_trap_frame *frame)
{
	if (frame->vector != UNSPOOL_VECTOR_SVC)
		stop_timer();
	if (frame->vector == UNSPOOL_VECTOR_FIQ && step_handler) {
		start_timer(step_handler(frame), true);
	} else {
		TRUTH_TRAP(frame->pc);

		next_handler();
	}
}

void board_task_init(struct board_task *task, struct unspool_range stack, void (*entry)(void))
{
	struct unspool_switch_frame *frame = (struct unspool_switch_frame *)stack.end - 1;

	*frame = (struct unspool_switch_frame){ { (uintptr_t)entry }, (uintptr_t)task_start };
	task->sp = (uintptr_t)frame;
}

TRACED void board_switch(struct board_task *from, struct board_task *to)
{
	TRUTH;

	switch_stacks(&from->sp, to->sp);
}

bool board_task_regs(const struct unspool_space *space, const struct board_task *task,
		     struct unspool_regs *regs)
{
	return unspool_regs_from_switch(regs, space, task->sp);
}
