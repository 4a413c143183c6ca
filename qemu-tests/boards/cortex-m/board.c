// SPDX-License-Identifier: MIT
/* Start-up, the console through semihosting, interrupts and tasks. */
#include "cpu.h"

#define SYS_WRITEC	 0x03
#define SYS_EXIT	 0x18
#define APPLICATION_EXIT 0x20026

#define AIRCR_RESET	 0x05fa0004
#define SHCSR_ALL_FAULTS (__ARM_ARCH >= 8 ? 0xf0000 : 0x70000)
#define CPACR_FPU	 0xf00000

/* Each of three interrupts can preempt the one before. SysTick can preempt them, and faults it. */
#define IRQ_PRIORITIES 0x004080c0
#define TIMER_PRIORITY 0x40000000
#define TIMER_TICKS    8000

extern uint32_t data_start[], data_end[], data_image[], bss_start[], bss_end[];

UNSPOOL_FAULT_HANDLER(HardFault_Handler);

volatile uint32_t last_exc_return, last_xpsr;
uint32_t (*volatile step_handler)(const struct unspool_exception *exception);

static void (*volatile pending_handler)(void);
static volatile unsigned level;

/*
 * The M55's board has DDR at BOARD_BAD_ADDRESS. Its protection controller is told that all of it
 * is non-secure, so that this secure program gets a bus error there.
 */
static void block_ddr(void)
{
#ifdef __ARM_FEATURE_MVE
	enum {
		MPC_CTRL = 0x57002000,
		MPC_BLK_MAX = MPC_CTRL + 0x10,
		MPC_BLK_LUT = MPC_CTRL + 0x1c,
		BUS_ERROR_AND_AUTOINCREMENT = 0x110
	};

	REGISTER(MPC_CTRL) = BUS_ERROR_AND_AUTOINCREMENT;
	for (uint32_t left = REGISTER(MPC_BLK_MAX) + 1; left; left--)
		REGISTER(MPC_BLK_LUT) = UINT32_MAX;
#endif
}

void board_init(void)
{
	const uint32_t *from = data_image;

	for (volatile uint32_t *to = data_start; to != data_end; to++)
		*to = *from++;
	for (volatile uint32_t *to = bss_start; to != bss_end; to++)
		*to = 0;
#ifdef __ARM_FP
	CPACR = CPACR_FPU;
#endif
	if (IS_MAINLINE)
		SHCSR = SHCSR_ALL_FAULTS;
	block_ddr();
	NVIC_IPR = IRQ_PRIORITIES;
	NVIC_ISER = (1U << BOARD_INTERRUPT_LEVELS) - 1;
	BARRIER();
}

static void semihost(uint32_t operation, uintptr_t argument)
{
	register uint32_t r0 __asm__("r0") = operation;
	register uintptr_t r1 __asm__("r1") = argument;

	__asm__ __volatile__("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void board_write(const char *text, size_t size)
{
	while (size--)
		semihost(SYS_WRITEC, (uintptr_t)text++);
}

void board_exit(void)
{
	for (;;)
		semihost(SYS_EXIT, APPLICATION_EXIT);
}

void board_reset(void)
{
	AIRCR = AIRCR_RESET;
	for (;;)
		BARRIER();
}

TRACED void on_interrupt(uint32_t exc_return, uint32_t msp, uint32_t psp)
{
	const struct hardware_frame *frame = find_frame(exc_return, msp, psp);
	TRUTH_TRAP(frame->pc);

	last_exc_return = exc_return;
	last_xpsr = frame->xpsr;
	level++;
	pending_handler();
	level--;
}

void pend_interrupt(void (*handler)(void))
{
	pending_handler = handler;
	NVIC_ISPR = 1U << level;
}

TRACED void board_interrupt(void (*handler)(void))
{
	TRUTH;

	pending_handler = handler;
	NVIC_ISPR = 1U << level;
	BARRIER();
}

void board_timer(void (*handler)(void))
{
	pending_handler = handler;
	SHPR3 = TIMER_PRIORITY;
	SYST_RVR = TIMER_TICKS;
	SYST_CVR = 0;
	SYST_CSR = SYST_RUN;
}

/* What switch_entry leaves on a sleeping task's stack. The tests keep nothing in s16-s31. */
struct context {
	uint32_t r4_r11[8], padding, exc_return;
	struct hardware_frame frame;
};

void board_task_init(struct board_task *task, struct unspool_range stack, void (*entry)(void))
{
	struct context *context = (struct context *)stack.end - 1;

	context->exc_return = EXC_RETURN_TO_TASK;
	context->frame.lr = UINT32_MAX;
	context->frame.pc = board_code_address((uintptr_t)entry);
	context->frame.xpsr = XPSR_THUMB;
	task->sp = (uintptr_t)context;
}

TRACED void board_switch(struct board_task *from, struct board_task *to)
{
	TRUTH;
	register struct board_task *r0 __asm__("r0") = from;
	register struct board_task *r1 __asm__("r1") = to;

	__asm__ __volatile__("svc 0" : : "r"(r0), "r"(r1) : "memory");
}

bool board_task_regs(const struct unspool_space *space, const struct board_task *task,
		     struct unspool_regs *regs)
{
	struct unspool_exception exception;

	exception.msp = exception.psp = task->sp + offsetof(struct context, frame);
	return unspool_read(space, task->sp, exception.r4_r11, sizeof(exception.r4_r11)) &&
	       unspool_read(space, task->sp + offsetof(struct context, exc_return),
			    &exception.exc_return, sizeof(exception.exc_return)) &&
	       unspool_regs_from_exception(regs, space, &exception);
}
